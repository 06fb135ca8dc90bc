#include "gpu_scene/resources/mesh_store.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "scene/meshlets/meshlet_mesh.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(kMeshletVertices >= kMaxMeshletVertices && kMaxMeshletTriangles <= 1 << kTriangleBits);
static_assert(kPaletteJoints == kMaxMeshletJoints);
static_assert(sizeof(GpuMeshlet) % 16 == 0 && sizeof(GpuLevel) == sizeof(MeshletLevel));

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

GpuMeshlet pack_meshlet(const Meshlet& meshlet) {
    return {.first_vertex = meshlet.first_vertex,
            .first_triangle = meshlet.first_triangle,
            .counts = meshlet.vertex_count | meshlet.triangle_count << 16,
            .cone = meshlet.cone,
            .center = meshlet.center,
            .error = meshlet.detail.error,
            .extent = meshlet.extent,
            .coarser_error = meshlet.coarser.error,
            .sphere = meshlet.detail.sphere,
            .coarser_sphere = meshlet.coarser.sphere};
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
std::vector<uint32_t> pack_influences(const Mesh& mesh, const MeshletMesh& meshlet_mesh, uint32_t quads) {
    std::vector<uint32_t> packed(meshlet_mesh.vertices.size() * 4 * quads);
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        const auto palette = std::span(meshlet_mesh.palettes).subspan(meshlet.first_joint, meshlet.joint_count);
        for (size_t vertex = meshlet.first_vertex; vertex < meshlet.first_vertex + meshlet.vertex_count; ++vertex) {
            const auto influences = influences_of(mesh, meshlet_mesh.vertices[vertex]);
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

ResidentMesh upload_attributes(gpu::Device& device, const Mesh& mesh) {
    ResidentMesh resident{.bounds = PoseBounds(mesh)};
    const auto upload = [&](const auto& values) {
        return resident.buffers.emplace_back(device.upload(values)).address();
    };
    resident.record = {.normals = upload(converted(mesh.normals, pack_direction)),
                       .tangents = upload(converted(mesh.tangents, pack_tangent)),
                       .first_uvs = upload(mesh.uvs[0]),
                       .second_uvs = upload(mesh.uvs[1]),
                       .colors = upload(converted(mesh.colors, pack_color)),
                       .access = upload(mesh.access),
                       .morph_positions = upload(gather_offsets(mesh, &MorphTarget::positions)),
                       .morph_normals = upload(gather_offsets(mesh, &MorphTarget::normals)),
                       .morph_tangents = upload(gather_offsets(mesh, &MorphTarget::tangents)),
                       .source_count = uint32_t(mesh.positions.size())};
    if (mesh.topology != Topology::triangles) resident.record.positions = upload(mesh.positions);
    return resident;
}

ResidentMesh upload_meshlets(gpu::Device& device, const Mesh& mesh, const MeshletMesh& meshlet_mesh,
                             const std::shared_ptr<const ResidentMesh>& attributes) {
    ResidentMesh resident{attributes->record, PoseBounds(mesh, meshlet_mesh), {}, attributes};
    if (meshlet_mesh.meshlets.empty()) return resident;
    const auto upload = [&](const auto& values) {
        return resident.buffers.emplace_back(device.upload(values)).address();
    };

    GpuMesh& record = resident.record;
    const Bounds& box = resident.bounds.at_rest();
    record.center = box.center();
    record.extent = glm::max(box.max - glm::dvec3(record.center), glm::dvec3(record.center) - box.min);
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        const vec4& sphere = meshlet.detail.sphere;
        record.detail_radius = std::max(record.detail_radius, glm::distance(record.center, vec3(sphere)) + sphere.w);
    }
    record.level_count = meshlet_mesh.levels.size();
    record.levels = upload(meshlet_mesh.levels);
    record.meshlets = upload(converted(meshlet_mesh.meshlets, pack_meshlet));
    record.meshlet_bits = std::bit_width(meshlet_mesh.meshlets.size() - 1);
    record.positions = upload(meshlet_mesh.positions);
    record.triangles = upload(meshlet_mesh.triangles);
    record.corners = upload(meshlet_mesh.corners);
    record.sources = upload(meshlet_mesh.vertices);
    record.influence_quads = gpu::groups_for(mesh.influences_per_vertex, 4);
    if (record.influence_quads > 0) {
        record.influences = upload(pack_influences(mesh, meshlet_mesh, record.influence_quads));
        record.palette_ranges = upload(converted(meshlet_mesh.meshlets, [](const Meshlet& meshlet) {
            return uvec2(meshlet.first_joint, meshlet.joint_count);
        }));
        record.palettes = upload(meshlet_mesh.palettes);
    }
    return resident;
}

}  // namespace

std::vector<std::shared_ptr<const ResidentMesh>> MeshStore::get(std::span<const MeshRequest> requests) {
    struct Fresh {
        const MeshRequest* request;
        std::shared_ptr<const MeshletMesh> meshlets;
    };
    std::map<Key, Fresh> fresh;
    for (const MeshRequest& request : requests) {
        const Key key(request.mesh.get(), request.meshlets);
        if (!meshes_.find(key)) fresh[key] = {&request};
    }
    tbb::parallel_for_each(fresh, [](auto& entry) {
        const auto& [mesh, seams] = *entry.second.request;
        if (!seams) return validate_layout(*mesh);
        entry.second.meshlets = meshlets_of(mesh, *seams);
    });

    std::vector<std::shared_ptr<const ResidentMesh>> meshes;
    meshes.reserve(requests.size());
    for (const MeshRequest& request : requests) {
        const Mesh& mesh = *request.mesh;
        const auto attributes =
            meshes_.get({&mesh, std::nullopt}, {request.mesh}, [&] { return upload_attributes(device_, mesh); });
        const Key key(&mesh, request.meshlets);
        meshes.push_back(meshes_.get(key, {request.mesh}, [&] {
            return upload_meshlets(device_, mesh, *fresh.extract(key).mapped().meshlets, attributes);
        }));
    }
    return meshes;
}

}  // namespace dewdrop::gpu_scene
