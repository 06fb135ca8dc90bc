#include "trace/accel/accelerator.hpp"

#include <tbb/parallel_for.h>

#include "trace/accel/kd_tree.hpp"
#include "trace/accel/references.hpp"
#include "trace/accel/wide_tree.hpp"

namespace dewdrop::trace {
namespace {

constexpr TreeCosts kTriangleCosts{
    .max_leaf_size = kBlockSize, .min_split_size = kBlockSize + 1, .block_shift = kLeafSizeBits, .block_cost = 2};
constexpr float kCpuSplitShare = 0.25f;

/// `link_leaf` stores a leaf's items, and returns what its link should point to.
template <typename LinkLeaf>
PageArray<BvhNode> pack_nodes(const WideTree& tree, const LinkLeaf& link_leaf) {
    PageArray<BvhNode> nodes(tree.nodes.size());
    tbb::parallel_for(size_t{0}, nodes.size(), [&](size_t index) {
        for (uint32_t slot = 0; slot < kTreeWidth; ++slot) {
            const WideChild& child = tree.nodes[index].children[slot];
            for (int axis = 0; axis < 3; ++axis) {
                nodes[index].planes[2 * axis * kTreeWidth + slot] = child.box.low[axis];
                nodes[index].planes[(2 * axis + 1) * kTreeWidth + slot] = child.box.high[axis];
            }
            nodes[index].links[slot] = child.item_count == 0
                                           ? child.index
                                           : kLeafLink | link_leaf(child) << kLeafSizeBits | (child.item_count - 1);
        }
    });
    return nodes;
}

ShapeTree build_bvh(const Geometry& geometry, const Shape& shape) {
    const WideTree tree = build_triangle_tree(geometry, shape, kCpuSplitShare, kTriangleCosts);
    ShapeTree packed{
        .blocks = allocate_blocks(tree.items.size() * kBlockRows), .box = tree.box, .bvh_depth = tree.depth};
    packed.bvh = pack_nodes(tree, [&](const WideChild& leaf) {
        write_blocks(geometry, std::span(tree.items).subspan(leaf.index, leaf.item_count),
                     &packed.blocks[size_t{leaf.index} * kBlockRows]);
        return leaf.index;
    });
    return packed;
}

ShapeView view_of(const ShapeTree& tree) {
    const Box& box = tree.box;
    return {.bvh = tree.bvh.data(),
            .kd = tree.kd.data(),
            .blocks = tree.blocks.data(),
            .low = {box.low[0], box.low[1], box.low[2]},
            .high = {box.high[0], box.high[1], box.high[2]},
            .bvh_depth = tree.bvh_depth,
            .kd_margin = box.empty() ? 0 : kRoundingMargin * box.largest_coordinate()};
}

}  // namespace

PageArray<float> allocate_blocks(size_t words) {
    PageArray<float> blocks(words + kBlockSize);
    std::fill_n(&blocks[words], kBlockSize, 0.0f);
    return blocks;
}

void write_blocks(const Geometry& geometry, std::span<const uint32_t> triangles, float* blocks) {
    for (size_t first = 0; first < triangles.size(); first += kBlockSize) {
        const size_t count = std::min<size_t>(kBlockSize, triangles.size() - first);
        for (size_t lane = 0; lane < count; ++lane) {
            float* word = blocks + first * kBlockRows + lane;
            for (const glm::vec3& corner : geometry.corners(triangles[first + lane])) {
                for (int axis = 0; axis < 3; ++axis, word += count) *word = corner[axis];
            }
            *word = std::bit_cast<float>(geometry.tagged_index(triangles[first + lane]));
        }
    }
}

Accelerator::Accelerator(const Geometry& geometry, const AcceleratorOptions& options)
    : shapes_(geometry.shapes.size()),
      kernels_(options.allow_avx2 && has_avx2() ? avx2_kernels(options.traversal) : sse2_kernels(options.traversal)) {
    const auto build = options.traversal == Traversal::bvh ? build_bvh : build_kd_tree;
    tbb::parallel_for(size_t{0}, shapes_.size(), [&](size_t i) { shapes_[i] = build(geometry, geometry.shapes[i]); });

    std::vector<Box> boxes;
    for (const ShapeTree& shape : shapes_) {
        shape_views_.push_back(view_of(shape));
        boxes.push_back(shape.box);
    }
    if (!geometry.instances.empty()) {
        const WideTree top = build_wide_tree(instance_references(geometry, boxes), {});
        top_ = pack_nodes(top, [&](const WideChild& leaf) { return top.items[leaf.index]; });
    }
    view_ = {shape_views_.data(), geometry.instances.data(), top_.data()};
}

size_t Accelerator::bytes() const {
    size_t total = top_.bytes();
    for (const ShapeTree& shape : shapes_) total += shape.bvh.bytes() + shape.kd.bytes() + shape.blocks.bytes();
    return total;
}

}  // namespace dewdrop::trace
