#pragma once

#include <span>

#include "accel/box.hpp"

namespace dewdrop::trace {

/// A run of references, with the boxes around them and around their doubled centres.
struct ReferenceRange {
    Box box;
    Box centers;
    uint32_t first = 0;
    uint32_t count = 0;

    void include(const Reference& reference) {
        box.include(reference.box);
        centers.include(reference.doubled_center());
    }
};

/// Reorders a range of two or more references into two that are not empty, where the binned surface area heuristic
/// is least. Costs count references in blocks of 2^`block_shift`. `scratch` is as long as `references`. The result
/// does not depend on the number of threads.
std::array<ReferenceRange, 2> split_by_area(std::span<Reference> references, std::span<Reference> scratch,
                                            const ReferenceRange& range, uint32_t block_shift);

/// Splits a range into halves as it lies.
std::array<ReferenceRange, 2> split_in_half(std::span<const Reference> references, const ReferenceRange& range);

}  // namespace dewdrop::trace
