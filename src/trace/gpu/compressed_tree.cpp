#include "trace/gpu/compressed_tree.hpp"

#include <tbb/parallel_for.h>

#include "trace/accel/references.hpp"
#include "trace/accel/wide_tree.hpp"

namespace dewdrop::trace {
namespace {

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
    constexpr float kSteps = 254.9f;
    uvec3 steps(0);
    for (int axis = 0; axis < 3; ++axis) {
        steps[axis] = (std::bit_cast<uint32_t>(std::max(bounds.size()[axis] / kSteps, 1e-30f)) + kLowHalf) & ~kLowHalf;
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
    TreeCompressor(const Geometry& geometry, CompressedTree& out) : geometry_(geometry), out_(out) {}

    /// Appends a tree whose root has a place already, and returns its depth. Its items are triangles, or else instances
    /// of the shapes with these roots.
    uint32_t add(const WideTree& tree, uint32_t root, std::span<const uint32_t> shape_roots = {}) {
        tree_ = &tree;
        shape_roots_ = shape_roots;
        plans_.assign(tree.nodes.size(), {});
        tbb::parallel_for(size_t{0}, plans_.size(), [&](size_t index) {
            plans_[index].slots = assign_slots(tree.nodes[index], bounds_of_children(tree.nodes[index]));
        });
        plans_[0].place = root;
        const uint32_t depth = plan_places();
        tbb::parallel_for(size_t{0}, plans_.size(), [&](size_t index) { write_node(index); });
        return depth;
    }

private:
    struct NodePlan {
        ChildSlots slots{};
        uint32_t place = 0;
        uint32_t depth = 1;
        uint32_t first_child = 0;
        uint32_t first_triangle = 0;
    };

    bool is_node(const WideChild& child) const { return child.item_count == 0 || !shape_roots_.empty(); }

    uint32_t plan_places() {
        auto nodes = static_cast<uint32_t>(out_.nodes.size() / kNodeRows);
        auto triangles = static_cast<uint32_t>(out_.triangles.size() / kTriangleRows);
        uint32_t depth = 0;
        for (NodePlan& plan : plans_) {
            plan.first_child = nodes;
            plan.first_triangle = triangles;
            depth = std::max(depth, plan.depth);
            for (const WideChild* child : plan.slots) {
                if (!child) continue;
                if (child->item_count == 0) {
                    plans_[child->index].place = nodes;
                    plans_[child->index].depth = plan.depth + 1;
                }
                nodes += is_node(*child) ? 1 : 0;
                triangles += is_node(*child) ? 0 : child->item_count;
            }
        }
        out_.nodes.resize(size_t{nodes} * kNodeRows, uvec4(0));
        out_.triangles.resize(size_t{triangles} * kTriangleRows);
        return depth;
    }

    void write_node(size_t index) {
        const NodePlan& plan = plans_[index];
        if (tree_->nodes[index].child_count == 0) return;
        uvec4* rows = &out_.nodes[size_t{plan.place} * kNodeRows];
        quantize_boxes(plan.slots, bounds_of_children(tree_->nodes[index]), rows);
        uint32_t next_node = rows[1].y = plan.first_child;
        uint32_t next_triangle = rows[1].z = plan.first_triangle;
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            const WideChild* child = plan.slots[slot];
            if (child && is_node(*child)) {
                rows[1].w |= 1U << (kChildNodeShift + slot);
                if (child->item_count > 0) write_instance(tree_->items[child->index], next_node);
                ++next_node;
            } else if (child) {
                rows[1].w |= ((1U << child->item_count) - 1) << (kLeafTriangles * slot);
                for (uint32_t i = 0; i < child->item_count; ++i)
                    write_triangle(tree_->items[child->index + i], next_triangle++);
            }
        }
    }

    void write_triangle(uint32_t triangle, size_t place) {
        uvec4* row = &out_.triangles[place * kTriangleRows];
        for (const vec3& corner : geometry_.corners(triangle)) {
            *row++ = uvec4(std::bit_cast<uvec3>(corner), geometry_.tagged_index(triangle));
        }
    }

    void write_instance(uint32_t index, size_t place) {
        const Instance& instance = geometry_.instances[index];
        uvec4* rows = &out_.nodes[place * kNodeRows];
        rows[0] = {index, shape_roots_[instance.shape], 0, 0};
        rows[1].x = kInstanceMark;
        for (int row = 0; row < 3; ++row) rows[2 + row] = std::bit_cast<uvec4>(glm::transpose(instance.to_object)[row]);
    }

    const Geometry& geometry_;
    CompressedTree& out_;
    const WideTree* tree_ = nullptr;
    std::span<const uint32_t> shape_roots_;
    std::vector<NodePlan> plans_;
};

}  // namespace

CompressedTree build_compressed_tree(const Geometry& geometry) {
    std::vector<WideTree> trees(geometry.shapes.size());
    tbb::parallel_for(size_t{0}, trees.size(), [&](size_t shape) {
        trees[shape] = build_triangle_tree(geometry, geometry.shapes[shape], kGpuSplitShare, kGpuTriangleCosts);
    });
    CompressedTree out;
    out.nodes.resize((trees.size() + 1) * kNodeRows, uvec4(0));
    TreeCompressor compressor(geometry, out);
    std::vector<uint32_t> roots;
    std::vector<Box> boxes;
    for (uint32_t shape = 0; shape < trees.size(); ++shape) {
        roots.push_back(shape == 0 ? 0 : shape + 1);
        boxes.push_back(trees[shape].box);
        out.depth = std::max(out.depth, compressor.add(trees[shape], roots.back()));
        trees[shape] = {};
    }
    if (!geometry.instances.empty()) {
        out.depth += 1 + compressor.add(build_wide_tree(instance_references(geometry, boxes), {}), 1, roots);
    }
    return out;
}

}  // namespace dewdrop::trace
