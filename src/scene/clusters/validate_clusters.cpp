#include <algorithm>
#include <bitset>
#include <cmath>

#include <glm/common.hpp>
#include <tbb/parallel_for_each.h>

#include "core/fail.hpp"
#include "scene/clusters/cluster_mesh.hpp"
#include "scene/finite.hpp"

namespace dewdrop {
namespace {

bool is_sound(const DetailBound& bound) {
    return all_finite(bound.sphere) && bound.sphere.w >= 0 && std::isfinite(bound.error) && bound.error >= 0;
}

void validate_levels(const ClusterMesh& clustered) {
    // The search among levels needs errors that start at 0 and rise.
    ClusterLevel before;
    size_t next_cluster = 0;
    for (const ClusterLevel& level : clustered.levels) {
        if (level.cluster_count == 0 || level.first_cluster != next_cluster) fail("a detail level is out of place");
        const bool rises =
            level.least_error >= before.least_error && level.greatest_coarser_error >= before.greatest_coarser_error;
        if (!rises || (next_cluster == 0 && level.least_error != 0)) fail("the errors of the levels must rise from 0");
        next_cluster += level.cluster_count;
        before = level;
    }
    if (next_cluster != clustered.clusters.size()) fail("the detail levels do not add up to the clusters");
}

void validate_ranges(const ClusterMesh& clustered) {
    size_t vertices = 0, triangles = 0, joints = 0;
    for (const Cluster& cluster : clustered.clusters) {
        if (cluster.vertex_count > kMaxClusterVertices || cluster.triangle_count > kMaxClusterTriangles ||
            cluster.triangle_count == 0 || cluster.joint_count > kMaxClusterJoints) {
            fail("a cluster is empty, or has too many vertices, triangles or joints");
        }
        if (cluster.first_vertex != vertices || cluster.first_triangle != triangles || cluster.first_joint != joints)
            fail("a cluster is out of place");
        vertices += cluster.vertex_count;
        triangles += cluster.triangle_count;
        joints += cluster.joint_count;
    }
    if (clustered.vertices.size() != vertices || clustered.positions.size() != vertices ||
        clustered.triangles.size() != triangles || clustered.corners.size() != triangles ||
        clustered.palettes.size() != joints) {
        fail("the clusters do not add up to their vertices, triangles and joints");
    }
}

/// A joint too many would be read from the pose, which need not have it.
void validate_palette(std::span<const uint32_t> palette, std::span<const uint32_t> vertices, const Mesh& mesh) {
    if (std::ranges::adjacent_find(palette, std::greater_equal()) != palette.end()) fail("a palette is out of order");
    if (palette.empty() && mesh.influences.empty()) return;
    std::bitset<kMaxClusterJoints> used;
    for (const uint32_t vertex : vertices) {
        for (const auto& [joint, weight] : influences_of(mesh, vertex)) {
            if (weight <= 0) continue;
            const auto slot = std::ranges::lower_bound(palette, joint);
            if (slot == palette.end() || *slot != joint) fail("a cluster's palette lacks joint {}", joint);
            used.set(slot - palette.begin());
        }
    }
    if (used.count() != palette.size()) fail("a cluster's palette has a joint that it does not use");
}

void validate_cluster(const Cluster& cluster, const ClusterMesh& clustered, const Mesh& mesh) {
    bool finite = all_finite(cluster.center) && all_finite(cluster.extent);
    for (const glm::vec3& position : std::span(clustered.positions).subspan(cluster.first_vertex, cluster.vertex_count))
        finite &= all_finite(position);
    if (!finite || glm::abs(cluster.extent) != cluster.extent || !is_sound(cluster.detail) ||
        !is_sound(cluster.coarser))
        fail("a cluster has a position that is not finite, or a size that is negative or not finite");

    const auto vertices = std::span(clustered.vertices).subspan(cluster.first_vertex, cluster.vertex_count);
    uint32_t last_local = 0, last_in_mesh = 0;
    for (const uint32_t vertex : vertices) last_in_mesh = std::max(last_in_mesh, vertex);
    for (size_t i = cluster.first_triangle; i < size_t{cluster.first_triangle} + cluster.triangle_count; ++i) {
        const uint32_t bytes = clustered.triangles[i];
        const glm::uvec3& corners = clustered.corners[i];
        last_local = std::max({last_local, bytes & 0xff, bytes >> 8 & 0xff, bytes >> 16});
        last_in_mesh = std::max({last_in_mesh, corners.x, corners.y, corners.z});
    }
    if (last_local >= cluster.vertex_count || last_in_mesh >= mesh.positions.size())
        fail("a cluster has a vertex index that is out of range");
    validate_palette(std::span(clustered.palettes).subspan(cluster.first_joint, cluster.joint_count), vertices, mesh);
}

}  // namespace

void validate(const ClusterMesh& clustered, const Mesh& mesh) {
    validate_levels(clustered);
    validate_ranges(clustered);
    tbb::parallel_for_each(clustered.clusters,
                           [&](const Cluster& cluster) { validate_cluster(cluster, clustered, mesh); });
}

}  // namespace dewdrop
