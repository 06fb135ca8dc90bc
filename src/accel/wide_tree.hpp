#pragma once

#include <vector>

#include "accel/box.hpp"
#include "accel/geometry.hpp"

namespace dewdrop::trace {

constexpr uint32_t kTreeWidth = 8;
/// No tree has more levels, so traversal stacks cannot overflow.
constexpr uint32_t kMaxTreeDepth = 64;

/// What shapes a tree. Costs are in visits to one node.
struct TreeCosts {
    uint32_t max_leaf_size = 1;
    uint32_t min_split_size = 2;   ///< Fewer references than this always make a leaf.
    uint32_t block_shift = 0;      ///< Items are tested 2^block_shift at a time,
    float block_cost = 1;          ///< at this cost.
    bool splits_by_blocks = true;  ///< Otherwise the choice of each split counts single items.
};

struct WideChild {
    Box box;
    uint32_t index = 0;       ///< Of a node, or of a leaf's first item.
    uint32_t item_count = 0;  ///< 0 for a node.
};

struct WideNode {
    std::array<WideChild, kTreeWidth> children;
    uint32_t child_count = 0;
};

/// A hierarchy of boxes, before it is packed for the CPU or the GPU. Node 0 is the root, and the nodes below any one
/// node are numbered in a row.
struct WideTree {
    std::vector<WideNode> nodes;
    std::vector<uint32_t> items;
    Box box;
    float cost = 0;      ///< By the surface area heuristic, in visits to a node times half the area of `box`.
    uint32_t depth = 1;  ///< The most nodes on the way to a leaf.
};

/// Builds a binary tree by the surface area heuristic, then merges it into the cheapest wide one (Ylitie, Karras and
/// Laine 2017). The result does not depend on the number of threads.
WideTree build_wide_tree(std::vector<Reference> references, const TreeCosts& costs);

/// A tree over a shape's triangles, some of which may be cut into `extra_share` more pieces; see `split_references`.
WideTree build_triangle_tree(const Geometry& geometry, const Shape& shape, float extra_share, const TreeCosts& costs);

}  // namespace dewdrop::trace
