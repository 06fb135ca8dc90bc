#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <dewdrop/physics/shape.hpp>

#include "physics/shapes/bvh.hpp"

namespace dewdrop::physics {

using Triangle = std::array<vec3, 3>;
/// For the edge from each corner to the next, the far corner of the triangle across it, if there is just one.
using Wings = std::array<std::optional<vec3>, 3>;

/// For each position, the index of the first that equals it.
std::vector<uint32_t> first_at_same_position(std::span<const vec3> positions);

/// Numbered triangles: those of a mesh, found through a tree, or those of a height field, found by their place.
class Surface {
public:
    Surface(std::span<const vec3> positions, std::span<const uint32_t> indices);
    explicit Surface(HeightField field);
    static Surface plane(const glm::vec2& size);

    const Aabb& bounds() const { return bounds_; }
    /// Whether all that lies below the triangles is inside.
    bool is_ground() const { return !field_.heights.empty(); }
    /// Whether it is one rectangle that faces +Y.
    bool is_plane() const { return is_plane_; }
    /// Whether a point is inside the ground.
    bool buries(const vec3& point) const;

    Triangle triangle(uint32_t index) const;
    Wings wings(uint32_t index) const;

    /// Calls `visit(index)` for at least each triangle that meets `box` or, for ground, is above it.
    template <typename Visit>
    void query(const Aabb& box, Visit&& visit) const {
        if (!is_ground()) return tree_.query(box, visit);
        if (!box.overlaps({{bounds_.min.x, -kHuge, bounds_.min.z}, bounds_.max})) return;
        const glm::uvec2 first = cell_at(box.min);
        const glm::uvec2 last = cell_at(box.max);
        for (uint32_t row = first.y; row <= last.y; ++row) {
            for (uint32_t column = first.x; column <= last.x; ++column) {
                const uint32_t cell = row * field_.columns + column;
                const float* near = &field_.heights[cell];
                const float* far = near + field_.columns;
                if (box.min.y > std::max({near[0], near[1], far[0], far[1]})) continue;
                visit(2 * cell);
                visit(2 * cell + 1);
            }
        }
    }

    /// Shortens the ray to the nearest triangle, if it meets one.
    bool cast(RayProbe& ray) const;

private:
    static constexpr uint32_t kNoWing = ~uint32_t{0};

    void find_wings();
    glm::uvec2 cell_at(const vec3& point) const;
    vec3 sample(uint32_t column, uint32_t row) const;

    Aabb bounds_;
    bool is_plane_ = false;

    std::vector<vec3> positions_;
    std::vector<glm::uvec3> triangles_;
    std::vector<glm::uvec3> wings_;
    Bvh tree_;

    HeightField field_;
    glm::vec2 cell_size_{0};
};

}  // namespace dewdrop::physics
