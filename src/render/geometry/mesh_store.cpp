#include "render/geometry/mesh_store.hpp"

#include <algorithm>
#include <bit>

#include <tbb/parallel_for_each.h>

#include "scene/clusters/cluster_mesh.hpp"
#include "scene/validate.hpp"

namespace dewdrop::render {
namespace {

static_assert(kClusterVertices == kMaxClusterVertices && kMaxClusterTriangles <= 1 << kTriangleBits);
static_assert(sizeof(GpuCluster) % 16 == 0 && sizeof(GpuLevel) == sizeof(ClusterLevel));

uint32_t pack_direction(const vec3& direction) {
    const vec2 flat =
        vec2(direction) / std::max(std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z), 1e-30f);
    const vec2 side(flat.x < 0 ? -1 : 1, flat.y < 0 ? -1 : 1);
    return glm::packSnorm2x16(direction.z >= 0 ? flat : (1.0f - glm::abs(vec2(flat.y, flat.x))) * side);
}

uint32_t pack_tangent(const vec4& tangent) {
    return (pack_direction(tangent) & ~1u) | (tangent.w < 0 ? 1 : 0);
}

uvec2 pack_color(const vec4& color) {
    return {glm::packHalf2x16({color.r, color.g}), glm::packHalf2x16({color.b, color.a})};
}

GpuCluster pack_cluster(const Cluster& cluster) {
    return {.first_vertex = cluster.first_vertex,
            .first_triangle = cluster.first_triangle,
            .counts = cluster.vertex_count | cluster.triangle_count << 16,
            .cone = cluster.cone,
            .center = cluster.center,
            .error = cluster.detail.error,
            .extent = cluster.extent,
            .coarser_error = cluster.coarser.error,
            .sphere = cluster.detail.sphere,
            .coarser_sphere = cluster.coarser.sphere};
}

template <typename Value, typename Convert>
auto converted(const std::vector<Value>& values, const Convert& convert) {
    std::vector<std::invoke_result_t<Convert, Value>> result(values.size());
    std::ranges::transform(values, result.begin(), convert);
    return result;
}

ResidentMesh upload_mesh(gpu::Device& device, const std::shared_ptr<const Mesh>& source, const ClusterMesh& clustered) {
    ResidentMesh resident{.source = source};
    if (clustered.clusters.empty()) return resident;
    const Mesh& mesh = *source;
    const auto upload = [&](const auto& values) {
        return resident.buffers.emplace_back(device.upload(values)).address();
    };

    for (const Cluster& cluster : clustered.clusters) {
        resident.bounds.include({glm::dvec3(cluster.center) - glm::dvec3(cluster.extent),
                                 glm::dvec3(cluster.center) + glm::dvec3(cluster.extent)});
    }
    const vec3 center = resident.bounds.center();
    float detail_radius = 0;
    for (const Cluster& cluster : clustered.clusters) {
        detail_radius =
            std::max(detail_radius, glm::distance(center, vec3(cluster.detail.sphere)) + cluster.detail.sphere.w);
    }
    resident.record = {
        .center = center,
        .level_count = uint32_t(clustered.levels.size()),
        .extent = glm::max(resident.bounds.max - glm::dvec3(center), glm::dvec3(center) - resident.bounds.min),
        .detail_radius = detail_radius,
        .levels = upload(clustered.levels),
        .clusters = upload(converted(clustered.clusters, pack_cluster)),
        .positions = upload(converted(clustered.vertices, [&](uint32_t vertex) { return mesh.positions[vertex]; })),
        .triangles = upload(clustered.triangles),
        .corners = upload(clustered.corners),
        .normals = upload(converted(mesh.normals, pack_direction)),
        .tangents = upload(converted(mesh.tangents, pack_tangent)),
        .first_uvs = upload(mesh.uvs[0]),
        .second_uvs = upload(mesh.uvs[1]),
        .colors = upload(converted(mesh.colors, pack_color)),
        .access = upload(mesh.access),
        .cluster_bits = uint32_t(std::bit_width(clustered.clusters.size() - 1))};
    return resident;
}

}  // namespace

std::vector<std::shared_ptr<const ResidentMesh>> MeshStore::get(
    const std::vector<std::shared_ptr<const Mesh>>& meshes) {
    std::map<const Mesh*, ClusterMesh> fresh;
    for (const auto& mesh : meshes) {
        if (!meshes_.find(mesh.get())) fresh[mesh.get()];
    }
    tbb::parallel_for_each(fresh, [](auto& entry) {
        validate(*entry.first);
        entry.second = build_clusters(*entry.first, true);
    });
    return converted(meshes, [&](const std::shared_ptr<const Mesh>& mesh) {
        return meshes_.get(mesh.get(), [&] { return upload_mesh(device_, mesh, fresh.extract(mesh.get()).mapped()); });
    });
}

}  // namespace dewdrop::render
