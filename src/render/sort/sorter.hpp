#pragma once

#include "gpu/device.hpp"
#include "render/sort/sort.h"

namespace dewdrop::render {

/// The buffers of a ScanTable.
class Scanner {
public:
    explicit Scanner(gpu::Device& device)
        : device_(device), row_totals_(device.allocate(kScanRows * sizeof(uint32_t))) {}

    ScanTable table(uint32_t row_length);
    /// Ends with a barrier.
    void scan(gpu::Commands& commands, const ScanTable& table) const;

private:
    gpu::Device& device_;
    gpu::Buffer numbers_;
    gpu::Buffer row_totals_;
};

/// Sorts entries whose number is known only to the device.
class Sorter {
public:
    explicit Sorter(gpu::Device& device) : device_(device), scanner_(device) {}

    /// Call outside a run. It loses the entries.
    void reserve(uint32_t capacity);
    uint32_t capacity() const { return entries_.size() / sizeof(uvec2); }
    const gpu::Buffer& entries() const { return entries_; }

    /// `count` is the address of their number. Ends with a barrier.
    void sort(gpu::Commands& commands, gpu::Address count);

private:
    gpu::Device& device_;
    Scanner scanner_;
    gpu::Buffer entries_;
    gpu::Buffer spare_;
};

}  // namespace dewdrop::render
