#include "render/geometry/mesh_store.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "scene/clusters/cluster_mesh.hpp"

namespace dewdrop::render {
namespace {

static_assert(kClusterVertices >= kMaxClusterVertices && kMaxClusterTriangles <= 1 << kTriangleBits);
static_assert(kPaletteJoints == kMaxClusterJoints);
static_assert(sizeof(GpuCluster) % 16 == 0 && sizeof(GpuLevel) == sizeof(ClusterLevel));

uint32_t pack_direction(const vec3& direction) {
    const vec2 flat =
        vec2(direction) / std::max(std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z), 1e-30f);
    const vec2 side(flat.x < 0 ? -1 : 1, flat.y < 0 ? -1 : 1);
    const vec2 size = direction.z >= 0 ? glm::abs(flat) : 1.0f - glm::abs(vec2(flat.y, flat.x));
    // As glm::packSnorm2x16, which calls the C library to round.
    const glm::ivec2 rounded((size * float(INT16_MAX) + 0.5f) * side);
    return uint16_t(rounded.x) | uint32_t(rounded.y) << 16;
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
    constexpr size_t grain = 1 << 14;
    tbb::parallel_for(tbb::blocked_range<size_t>(0, values.size(), grain), [&](const auto& range) {
        for (size_t index = range.begin(); index < range.end(); ++index) result[index] = convert(values[index]);
    });
    return result;
}

/// See GpuMesh::influences. The weights of a vertex add up to exactly one, so moving all joints moves it as far.
std::vector<uint32_t> pack_influences(const Mesh& mesh, const ClusterMesh& clustered, uint32_t quads) {
    std::vector<uint32_t> packed(clustered.vertices.size() * 4 * quads);
    for (const Cluster& cluster : clustered.clusters) {
        const auto palette = std::span(clustered.palettes).subspan(cluster.first_joint, cluster.joint_count);
        for (size_t vertex = cluster.first_vertex; vertex < cluster.first_vertex + cluster.vertex_count; ++vertex) {
            const auto influences = influences_of(mesh, clustered.vertices[vertex]);
            double total = 0;
            for (const Influence& influence : influences) total += std::max(influence.weight, 0.0f);
            double so_far = 0;
            uint32_t given = 0;
            uint32_t* word = &packed[4 * quads * vertex];
            for (const auto& [joint, weight] : influences) {
                if (weight <= 0) continue;
                so_far += weight;
                const auto due = uint32_t(std::lround(so_far / total * kWholeWeight));
                *word++ = (due - std::exchange(given, due)) << kSlotBits |
                          (std::ranges::lower_bound(palette, joint) - palette.begin());
            }
        }
    }
    return packed;
}

/// Target by target, with zeros for those that lack the attribute; or nothing if all do.
std::vector<vec3> gather_offsets(const Mesh& mesh, std::vector<vec3> MorphTarget::*attribute) {
    std::vector<vec3> offsets;
    for (size_t index = 0; index < mesh.morph_targets.size(); ++index) {
        const std::vector<vec3>& values = mesh.morph_targets[index].*attribute;
        if (values.empty()) continue;
        offsets.resize(mesh.morph_targets.size() * mesh.positions.size(), vec3(0));
        std::ranges::copy(values, offsets.begin() + index * mesh.positions.size());
    }
    return offsets;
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
        .positions = upload(clustered.positions),
        .triangles = upload(clustered.triangles),
        .corners = upload(clustered.corners),
        .normals = upload(converted(mesh.normals, pack_direction)),
        .tangents = upload(converted(mesh.tangents, pack_tangent)),
        .first_uvs = upload(mesh.uvs[0]),
        .second_uvs = upload(mesh.uvs[1]),
        .colors = upload(converted(mesh.colors, pack_color)),
        .access = upload(mesh.access),
        .cluster_bits = uint32_t(std::bit_width(clustered.clusters.size() - 1)),
        .influence_quads = gpu::groups_for(mesh.influences_per_vertex, 4),
        .sources = upload(clustered.vertices),
        .morph_positions = upload(gather_offsets(mesh, &MorphTarget::positions)),
        .morph_normals = upload(gather_offsets(mesh, &MorphTarget::normals)),
        .morph_tangents = upload(gather_offsets(mesh, &MorphTarget::tangents)),
        .source_count = uint32_t(mesh.positions.size())};
    if (GpuMesh& record = resident.record; record.influence_quads > 0) {
        record.influences = upload(pack_influences(mesh, clustered, record.influence_quads));
        record.palette_ranges = upload(converted(clustered.clusters, [](const Cluster& cluster) {
            return uvec2(cluster.first_joint, cluster.joint_count);
        }));
        record.palettes = upload(clustered.palettes);
    }
    resident.pose_bounds = PoseBounds(mesh, clustered, resident.bounds);
    return resident;
}

}  // namespace

std::vector<std::shared_ptr<const ResidentMesh>> MeshStore::get(const std::vector<MeshRequest>& requests) {
    std::map<MeshRequest, std::shared_ptr<const ClusterMesh>> fresh;
    for (const auto& [mesh, seams] : requests) {
        if (!meshes_.find({mesh.get(), seams})) fresh[{mesh, seams}];
    }
    tbb::parallel_for_each(fresh, [](auto& entry) { entry.second = clusters_of(entry.first.mesh, entry.first.seams); });
    std::vector<std::shared_ptr<const ResidentMesh>> meshes(requests.size());
    std::ranges::transform(requests, meshes.begin(), [&](const MeshRequest& request) {
        return meshes_.get({request.mesh.get(), request.seams},
                           [&] { return upload_mesh(device_, request.mesh, *fresh.extract(request).mapped()); });
    });
    return meshes;
}

}  // namespace dewdrop::render
