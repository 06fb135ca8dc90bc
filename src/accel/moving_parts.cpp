#include "accel/moving_parts.hpp"

#include <tbb/parallel_for_each.h>

#include "accel/bvh.hpp"
#include "accel/references.hpp"

namespace dewdrop::trace {
namespace {

/// The block of triangles that a leaf's link leads to.
class Leaf {
public:
    Leaf(ShapeTree& tree, uint32_t link)
        : words_(&tree.blocks[size_t{(link - kLeafLink) >> kLeafSizeBits} * kBlockRows]),
          count_(link % kBlockSize + 1) {}

    uint32_t count() const { return count_; }
    uint32_t triangle(uint32_t lane) const {
        return std::bit_cast<uint32_t>(words_[(kBlockRows - 1) * count_ + lane]) & ~kFilteredBit;
    }

    void set_corners(uint32_t lane, const std::array<glm::vec3, 3>& corners) {
        for (int row = 0; row < 9; ++row) words_[row * count_ + lane] = corners[row / 3][row % 3];
    }

    /// No ray hits a triangle that has a NaN.
    void strike_out(uint32_t lane) { words_[lane] = std::numeric_limits<float>::quiet_NaN(); }
    bool is_struck_out(uint32_t lane) const { return std::isnan(words_[lane]); }

private:
    float* words_;
    uint32_t count_;
};

Box box_of(const BvhNode& node) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const float* planes = node.planes + 2 * axis * kTreeWidth;
        box.low[axis] = *std::min_element(planes, planes + kTreeWidth);
        box.high[axis] = *std::max_element(planes + kTreeWidth, planes + 2 * kTreeWidth);
    }
    return box;
}

/// Calls `update_leaf(node, slot, leaf)` for each leaf of some nodes, and then fits the boxes above to them.
template <typename UpdateLeaf>
void refit(ShapeTree& tree, std::span<BvhNode> nodes, const UpdateLeaf& update_leaf) {
    constexpr size_t kGrain = 64;
    tbb::parallel_for(tbb::blocked_range<size_t>(0, nodes.size(), kGrain), [&](const auto& range) {
        for (BvhNode& node : nodes.subspan(range.begin(), range.size())) {
            for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
                if (node.links[slot] >= kLeafLink) update_leaf(node, slot, Leaf(tree, node.links[slot]));
            }
        }
    });
    for (size_t index = nodes.size(); index-- > 0;) {
        BvhNode& node = nodes[index];
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            const uint32_t link = node.links[slot];
            if (link != 0 && link < kLeafLink) set_child_box(node, slot, box_of(tree.bvh[link]));
        }
    }
}

/// Triangles that cannot be hit are left out, as a fresh tree would leave them out.
Box read_triangles(const Geometry& geometry, Leaf leaf) {
    Box box;
    for (uint32_t lane = 0; lane < leaf.count(); ++lane) {
        const std::array<glm::vec3, 3> corners = geometry.corners(leaf.triangle(lane));
        leaf.set_corners(lane, corners);
        if (is_traceable(corners)) {
            box.include(Box::around(corners));
        } else {
            leaf.strike_out(lane);
        }
    }
    return box.empty() ? box : box.grown(kRoundingMargin * box.largest_coordinate());
}

}  // namespace

bool MovingParts::update(const Geometry& geometry, std::span<const uint32_t> moved, ShapeTree& tree) {
    if (subtree_of_.empty()) {
        subtree_of_.assign(geometry.parts.size(), kNone);
        node_count_ = tree.bvh.size();
        item_count_ = (tree.blocks.size() - kBlockSize) / kBlockRows;
        still_ = {0, node_count_, tree.bvh_depth, tree.box};
        still_root_ = tree.bvh[0];
    }
    std::vector<uint32_t> newcomers;
    std::ranges::copy_if(moved, std::back_inserter(newcomers),
                         [&](uint32_t part) { return subtree_of_[part] == kNone; });
    if (!newcomers.empty()) {
        strike_out(geometry, newcomers, tree);
        add_subtrees(geometry, newcomers, tree);
    }
    tbb::parallel_for_each(moved, [&](uint32_t part) {
        Subtree& subtree = subtrees_[subtree_of_[part]];
        refit(tree, tree.bvh.span().subspan(subtree.root, subtree.node_count),
              [&](BvhNode& node, uint32_t slot, Leaf leaf) {
                  set_child_box(node, slot, read_triangles(geometry, leaf));
              });
        subtree.box = box_of(tree.bvh[subtree.root]);
    });
    return join(tree);
}

