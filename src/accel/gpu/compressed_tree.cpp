#include "accel/gpu/compressed_tree.hpp"

#include <tbb/parallel_for.h>

#include "accel/references.hpp"
#include "accel/wide_tree.hpp"

namespace dewdrop::accel {
namespace {

using trace::Box, trace::Geometry, trace::kTreeWidth, trace::TreeCosts, trace::WideChild, trace::WideNode,
    trace::WideTree;

constexpr TreeCosts kGpuTriangleCosts{.max_leaf_size = kLeafTriangles, .block_cost = 0.8f};
constexpr float kGpuSplitShare = 1;

/// The child in each slot, or null.
using ChildSlots = std::array<const WideChild*, kTreeWidth>;

/// Puts each child in the slot of the corner that it lies toward, the clearest cases first.
ChildSlots assign_slots(const WideNode& node, const Box& bounds) {
    std::array<std::array<float, kTreeWidth>, kTreeWidth> fit{};
    for (uint32_t child = 0; child < node.child_count; ++child) {
        const Box& box = node.children[child].box;
        const __m128 offset = (box.low + box.high) - (bounds.low + bounds.high);
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            for (int axis = 0; axis < 3; ++axis)
                fit[child][slot] += (slot >> axis & 1) != 0 ? offset[axis] : -offset[axis];
        }
    }
    ChildSlots slots{};
    uint32_t free_slots = (1U << kTreeWidth) - 1;
    for (uint32_t waiting = (1U << node.child_count) - 1; waiting != 0;) {
        int best_child = std::countr_zero(waiting);
        int best_slot = std::countr_zero(free_slots);
        for (uint32_t children = waiting; children != 0; children &= children - 1) {
            for (uint32_t places = free_slots; places != 0; places &= places - 1) {
                const int child = std::countr_zero(children);
                const int slot = std::countr_zero(places);
                if (fit[child][slot] > fit[best_child][best_slot])
                    std::tie(best_child, best_slot) = std::pair(child, slot);
            }
        }
        slots[best_slot] = &node.children[best_child];
        waiting &= ~(1U << best_child);
        free_slots &= ~(1U << best_slot);
    }
    return slots;
}

Box bounds_of_children(const WideNode& node) {
    Box bounds;
    for (const WideChild& child : node.children) bounds.include(child.box);
    return bounds;
}

/// Writes the grid and the children's sides, rounded outward.
void quantize_boxes(const ChildSlots& slots, const Box& bounds, uvec4* rows) {
    constexpr uint32_t kLowHalf = 0xffff;
    uvec3 steps(0);
    for (int axis = 0; axis < 3; ++axis) {
        steps[axis] =
            (std::bit_cast<uint32_t>(std::max(bounds.size()[axis] / kGridSteps, 1e-30f)) + kLowHalf) & ~kLowHalf;
        rows[0][axis] = std::bit_cast<uint32_t>(float{bounds.low[axis]});
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            if (!slots[slot]) continue;
            const auto in_steps = [&](double side) {
                return (side - bounds.low[axis]) / std::bit_cast<float>(steps[axis]);
            };
            const auto word = static_cast<int>(slot / 4);
            rows[2 + axis][word] |= static_cast<uint32_t>(in_steps(slots[slot]->box.low[axis])) << slot % 4 * 8;
            rows[2 + axis][2 + word] |= static_cast<uint32_t>(std::ceil(in_steps(slots[slot]->box.high[axis])))
                                        << slot % 4 * 8;
        }
    }
    rows[0].w = steps.x | steps.y >> 16;
    rows[1].x = steps.z;
}

class TreeCompressor {
public:
    TreeCompressor(const Geometry& geometry, std::span<const uint32_t> first_triangles, const WideTree& tree)
        : geometry_(geometry), first_triangles_(first_triangles), tree_(tree), plans_(tree.nodes.size()) {}

    CompressedTree compress() {
        tbb::parallel_for(size_t{0}, plans_.size(), [&](size_t index) {
            plans_[index].slots = assign_slots(tree_.nodes[index], bounds_of_children(tree_.nodes[index]));
        });
        plan_places();
        tbb::parallel_for(size_t{0}, plans_.size(), [&](size_t index) { write_node(index); });
        return std::move(out_);
    }

private:
    struct NodePlan {
        ChildSlots slots{};
        uint32_t place = 0;
        uint32_t depth = 1;
        uint32_t first_child = 0;
        uint32_t first_triangle = 0;
    };

    void plan_places() {
        out_.parents = {kNoIndex};
        uint32_t triangles = 0;
        for (NodePlan& plan : plans_) {
            plan.first_child = out_.parents.size();
            plan.first_triangle = triangles;
            out_.depth = std::max(out_.depth, plan.depth);
            for (const WideChild* child : plan.slots) {
                if (!child) continue;
                triangles += child->item_count;
                if (child->item_count > 0) continue;
                plans_[child->index].place = out_.parents.size();
                plans_[child->index].depth = plan.depth + 1;
                out_.parents.push_back(plan.place);
            }
        }
        out_.rows.resize(out_.parents.size() * kNodeRows + size_t{triangles} * kTriangleRows, uvec4(0));
    }

    void write_node(size_t index) {
        const NodePlan& plan = plans_[index];
        if (tree_.nodes[index].child_count == 0) return;
        uvec4* rows = &out_.rows[size_t{plan.place} * kNodeRows];
        quantize_boxes(plan.slots, bounds_of_children(tree_.nodes[index]), rows);
        rows[1].y = plan.first_child * kNodeRows;
        uint32_t next_row = rows[1].z = out_.parents.size() * kNodeRows + size_t{plan.first_triangle} * kTriangleRows;
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            const WideChild* child = plan.slots[slot];
            if (!child) continue;
            rows[1].w |= child->item_count == 0 ? 1U << (kChildNodeShift + slot)
                                                : ((1U << child->item_count) - 1) << (kLeafTriangles * slot);
            for (uint32_t i = 0; i < child->item_count; ++i, next_row += kTriangleRows)
                write_triangle(tree_.items[child->index + i], &out_.rows[next_row]);
        }
    }

    void write_triangle(uint32_t triangle, uvec4* rows) const {
        const uint32_t member = geometry_.triangles[triangle].tag;
        const std::array words{triangle - first_triangles_[member], 0U, member};
        const std::array<vec3, 3> corners = geometry_.corners(triangle);
        for (size_t row = 0; row < kTriangleRows; ++row)
            rows[row] = uvec4(std::bit_cast<uvec3>(corners[row]), words[row]);
    }

    const Geometry& geometry_;
    std::span<const uint32_t> first_triangles_;
    const WideTree& tree_;
    std::vector<NodePlan> plans_;
    CompressedTree out_;
};

}  // namespace

CompressedTree build_compressed_tree(const Geometry& geometry, std::span<const uint32_t> first_triangles,
                                     bool is_for_refitting) {
    const trace::Shape all{0, uint32_t(geometry.triangles.size())};
    const WideTree tree = is_for_refitting
                              ? trace::build_wide_tree(trace::refittable_references(geometry, all), kGpuTriangleCosts)
                              : trace::build_triangle_tree(geometry, all, kGpuSplitShare, kGpuTriangleCosts);
    return TreeCompressor(geometry, first_triangles, tree).compress();
}

}  // namespace dewdrop::accel
