// The CPU's BVH, packed for its traversal kernels.
#pragma once

#include <span>

#include <tbb/parallel_for.h>

#include "accel/shape_tree.hpp"
#include "accel/wide_tree.hpp"

namespace dewdrop::trace {

constexpr TreeCosts kTriangleCosts{
    .max_leaf_size = kBlockSize, .min_split_size = kBlockSize + 1, .block_shift = kLeafSizeBits, .block_cost = 2};

inline void set_child_box(BvhNode& node, uint32_t slot, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
        node.planes[2 * axis * kTreeWidth + slot] = box.low[axis];
        node.planes[(2 * axis + 1) * kTreeWidth + slot] = box.high[axis];
    }
}

inline uint32_t leaf_link(uint32_t first_item, uint32_t count) {
    return kLeafLink | first_item << kLeafSizeBits | (count - 1);
}

/// Writes a tree's nodes from `first` on. `link_leaf` stores a leaf's items and returns its link. An unused child has
/// the link 0, which no other can have, since that is the root of all.
template <typename LinkLeaf>
void pack_nodes(const WideTree& tree, BvhNode* nodes, uint32_t first, const LinkLeaf& link_leaf) {
    constexpr size_t kGrain = 64;
    tbb::parallel_for(tbb::blocked_range<size_t>(0, tree.nodes.size(), kGrain), [&](const auto& range) {
        for (size_t index = range.begin(); index < range.end(); ++index) {
            const WideNode& source = tree.nodes[index];
            BvhNode& node = nodes[first + index];
            for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
                const WideChild& child = source.children[slot];
                set_child_box(node, slot, child.box);
                node.links[slot] = slot >= source.child_count ? 0
                                   : child.item_count == 0    ? first + child.index
                                                              : link_leaf(child);
            }
        }
    });
}

/// Writes a tree over triangles into `packed`, which has room for its nodes and its items from these places on.
void pack_triangle_tree(const Geometry& geometry, const WideTree& tree, uint32_t first_node, uint32_t first_item,
                        ShapeTree& packed);

ShapeTree build_bvh(const Geometry& geometry, const Shape& shape);

}  // namespace dewdrop::trace