void MovingParts::strike_out(const Geometry& geometry, std::span<const uint32_t> parts, ShapeTree& tree) {
    std::vector<bool> is_leaving(geometry.parts.back().shape.end());
    for (const uint32_t part : parts) {
        const Shape& shape = geometry.parts[part].shape;
        std::fill_n(is_leaving.begin() + shape.first_triangle, shape.triangle_count, true);
    }
    tree.bvh[0] = still_root_;
    refit(tree, tree.bvh.span().first(still_.node_count), [&](BvhNode& node, uint32_t slot, Leaf leaf) {
        bool is_empty = true;
        for (uint32_t lane = 0; lane < leaf.count(); ++lane) {
            if (is_leaving[leaf.triangle(lane)]) leaf.strike_out(lane);
            is_empty &= leaf.is_struck_out(lane);
        }
        // Any other keeps its box, which may be that of a piece of a triangle.
        if (is_empty) set_child_box(node, slot, Box());
    });
    still_root_ = tree.bvh[0];
    still_.box = box_of(still_root_);
}

void MovingParts::add_subtrees(const Geometry& geometry, std::span<const uint32_t> parts, ShapeTree& tree) {
    std::vector<WideTree> built(parts.size());
    tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
        built[i] = build_wide_tree(refittable_references(geometry, geometry.parts[parts[i]].shape), kTriangleCosts);
    });

    ShapeTree earlier = std::move(tree);
    const uint32_t earlier_nodes = node_count_, earlier_items = item_count_;
    std::vector<uint32_t> first_items(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
        subtree_of_[parts[i]] = subtrees_.size();
        subtrees_.push_back({node_count_, uint32_t(built[i].nodes.size()), built[i].depth});
        first_items[i] = item_count_;
        node_count_ += built[i].nodes.size();
        item_count_ += built[i].items.size();
    }
    // After the subtrees go the original root and the joining nodes, which are no more than the trees that they join.
    tree = {.bvh = PageArray<BvhNode>(node_count_ + subtrees_.size() + 2),
            .blocks = allocate_blocks(size_t{item_count_} * kBlockRows)};
    std::copy_n(earlier.bvh.data(), earlier_nodes, tree.bvh.data());
    std::copy_n(earlier.blocks.data(), size_t{earlier_items} * kBlockRows, tree.blocks.data());
    tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
        pack_triangle_tree(geometry, built[i], subtrees_[subtree_of_[parts[i]]].root, first_items[i], tree);
    });
}

bool MovingParts::join(ShapeTree& tree) const {
    std::vector<Reference> references;
    uint32_t deepest = 0;
    const auto add = [&](const Subtree& subtree, uint32_t root) {
        if (!subtree.box.empty()) references.emplace_back(subtree.box, root);
        deepest = std::max(deepest, subtree.depth);
    };
    tree.bvh[node_count_] = still_root_;
    add(still_, node_count_);
    for (const Subtree& subtree : subtrees_) add(subtree, subtree.root);

    const WideTree top = build_wide_tree(std::move(references), {});
    pack_nodes(top, tree.bvh.data(), node_count_ + 1, [&](const WideChild& leaf) { return top.items[leaf.index]; });
    tree.bvh[0] = tree.bvh[node_count_ + 1];
    tree.box = top.box;
    tree.bvh_depth = top.depth + deepest;
    return tree.bvh_depth <= kMaxTreeDepth;
}

}  // namespace dewdrop::trace
