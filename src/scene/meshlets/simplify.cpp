#include "scene/meshlets/simplify.hpp"

#include <algorithm>
#include <utility>

#include <glm/geometric.hpp>
#include <meshoptimizer.h>

#include <dewdrop/bounds.hpp>

#include "scene/mesh/attribute_names.hpp"

namespace dewdrop::meshlets {
namespace {

/// A step that keeps more than this share of the triangles is not worth a level.
constexpr float kMostKept = 0.75f;
/// With less of the area left, seams have held back every collapse but those that flatten whole pieces.
constexpr double kLeastAreaAfterCollapse = 0.8;

uint64_t pair_key(uint64_t high, uint64_t low) {
    return high << 32 | low;
}

/// The same for a triangle whichever corner comes first, and different for its reverse.
uint64_t winding_key(const glm::uvec3& points) {
    const auto edge = [](uint32_t from, uint32_t to) {
        const uint64_t mixed = pair_key(from, to) * 0x9e3779b97f4a7c15;
        return (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9;
    };
    return edge(points.x, points.y) + edge(points.y, points.z) + edge(points.z, points.x);
}

/// Quadric edge collapse, which keeps seams of texture and colour but lets hard edges go.
Simplified collapse_edges(const WeldedMesh& welded, const Triangles& triangles, const std::vector<bool>& locked) {
    const auto point_at = [&](size_t index) { return triangles[index / 3].points[int(index % 3)]; };
    const auto corner_at = [&](size_t index) { return triangles[index / 3].corners[int(index % 3)]; };
    std::vector<uint64_t> keys(3 * triangles.size());
    for (size_t index = 0; index < keys.size(); ++index)
        keys[index] = pair_key(point_at(index), welded.charts[corner_at(index)]);
    const Numbering vertices(keys);

    std::vector<glm::vec3> positions;
    positions.reserve(vertices.firsts.size());
    for (const uint32_t first : vertices.firsts) positions.push_back(welded.mesh.positions[point_at(first)]);
    // The library has no way to lock a vertex, but it never moves a position that three or more vertices share.
    for (const uint32_t first : vertices.firsts) {
        if (locked[point_at(first)]) positions.insert(positions.end(), 2, welded.mesh.positions[point_at(first)]);
    }

    std::vector<uint32_t> indices(keys.size());
    Simplified result;
    indices.resize(meshopt_simplify(indices.data(), vertices.numbers.data(), keys.size(), &positions[0].x,
                                    positions.size(), sizeof(glm::vec3), triangles.size() / 2 * 3, 1.0f, 0,
                                    &result.error));
    result.error *= meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(glm::vec3));

    // Where a hard edge gave a vertex several normals, each triangle takes the one nearest its own.
    std::vector<uint32_t> next_use(keys.size(), 0);
    for (size_t index = keys.size(); index-- > 0;) {
        const uint32_t first = vertices.firsts[vertices.numbers[index]];
        if (index != first) next_use[index] = std::exchange(next_use[first], index);
    }
    const std::vector<glm::vec3>& normals = welded.mesh.normals;
    for (size_t start = 0; start < indices.size(); start += 3) {
        Triangle& triangle = result.triangles.emplace_back();
        for (int side = 0; side < 3; ++side) triangle.points[side] = point_at(vertices.firsts[indices[start + side]]);
        const glm::vec3 facing = welded.area_vector(triangle.points);
        for (int side = 0; side < 3; ++side) {
            uint32_t use = vertices.firsts[indices[start + side]];
            uint32_t& best = triangle.corners[side] = corner_at(use);
            while (!normals.empty() && (use = next_use[use]) != 0) {
                if (glm::dot(normals[corner_at(use)] - normals[best], facing) > 0) best = corner_at(use);
            }
        }
    }
    return result;
}

/// Moves the free points of each grid cell onto the one nearest their mean. Corners keep their attributes.
Simplified snap_to_grid(const WeldedMesh& welded, const LocalMesh& local, const Triangles& triangles,
                        const std::vector<bool>& locked, const Bounds& bounds, double cell_size) {
    std::vector<uint64_t> keys;
    for (size_t vertex = 0; vertex < local.points.size(); ++vertex) {
        const glm::uvec3 cell((glm::dvec3(local.positions[vertex]) - bounds.min) / cell_size);
        keys.push_back(locked[local.points[vertex]] ? pair_key(UINT32_MAX, vertex)
                                                    : pair_key(cell.x << 16 | cell.y, cell.z));
    }
    const Numbering cells(keys);
    std::vector<glm::dvec4> sums(cells.firsts.size(), glm::dvec4(0));
    for (size_t vertex = 0; vertex < keys.size(); ++vertex)
        sums[cells.numbers[vertex]] += glm::dvec4(local.positions[vertex], 1);
    std::vector<uint32_t> survivors = cells.firsts;
    for (size_t vertex = 0; vertex < keys.size(); ++vertex) {
        const glm::vec3 mean(sums[cells.numbers[vertex]] / sums[cells.numbers[vertex]].w);
        uint32_t& survivor = survivors[cells.numbers[vertex]];
        if (glm::distance(local.positions[vertex], mean) < glm::distance(local.positions[survivor], mean))
            survivor = vertex;
    }

    Simplified result;
    Triangles moved;
    keys.clear();
    for (size_t index = 0; index < triangles.size(); ++index) {
        glm::uvec3 points;
        for (int side = 0; side < 3; ++side) {
            const uint32_t vertex = local.indices[3 * index + side];
            const uint32_t survivor = survivors[cells.numbers[vertex]];
            points[side] = local.points[survivor];
            result.error = std::max(result.error, glm::distance(local.positions[vertex], local.positions[survivor]));
        }
        if (points.x == points.y || points.y == points.z || points.z == points.x) continue;
        moved.push_back({points, triangles[index].corners});
        keys.push_back(winding_key(points));
    }
    // Of those that land in one place, the one that showed most of itself from that side gives the attributes.
    const Numbering places(keys);
    result.triangles.resize(places.firsts.size());
    std::vector<float> best_shown(places.firsts.size(), -std::numeric_limits<float>::infinity());
    for (size_t index = 0; index < moved.size(); ++index) {
        const float shown = glm::dot(welded.area_vector(moved[index].corners), welded.area_vector(moved[index].points));
        if (shown <= best_shown[places.numbers[index]]) continue;
        best_shown[places.numbers[index]] = shown;
        result.triangles[places.numbers[index]] = moved[index];
    }
    return result;
}

/// Vertex clustering: cruder than collapsing edges, but no seam or tangle of triangles can stop it.
Simplified merge_nearby_points(const WeldedMesh& welded, const Triangles& triangles, const std::vector<bool>& locked) {
    const LocalMesh local(welded, triangles);
    Bounds bounds;
    for (const glm::vec3& position : local.positions) bounds.include(position);
    const double diagonal = glm::length(bounds.size());
    Simplified best{triangles};
    if (diagonal == 0) return best;

    // Bisects, in octaves below the diagonal, for the finest grid that halves the triangles.
    double coarse = 0;
    double fine = 12;
    for (int step = 0; step < 6; ++step) {
        const double middle = (coarse + fine) / 2;
        Simplified trial = snap_to_grid(welded, local, triangles, locked, bounds, diagonal * std::exp2(-middle));
        const bool enough = trial.triangles.size() <= triangles.size() / 2;
        const bool had_enough = best.triangles.size() <= triangles.size() / 2;
        (enough ? coarse : fine) = middle;
        if (!trial.triangles.empty() && (enough || !had_enough)) best = std::move(trial);
    }
    return best;
}

/// Distance between surfaces misses two things. Attributes and poses are smeared across new triangles even on a flat
/// surface, so those must stay a few pixels wide; and thin or scattered pieces vanish without moving far, which shows
/// as lost area.
float appearance_error(const WeldedMesh& welded, const Triangles& before, const Triangles& after) {
    const Mesh& mesh = welded.mesh;
    const auto is_paint = [](const Attribute& attribute) { return !attribute.name.starts_with(kUvPrefix); };
    const bool painted = !mesh.colors.empty() || !mesh.access.empty() || std::ranges::any_of(mesh.attributes, is_paint);
    const float errors_per_triangle_width = painted ? 4 : can_bend(mesh) ? 8 : !mesh.uvs[0].empty() ? 12 : 32;
    constexpr float errors_per_lost_width = 5;

    std::vector<uint64_t> keys;
    double lost_area = 0;
    for (const Triangle& triangle : before) {
        keys.push_back(winding_key(triangle.points));
        lost_area += glm::length(welded.area_vector(triangle.points)) / 2;
    }
    for (const Triangle& triangle : after) keys.push_back(winding_key(triangle.points));
    const Numbering numbering(keys);

    float widest = 0;
    for (size_t index = 0; index < after.size(); ++index) {
        const float twice_area = glm::length(welded.area_vector(after[index].points));
        lost_area -= twice_area / 2;
        const bool is_new = numbering.firsts[numbering.numbers[before.size() + index]] >= before.size();
        if (is_new) widest = std::max(widest, std::sqrt(twice_area));
    }
    return std::max(widest / errors_per_triangle_width, float(std::sqrt(std::abs(lost_area))) / errors_per_lost_width);
}

}  // namespace

std::optional<Simplified> simplify(const WeldedMesh& welded, const Triangles& triangles,
                                   const std::vector<bool>& locked) {
    std::optional<Simplified> best;
    for (const auto method : {collapse_edges, merge_nearby_points}) {
        Simplified result = method(welded, triangles, locked);
        if (result.triangles.empty() || result.triangles.size() > kMostKept * triangles.size()) continue;
        result.error = std::max(result.error, appearance_error(welded, triangles, result.triangles));
        if (!best || result.error < best->error) best = std::move(result);
        if (area_of(welded, best->triangles) >= kLeastAreaAfterCollapse * area_of(welded, triangles)) break;
    }
    return best;
}

}  // namespace dewdrop::meshlets
