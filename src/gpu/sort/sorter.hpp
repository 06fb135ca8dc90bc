#pragma once

#include "gpu/device.hpp"
#include "gpu/sort/sort.h"

namespace dewdrop::gpu {

/// The buffers of a ScanTable.
class Scanner {
public:
    explicit Scanner(Device& device) : device_(device), row_totals_(device.allocate(kScanRows * sizeof(uint32_t))) {}

    ScanTable table(uint32_t row_length);
    /// Ends with a barrier.
    void scan(Commands& commands, const ScanTable& table) const;

private:
    Device& device_;
    Buffer numbers_;
    Buffer row_totals_;
};

/// Sorts entries whose number is known only to the device.
class Sorter {
public:
    explicit Sorter(Device& device) : device_(device), scanner_(device) {}

    /// It loses the entries.
    void reserve(uint32_t capacity);
    uint32_t capacity() const { return entries_.size() / sizeof(uvec2); }
    const Buffer& entries() const { return entries_; }

    /// `count` is the address of their number. Ends with a barrier.
    void sort(Commands& commands, Address count);

private:
    Device& device_;
    Scanner scanner_;
    Buffer entries_;
    Buffer spare_;
};

}  // namespace dewdrop::gpu
