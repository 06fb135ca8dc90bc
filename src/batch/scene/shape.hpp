#pragma once

#include <dewdrop/mesh.hpp>

#include "accel/gpu/compressed_tree.hpp"

namespace dewdrop::batch {

/// A shape with fewer needs no detail levels.
constexpr size_t kFewTriangles = 64;

/// A mesh within a shape.
struct Piece {
    std::shared_ptr<const Mesh> mesh;
    glm::mat4x3 to_shape{1};
    bool keeps_detail = false;

    bool operator<(const Piece& other) const;
};

/// Meshes that move together, under one tree for each level of detail.
struct Shape {
    struct Level {
        accel::CompressedTree tree;
        std::vector<glm::uvec4> triangles;  ///< These two are as in ShapeLevel.
        std::vector<glm::uvec4> corners;
        float error = 0;
    };

    glm::vec4 sphere{0};
    std::vector<Level> levels;  ///< The first is the meshes as they are.
};

Shape build_shape(std::span<const Piece> pieces, bool with_detail_levels);

}  // namespace dewdrop::batch
