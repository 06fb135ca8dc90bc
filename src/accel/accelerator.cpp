#include "accel/accelerator.hpp"

#include <tbb/parallel_for.h>

#include "accel/bvh.hpp"
#include "accel/kd_tree.hpp"
#include "accel/references.hpp"

namespace dewdrop::trace {
namespace {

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

Accelerator::Accelerator(const Geometry& geometry, const AcceleratorOptions& options)
    : traversal_(options.traversal),
      kernels_(options.allow_avx2 && has_avx2() ? avx2_kernels(options.traversal) : sse2_kernels(options.traversal)) {
    update(geometry);
}

void Accelerator::update(const Geometry& geometry) {
    const bool keeps_merged = !shapes_.empty() && follow_parts(geometry);
    if (!keeps_merged) moving_parts_ = {};
    part_versions_.clear();
    for (const MergedPart& part : geometry.parts) part_versions_.push_back(part.version);

    const size_t known = shapes_.size();
    shapes_.resize(geometry.shapes.size());
    const auto build = traversal_ == Traversal::bvh ? build_bvh : build_kd_tree;
    tbb::parallel_for(size_t{0}, shapes_.size(), [&](size_t i) {
        if (i == 0 ? !keeps_merged : i >= known) shapes_[i] = build(geometry, geometry.shapes[i]);
    });
    triangles_built_ = keeps_merged ? 0 : geometry.shapes[0].triangle_count;
    for (size_t i = std::max<size_t>(known, 1); i < shapes_.size(); ++i)
        triangles_built_ += geometry.shapes[i].triangle_count;
    build_tlas(geometry);
}

bool Accelerator::follow_parts(const Geometry& geometry) {
    std::vector<uint32_t> moved;
    for (uint32_t part = 0; part < geometry.parts.size(); ++part) {
        if (geometry.parts[part].version != part_versions_.at(part)) moved.push_back(part);
    }
    return moved.empty() || (traversal_ == Traversal::bvh && moving_parts_.update(geometry, moved, shapes_[0]));
}

void Accelerator::build_tlas(const Geometry& geometry) {
    std::vector<Box> boxes;
    shape_views_.clear();
    for (const ShapeTree& shape : shapes_) {
        shape_views_.push_back(view_of(shape));
        boxes.push_back(shape.box);
    }
    tlas_ = {};
    if (!geometry.instances.empty()) {
        const WideTree top = build_wide_tree(instance_references(geometry, boxes), {});
        tlas_ = PageArray<BvhNode>(top.nodes.size());
        pack_nodes(top, tlas_.data(), 0, [&](const WideChild& leaf) { return leaf_link(top.items[leaf.index], 1); });
    }
    view_ = {shape_views_.data(), geometry.instances.data(), tlas_.data()};
}

size_t Accelerator::bytes() const {
    size_t total = tlas_.bytes();
    for (const ShapeTree& shape : shapes_) total += shape.bvh.bytes() + shape.kd.bytes() + shape.blocks.bytes();
    return total;
}

}  // namespace dewdrop::trace
