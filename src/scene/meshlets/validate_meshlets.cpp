#include <algorithm>
#include <bitset>
#include <cmath>

#include <glm/common.hpp>
#include <tbb/parallel_for_each.h>

#include "core/fail.hpp"
#include "scene/meshlets/meshlet_mesh.hpp"
#include "scene/validation/finite.hpp"

namespace dewdrop {
namespace {

bool is_sound(const DetailBound& bound) {
    return all_finite(bound.sphere) && bound.sphere.w >= 0 && std::isfinite(bound.error) && bound.error >= 0;
}

void validate_levels(const MeshletMesh& meshlet_mesh) {
    // The search among levels needs errors that start at 0 and rise.
    MeshletLevel before;
    size_t next_meshlet = 0;
    for (const MeshletLevel& level : meshlet_mesh.levels) {
        if (level.meshlet_count == 0 || level.first_meshlet != next_meshlet) fail("a detail level is out of place");
        const bool rises =
            level.least_error >= before.least_error && level.greatest_coarser_error >= before.greatest_coarser_error;
        if (!rises || (next_meshlet == 0 && level.least_error != 0)) fail("the errors of the levels must rise from 0");
        next_meshlet += level.meshlet_count;
        before = level;
    }
    if (next_meshlet != meshlet_mesh.meshlets.size()) fail("the detail levels do not add up to the meshlets");
}

void validate_ranges(const MeshletMesh& meshlet_mesh) {
    size_t vertices = 0, triangles = 0, joints = 0;
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        if (meshlet.vertex_count > kMaxMeshletVertices || meshlet.triangle_count > kMaxMeshletTriangles ||
            meshlet.triangle_count == 0 || meshlet.joint_count > kMaxMeshletJoints) {
            fail("a meshlet is empty, or has too many vertices, triangles or joints");
        }
        if (meshlet.first_vertex != vertices || meshlet.first_triangle != triangles || meshlet.first_joint != joints)
            fail("a meshlet is out of place");
        vertices += meshlet.vertex_count;
        triangles += meshlet.triangle_count;
        joints += meshlet.joint_count;
    }
    if (meshlet_mesh.vertices.size() != vertices || meshlet_mesh.positions.size() != vertices ||
        meshlet_mesh.triangles.size() != triangles || meshlet_mesh.corners.size() != triangles ||
        meshlet_mesh.palettes.size() != joints) {
        fail("the meshlets do not add up to their vertices, triangles and joints");
    }
}

/// A joint too many would be read from the pose, which need not have it.
void validate_palette(std::span<const uint32_t> palette, std::span<const uint32_t> vertices, const Mesh& mesh) {
    if (std::ranges::adjacent_find(palette, std::greater_equal()) != palette.end()) fail("a palette is out of order");
    if (palette.empty() && mesh.influences.empty()) return;
    std::bitset<kMaxMeshletJoints> used;
    for (const uint32_t vertex : vertices) {
        for (const auto& [joint, weight] : influences_of(mesh, vertex)) {
            if (weight <= 0) continue;
            const auto slot = std::ranges::lower_bound(palette, joint);
            if (slot == palette.end() || *slot != joint) fail("a meshlet's palette lacks joint {}", joint);
            used.set(slot - palette.begin());
        }
    }
    if (used.count() != palette.size()) fail("a meshlet's palette has a joint that it does not use");
}

void validate_meshlet(const Meshlet& meshlet, const MeshletMesh& meshlet_mesh, const Mesh& mesh) {
    bool finite = all_finite(meshlet.center) && all_finite(meshlet.extent);
    for (const glm::vec3& position :
         std::span(meshlet_mesh.positions).subspan(meshlet.first_vertex, meshlet.vertex_count))
        finite &= all_finite(position);
    if (!finite || glm::abs(meshlet.extent) != meshlet.extent || !is_sound(meshlet.detail) ||
        !is_sound(meshlet.coarser))
        fail("a meshlet has a position that is not finite, or a size that is negative or not finite");

    const auto vertices = std::span(meshlet_mesh.vertices).subspan(meshlet.first_vertex, meshlet.vertex_count);
    uint32_t last_local = 0, last_in_mesh = 0;
    for (const uint32_t vertex : vertices) last_in_mesh = std::max(last_in_mesh, vertex);
    for (size_t i = meshlet.first_triangle; i < size_t{meshlet.first_triangle} + meshlet.triangle_count; ++i) {
        const uint32_t bytes = meshlet_mesh.triangles[i];
        const glm::uvec3& corners = meshlet_mesh.corners[i];
        last_local = std::max({last_local, bytes & 0xff, bytes >> 8 & 0xff, bytes >> 16});
        last_in_mesh = std::max({last_in_mesh, corners.x, corners.y, corners.z});
    }
    if (last_local >= meshlet.vertex_count || last_in_mesh >= mesh.positions.size())
        fail("a meshlet has a vertex index that is out of range");
    validate_palette(std::span(meshlet_mesh.palettes).subspan(meshlet.first_joint, meshlet.joint_count), vertices,
                     mesh);
}

}  // namespace

void validate(const MeshletMesh& meshlet_mesh, const Mesh& mesh) {
    validate_levels(meshlet_mesh);
    validate_ranges(meshlet_mesh);
    tbb::parallel_for_each(meshlet_mesh.meshlets,
                           [&](const Meshlet& meshlet) { validate_meshlet(meshlet, meshlet_mesh, mesh); });
}

}  // namespace dewdrop
