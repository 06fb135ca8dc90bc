#pragma once

#include "accel/gpu/building.h"
#include "gpu/sort/sorter.hpp"

namespace dewdrop::accel {

/// Builds the tree over a scene's instances on the device: it sorts them along a Morton curve, then splits that.
class TlasBuilder {
public:
    explicit TlasBuilder(gpu::Device& device) : device_(device), sorter_(device) {}

    /// Returns where a kernel must write this many TlasItems before build(). The last tree is lost.
    gpu::Address reserve(uint32_t count);
    /// The same for many small trees, each with `count` items of its own. See RAY_TLAS_NUMBER.
    gpu::Address reserve_forest(uint32_t count, uint32_t trees);
    /// At most once in a submission. It ends with a barrier.
    void build(gpu::Commands& commands);

    /// No address if there are no items.
    gpu::Address tree() const { return count_ > 0 ? tree_.address() : 0; }
    /// The most nodes on the way to an instance, with its own.
    uint32_t depth() const { return count_ > 0 ? levels() + 1 : 0; }

private:
    gpu::Address reserve_trees(uint32_t count, uint32_t trees);
    uint32_t levels() const;

    gpu::Device& device_;
    gpu::Sorter sorter_;
    uint32_t count_ = 0;  ///< In each tree.
    uint32_t trees_ = 1;
    gpu::Buffer forest_order_;  ///< None unless it is a forest.
    gpu::Buffer items_;
    gpu::Buffer counters_;
    std::array<gpu::Buffer, 2> tasks_;
    gpu::Buffer boxes_;
    gpu::Buffer tree_;
};

}  // namespace dewdrop::accel
