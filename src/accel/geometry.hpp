#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "accel/primitives.h"

namespace dewdrop::trace {

constexpr uint32_t kMaxTriangles = 1U << 27;

/// A run of triangles that gets a tree of its own.
struct Shape {
    uint32_t first_triangle = 0;
    uint32_t triangle_count = 0;

    uint32_t end() const { return first_triangle + triangle_count; }
};

/// Triangles of the merged shape that move together.
struct MergedPart {
    Shape shape;
    uint64_t version = 0;  ///< It changes whenever their corners do.
};

/// What an accelerator is built from. Shape 0, the merged shape, is in world space; instances place the others.
struct Geometry {
    std::vector<glm::vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Shape> shapes;
    std::vector<Instance> instances;
    std::vector<MergedPart> parts;  ///< In the order of their triangles. Needed only for Accelerator::update().

    std::array<glm::vec3, 3> corners(uint32_t triangle) const {
        const auto& vertices = triangles[triangle].vertices;
        return {positions[vertices[0]], positions[vertices[1]], positions[vertices[2]]};
    }

    uint32_t tagged_index(uint32_t triangle) const { return triangle | (triangles[triangle].tag & kFilteredBit); }
};

}  // namespace dewdrop::trace
