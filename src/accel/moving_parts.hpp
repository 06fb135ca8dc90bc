#pragma once

#include <span>
#include <vector>

#include "accel/shape_tree.hpp"

namespace dewdrop::trace {

/// Keeps the merged shape's BVH right while its parts move, without building it again.
///
/// A part that moves for the first time is struck out of the original tree, and gets a subtree of its own, which is
/// refitted from then on. A few nodes, built anew each time, join the original tree and the subtrees under the root.
/// So what stands still keeps its good tree, what moves spoils only its own, and rays still walk one BVH.
class MovingParts {
public:
    /// `moved` lists indices into Geometry::parts, rising. `tree` came from build_bvh(), and only this object has
    /// changed it. Returns false if it has become too deep to walk, and must be built again.
    bool update(const Geometry& geometry, std::span<const uint32_t> moved, ShapeTree& tree);

private:
    /// A run of nodes, each of which comes before its children.
    struct Subtree {
        uint32_t root = 0;
        uint32_t node_count = 0;
        uint32_t depth = 0;
        Box box;
    };

    void add_subtrees(const Geometry& geometry, std::span<const uint32_t> parts, ShapeTree& tree);
    void strike_out(const Geometry& geometry, std::span<const uint32_t> parts, ShapeTree& tree);
    bool join(ShapeTree& tree) const;

    Subtree still_;                     ///< What is left of the original tree.
    std::vector<Subtree> subtrees_;     ///< Of the parts that have moved.
    std::vector<uint32_t> subtree_of_;  ///< For each part, or kNone.
    uint32_t node_count_ = 0;           ///< Up to the joining nodes, which come last.
    uint32_t item_count_ = 0;
    BvhNode still_root_{};  ///< The original tree's node 0, whose place the joining root has taken.
};

}  // namespace dewdrop::trace
