#include "physics/shapes/surface.hpp"

#include <numeric>
#include <tuple>

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

/// Columns and rows from a cell's first sample, for each of its two triangles.
constexpr int kCellCorners[2][3][2] = {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}};
constexpr int kCellWings[2][3][2] = {{{-1, 0}, {1, 2}, {1, 0}}, {{0, 1}, {2, 1}, {0, -1}}};

bool has_area(const Triangle& corners) {
    constexpr float kThinnest = 1e-6f;  // Width over length.
    const vec3 first = corners[1] - corners[0];
    const vec3 second = corners[2] - corners[0];
    const float area = length(cross(first, second));
    return area > 1e-12f && area > kThinnest * std::max(length_squared(first), length_squared(second));
}

// Moeller and Trumbore's test, with a little overlap so that no ray slips between two triangles.
bool cast_at_triangle(RayProbe& ray, const Triangle& corners) {
    constexpr double kOverlap = 1e-6;
    const dvec3 first = dvec3(corners[1]) - dvec3(corners[0]);
    const dvec3 second = dvec3(corners[2]) - dvec3(corners[0]);
    const dvec3 area = cross(first, second);
    const double facing = -dot(area, dvec3(ray.direction));
    if (facing == 0) return false;
    const dvec3 offset = dvec3(ray.origin) - dvec3(corners[0]);
    const dvec3 moment = cross(offset, dvec3(ray.direction));
    const double u = dot(second, moment) / facing;
    const double v = -dot(first, moment) / facing;
    const double distance = dot(offset, area) / facing;
    if (u < -kOverlap || v < -kOverlap || u + v > 1 + kOverlap || distance < 0 || distance > ray.reach) return false;
    ray.reach = static_cast<float>(distance);
    ray.normal = normalize(facing > 0 ? area : -area);
    return true;
}

}  // namespace

std::vector<uint32_t> first_at_same_position(std::span<const vec3> positions) {
    std::vector<uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t index) {
        return std::tuple(positions[index].x, positions[index].y, positions[index].z, index);
    });
    std::vector<uint32_t> first(positions.size());
    for (size_t rank = 0; rank < order.size(); ++rank) {
        const bool repeats = rank > 0 && positions[order[rank]] == positions[order[rank - 1]];
        first[order[rank]] = repeats ? first[order[rank - 1]] : order[rank];
    }
    return first;
}

Surface::Surface(std::span<const vec3> positions, std::span<const uint32_t> indices)
    : positions_(positions.begin(), positions.end()) {
    check_triangles("mesh", positions, indices);
    const std::vector<uint32_t> welded = first_at_same_position(positions);
    std::vector<Aabb> boxes;
    for (size_t first = 0; first < indices.size(); first += 3) {
        const glm::uvec3 corners(welded[indices[first]], welded[indices[first + 1]], welded[indices[first + 2]]);
        const Triangle points{positions[corners.x], positions[corners.y], positions[corners.z]};
        if (!has_area(points)) continue;
        triangles_.push_back(corners);
        Aabb& box = boxes.emplace_back();
        for (const vec3& point : points) box.include(point);
        bounds_.include(box);
    }
    if (triangles_.empty()) fail("the mesh has zero size: none of its triangles has any area");

    tree_.build(boxes);
    find_wings();
}

void Surface::find_wings() {
    struct Edge {
        uint64_t ends;
        uint32_t wing;
        uint32_t side;  ///< Three per triangle.
    };
    std::vector<Edge> edges;
    for (uint32_t side = 0; side < 3 * triangles_.size(); ++side) {
        const glm::uvec3& corners = triangles_[side / 3];
        const auto [low, high] = std::minmax(corners[side % 3], corners[(side + 1) % 3]);
        edges.push_back({uint64_t{low} << 32 | high, corners[(side + 2) % 3], side});
    }
    std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.ends, edge.wing); });

    // Counting distinct wings, not triangles, lets a mesh hold each triangle once for each of its sides.
    wings_.assign(triangles_.size(), glm::uvec3(kNoWing));
    for (auto first = edges.begin(), last = first; first != edges.end(); first = last) {
        last = std::find_if(first, edges.end(), [&](const Edge& edge) { return edge.ends != first->ends; });
        const uint32_t low = first->wing;
        const uint32_t high = (last - 1)->wing;
        const auto is_third = [&](const Edge& edge) { return edge.wing != low && edge.wing != high; };
        if (low == high || std::any_of(first, last, is_third)) continue;
        for (auto edge = first; edge != last; ++edge) {
            wings_[edge->side / 3][edge->side % 3] = edge->wing == low ? high : low;
        }
    }
}

