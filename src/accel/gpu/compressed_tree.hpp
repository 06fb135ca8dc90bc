#pragma once

#include <span>
#include <vector>

#include "accel/geometry.hpp"
#include "accel/gpu/tree_format.h"

namespace dewdrop::accel {

/// A tree in the form of tree_format.h.
struct CompressedTree {
    std::vector<uvec4> rows;
    std::vector<uint32_t> parents;  ///< Of each node.
    uint32_t depth = 0;             ///< The most nodes on the way to a triangle.
};

/// A tree over all of the triangles. Each one's tag is the member that it belongs to, whose triangles start at that
/// entry of `first_triangles`. A tree that is to be refitted holds every triangle once and whole, even one with no
/// area.
CompressedTree build_compressed_tree(const trace::Geometry& geometry, std::span<const uint32_t> first_triangles,
                                     bool is_for_refitting);

}  // namespace dewdrop::accel
