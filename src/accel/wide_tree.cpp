#include "accel/wide_tree.hpp"

#include <atomic>

#include <tbb/parallel_invoke.h>

#include "accel/page_array.hpp"
#include "accel/references.hpp"
#include "accel/sah_split.hpp"

namespace dewdrop::trace {
namespace {

/// Element n is the least cost of a subtree when it may take up to n + 1 of a wide node's slots.
using SlotCosts = std::array<float, kTreeWidth - 1>;

struct BinaryNode {
    Box box;
    uint32_t first;
    uint32_t count;
    uint32_t left;  ///< The right child follows it.
    bool is_leaf;   ///< When it takes one slot.
    /// Element n: how many of n + 1 slots go to the left child, or 0 if taking just one slot is cheaper.
    std::array<uint8_t, kTreeWidth> left_slots;
};

class WideTreeBuilder {
public:
    WideTreeBuilder(std::vector<Reference> references, const TreeCosts& costs)
        : references_(std::move(references)),
          scratch_(references_.size()),
          nodes_(2 * references_.size()),
          costs_(costs) {}

    WideTree build() {
        WideTree tree;
        tree.nodes.emplace_back();
        if (references_.empty()) return tree;

        ReferenceRange all{.count = static_cast<uint32_t>(references_.size())};
        for (const Reference& reference : references_) all.include(reference);
        tree.box = all.box;
        tree.cost = build_binary(nodes_[0], all, 0)[0];
        tree.items.reserve(references_.size());
        tree.nodes.reserve(node_count_ / (kTreeWidth - 1));
        emit(nodes_[0], 0, 1, tree);
        return tree;
    }

private:
    SlotCosts build_binary(BinaryNode& node, const ReferenceRange& range, uint32_t depth) {
        node = {.box = range.box, .first = range.first, .count = range.count, .is_leaf = true};
        if (range.count < costs_.min_split_size) {
            SlotCosts costs;
            costs.fill(leaf_cost(node));
            return costs;
        }
        const bool near_depth_limit = depth + std::bit_width(range.count) + 1 >= kMaxTreeDepth;
        const auto sides = near_depth_limit ? split_in_half(references_, range)
                                            : split_by_area(references_, scratch_.span(), range,
                                                            costs_.splits_by_blocks ? costs_.block_shift : 0);
        node.left = node_count_.fetch_add(2, std::memory_order_relaxed);
        SlotCosts left;
        SlotCosts right;
        const auto build_left = [&] { left = build_binary(nodes_[node.left], sides[0], depth + 1); };
        const auto build_right = [&] { right = build_binary(nodes_[node.left + 1], sides[1], depth + 1); };
        constexpr uint32_t kSmallestTask = 1024;
        if (range.count > kSmallestTask) {
            tbb::parallel_invoke(build_left, build_right);
        } else {
            build_left();
            build_right();
        }
        return plan_slots(node, left, right);
    }

    float leaf_cost(const BinaryNode& node) const {
        const uint32_t blocks = ((node.count - 1) >> costs_.block_shift) + 1;
        return node.box.half_area() * costs_.block_cost * static_cast<float>(blocks);
    }

    SlotCosts plan_slots(BinaryNode& node, const SlotCosts& left, const SlotCosts& right) const {
        std::array<float, kTreeWidth> shared{};
        for (uint32_t slots = 2; slots <= kTreeWidth; ++slots) {
            float least = left[0] + right[slots - 2];
            uint32_t best = 1;
            for (uint32_t to_left = 2; to_left < slots; ++to_left) {
                const float cost = left[to_left - 1] + right[slots - to_left - 1];
                best = cost < least ? to_left : best;
                least = std::min(least, cost);
            }
            shared[slots - 1] = least;
            node.left_slots[slots - 1] = best;
        }
        const float as_node = node.box.half_area() + shared.back();
        node.is_leaf = node.count <= costs_.max_leaf_size && leaf_cost(node) <= as_node;
        SlotCosts costs;
        costs[0] = node.is_leaf ? leaf_cost(node) : as_node;
        for (size_t i = 1; i < costs.size(); ++i) {
            if (costs[0] <= shared[i]) node.left_slots[i] = 0;
            costs[i] = std::min(costs[0], shared[i]);
        }
        return costs;
    }

    struct Children {
        std::array<const BinaryNode*, kTreeWidth> nodes{};
        uint32_t count = 0;
    };

    void gather(const BinaryNode& node, uint32_t slots, Children& children) const {
        const uint32_t to_left = node.left_slots[slots - 1];
        if (to_left == 0) {
            children.nodes[children.count++] = &node;
            return;
        }
        gather(nodes_[node.left], to_left, children);
        gather(nodes_[node.left + 1], slots - to_left, children);
    }

    WideChild emit_leaf(const BinaryNode& node, std::vector<uint32_t>& items) const {
        const auto first = static_cast<uint32_t>(items.size());
        for (uint32_t i = 0; i < node.count; ++i) {
            // Pieces of one triangle may meet again in a leaf.
            const uint32_t item = references_[node.first + i].item();
            if (std::find(items.begin() + first, items.end(), item) == items.end()) items.push_back(item);
        }
        return {node.box, first, static_cast<uint32_t>(items.size()) - first};
    }

    void emit(const BinaryNode& source, uint32_t index, uint32_t depth, WideTree& tree) const {
        tree.depth = std::max(tree.depth, depth);
        Children children;
        gather(source, kTreeWidth, children);
        WideNode node{.child_count = children.count};
        auto next_node = static_cast<uint32_t>(tree.nodes.size());
        for (uint32_t i = 0; i < children.count; ++i) {
            const BinaryNode& child = *children.nodes[i];
            node.children[i] = child.is_leaf ? emit_leaf(child, tree.items) : WideChild{child.box, next_node++, 0};
        }
        tree.nodes.resize(next_node);
        tree.nodes[index] = node;
        for (uint32_t i = 0; i < children.count; ++i) {
            if (!children.nodes[i]->is_leaf) emit(*children.nodes[i], node.children[i].index, depth + 1, tree);
        }
    }

    std::vector<Reference> references_;
    PageArray<Reference> scratch_;
    PageArray<BinaryNode> nodes_;
    std::atomic<uint32_t> node_count_ = 1;
    TreeCosts costs_;
};

}  // namespace

WideTree build_wide_tree(std::vector<Reference> references, const TreeCosts& costs) {
    return WideTreeBuilder(std::move(references), costs).build();
}

WideTree build_triangle_tree(const Geometry& geometry, const Shape& shape, float extra_share, const TreeCosts& costs) {
    constexpr size_t kLargestSearched = 1U << 15;
    if (geometry.triangles.size() > kLargestSearched) {
        return build_wide_tree(split_references(geometry, shape, extra_share), costs);
    }
    // Greedy splits suit a simple scene such as a room only by luck, and it is quick to build in several ways.
    WideTree best;
    for (const float share : {0.0f, extra_share}) {
        for (const bool splits_by_blocks : {true, false}) {
            TreeCosts thorough = costs;
            thorough.min_split_size = 2;
            thorough.splits_by_blocks = splits_by_blocks;
            WideTree tree = build_wide_tree(split_references(geometry, shape, share), thorough);
            if (best.nodes.empty() || tree.cost < best.cost) best = std::move(tree);
        }
    }
    return best;
}

}  // namespace dewdrop::trace
