#pragma once

#include <vector>

#include "trace/accel/geometry.hpp"
#include "trace/gpu/tree_format.h"

namespace dewdrop::trace {

struct CompressedTree {
    std::vector<uvec4> nodes;
    std::vector<uvec4> triangles;
    uint32_t depth = 0;  ///< The most nodes on the way to a triangle.
};

CompressedTree build_compressed_tree(const Geometry& geometry);

}  // namespace dewdrop::trace
