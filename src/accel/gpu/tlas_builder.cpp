#include "accel/gpu/tlas_builder.hpp"

#include <bit>

#include "forest_codes.comp.hpp"
#include "forest_order.comp.hpp"
#include "tlas_bounds.comp.hpp"
#include "tlas_codes.comp.hpp"
#include "tlas_level.comp.hpp"

namespace dewdrop::accel {
namespace {

/// Beyond those of a balanced tree. They let splits follow the scene; past them, ranges are cut in half.
constexpr uint32_t kSpareLevels = 4;

/// How many leaves a full tree of this many levels has, or `most` if that is fewer.
uint32_t leaves_below(uint32_t levels, uint32_t most) {
    return uint32_t(std::min<uint64_t>(uint64_t{1} << 3 * levels, most));
}

}  // namespace

gpu::Address TlasBuilder::reserve(uint32_t count) {
    count_ = 0;
    forest_order_ = {};
    sorter_.reserve(count);
    return reserve_trees(count, 1);
}

gpu::Address TlasBuilder::reserve_forest(uint32_t count, uint32_t trees) {
    count_ = 0;
    device_.reserve(forest_order_, sizeof(uvec2) * count * trees);
    return reserve_trees(count, trees);
}

gpu::Address TlasBuilder::reserve_trees(uint32_t count, uint32_t trees) {
    const uint64_t items = uint64_t{count} * trees;
    // Every node but a lone root has at least two children.
    const uint64_t nodes = 2 * items;
    device_.reserve(items_, sizeof(TlasItem) * items);
    device_.reserve(counters_, sizeof(TlasCounters));
    for (gpu::Buffer& tasks : tasks_) device_.reserve(tasks, sizeof(TlasTask) * (items / 2));
    device_.reserve(boxes_, sizeof(NodeBox) * nodes);
    device_.reserve(tree_, sizeof(uvec4) * kNodeRows * nodes);
    count_ = count;
    trees_ = trees;
    return items_.address();
}

uint32_t TlasBuilder::levels() const {
    return std::min(gpu::groups_for(uint32_t(std::bit_width(count_)), 3) + kSpareLevels, count_);
}

void TlasBuilder::build(gpu::Commands& commands) {
    if (count_ == 0) return;
    const TlasCounters start{.items = count_, .nodes = trees_};
    device_.write(counters_, std::as_bytes(std::span(&start, 1)));
    TlasParameters parameters{.items = items_.address(),
                              .order = (forest_order_ ? forest_order_ : sorter_.entries()).address(),
                              .counters = counters_.address(),
                              .tasks = tasks_[0].address(),
                              .next_tasks = tasks_[1].address(),
                              .boxes = boxes_.address(),
                              .tree = tree_.address(),
                              .item_count = count_,
                              .tree_count = trees_,
                              .is_forest = bool(forest_order_)};
    const auto run = [&](gpu::Spirv code, uint32_t threads) {
        commands.dispatch({code}, parameters, gpu::in_rows(gpu::groups_for(threads, kBuildGroupSize)));
        commands.barrier();
    };
    if (forest_order_) {
        run(spirv::forest_codes_comp, trees_ * kBuildGroupSize);
        run(spirv::forest_order_comp, trees_ * count_);
    } else {
        run(spirv::tlas_bounds_comp, count_);
        run(spirv::tlas_codes_comp, count_);
        sorter_.sort(commands, counters_.address() + offsetof(TlasCounters, items));
    }
    for (; parameters.level < levels(); ++parameters.level, std::swap(parameters.tasks, parameters.next_tasks)) {
        parameters.most_in_child = leaves_below(levels() - 1 - parameters.level, count_);
        run(spirv::tlas_level_comp, trees_ * leaves_below(parameters.level, count_ / 2 + 1));
    }
}

}  // namespace dewdrop::accel
