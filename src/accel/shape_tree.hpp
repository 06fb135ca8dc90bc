#pragma once

#include <span>

#include "accel/box.hpp"
#include "accel/layout.hpp"
#include "accel/page_array.hpp"

namespace dewdrop::trace {

/// One shape's tree (a BLAS), of either kind.
struct ShapeTree {
    PageArray<BvhNode> bvh;
    PageArray<KdTreelet> kd;
    PageArray<float> blocks;
    Box box;
    uint32_t bvh_depth = 0;
};

/// Room for this many words of blocks, and for a vector load at their end.
PageArray<float> allocate_blocks(size_t words);

/// Writes triangles as blocks, of which all but the last are full.
void write_blocks(const Geometry& geometry, std::span<const uint32_t> triangles, float* blocks);

}  // namespace dewdrop::trace