Surface::Surface(HeightField field) : field_(std::move(field)) {
    constexpr double kMaxSamples = 32768;
    check_range("the height field's columns", field_.columns, 2, kMaxSamples);
    check_range("the height field's rows", field_.rows, 2, kMaxSamples);
    check_length("the height field's size", field_.size.x);
    check_length("the height field's size", field_.size.y);
    if (field_.heights.size() != size_t{field_.columns} * field_.rows) {
        fail("the height field has {} heights; expected {} x {}", field_.heights.size(), field_.columns, field_.rows);
    }
    for (const float height : field_.heights) check_range("a height", height, -kMaxLength, kMaxLength, "m");
    const auto [low, high] = std::ranges::minmax(field_.heights);
    bounds_ = {{-field_.size.x / 2, low, -field_.size.y / 2}, {field_.size.x / 2, high, field_.size.y / 2}};
    cell_size_ = field_.size / glm::vec2(field_.columns - 1, field_.rows - 1);
}

Surface Surface::plane(const glm::vec2& size) {
    for (int axis = 0; axis < 2; ++axis) check_range("the plane's size", size[axis], kMinLength, 2 * kMaxLength, "m");
    const float x = size.x / 2, z = size.y / 2;
    Surface surface(std::array<vec3, 4>{{{-x, 0, z}, {x, 0, z}, {x, 0, -z}, {-x, 0, -z}}},
                    std::array<uint32_t, 6>{0, 1, 2, 0, 2, 3});
    surface.is_plane_ = true;
    return surface;
}

bool Surface::buries(const vec3& point) const {
    if (!is_ground() || !Aabb{{bounds_.min.x, -kHuge, bounds_.min.z}, bounds_.max}.contains({point, point}))
        return false;
    const glm::uvec2 cell = cell_at(point);
    const vec3 offset = point - sample(cell.x, cell.y);
    const bool is_second = offset.x * cell_size_.y > offset.z * cell_size_.x;
    const Triangle corners = triangle(2 * (cell.y * field_.columns + cell.x) + (is_second ? 1 : 0));
    return dot(offset, cross(corners[1] - corners[0], corners[2] - corners[0])) < 0;
}

glm::uvec2 Surface::cell_at(const vec3& point) const {
    const glm::vec2 cell = glm::vec2(point.x - bounds_.min.x, point.z - bounds_.min.z) / cell_size_;
    return clamp(cell, glm::vec2(0), glm::vec2(field_.columns - 2, field_.rows - 2));
}

vec3 Surface::sample(uint32_t column, uint32_t row) const {
    return {bounds_.min.x + cell_size_.x * static_cast<float>(column), field_.heights[row * field_.columns + column],
            bounds_.min.z + cell_size_.y * static_cast<float>(row)};
}

Triangle Surface::triangle(uint32_t index) const {
    Triangle corners;
    for (int corner = 0; corner < 3; ++corner) {
        const int* step = kCellCorners[index % 2][corner];
        corners[corner] = is_ground()
                              ? sample(index / 2 % field_.columns + step[0], index / 2 / field_.columns + step[1])
                              : positions_[triangles_[index][corner]];
    }
    return corners;
}

Wings Surface::wings(uint32_t index) const {
    Wings wings;
    for (int side = 0; side < 3; ++side) {
        if (is_ground()) {
            // Before the first column or row, these wrap round to beyond the last.
            const uint32_t column = index / 2 % field_.columns + kCellWings[index % 2][side][0];
            const uint32_t row = index / 2 / field_.columns + kCellWings[index % 2][side][1];
            if (column < field_.columns && row < field_.rows) wings[side] = sample(column, row);
        } else if (wings_[index][side] != kNoWing) {
            wings[side] = positions_[wings_[index][side]];
        }
    }
    return wings;
}

bool Surface::cast(RayProbe& ray) const {
    bool hit = false;
    const auto visit = [&](uint32_t index) { hit = cast_at_triangle(ray, triangle(index)) || hit; };
    const float margin = 1e-6f * max_component(bounds_.half_size() + abs(ray.origin));
    if (!is_ground()) {
        tree_.query(ray, vec3(margin), visit);
        return hit;
    }
    // Over ground, the ray is followed about one cell at a time.
    const glm::vec2 span = ray_span(ray, bounds_.grown(margin));
    if (span.x > span.y) return false;
    const glm::vec2 cells = abs(glm::vec2(ray.direction.x, ray.direction.z)) * (span.y - span.x) / cell_size_;
    const int pieces = static_cast<int>(std::max(cells.x, cells.y)) + 1;
    const float stride = (span.y - span.x) / static_cast<float>(pieces);
    for (int piece = 0; piece < pieces; ++piece) {
        const float start = span.x + stride * static_cast<float>(piece);
        if (start > ray.reach) break;
        const vec3 from = ray.origin + ray.direction * start;
        query(Aabb{from, from}.swept(ray.direction * stride).grown(margin), visit);
    }
    return hit;
}

}  // namespace dewdrop::physics
