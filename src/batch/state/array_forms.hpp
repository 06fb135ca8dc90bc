// What each of the caller's arrays must look like.
#pragma once

#include <dewdrop/batch.hpp>

#include "batch/state/fields.h"

namespace dewdrop::batch {

struct ArrayForm {
    std::string_view name;
    uint32_t field = 0;
    std::string_view items;  ///< What the axis after the worlds counts; empty if there is none.
    std::vector<size_t> item_shape;
    uint32_t meaning = kAnyNumbers;
    uint32_t kept_floats = 3;
    std::string_view demand;  ///< What is asked of an item, beyond being finite.
};

struct GivenArray {
    ArrayForm form;
    const ArrayView* array = nullptr;
};

std::vector<GivenArray> arrays_of(const BatchState& state);
std::vector<GivenArray> arrays_of(const Lidar& lidar);

/// Returns whether one row stands for every world. Throws for a wrong shape, or for a device other than this one.
bool check_form(const GivenArray& given, size_t worlds, size_t items, std::optional<int> cuda_device);

/// For a fault that the device found in it; see kNoFault.
[[noreturn]] void fail_on_item(const GivenArray& given, size_t items, uint64_t fault);

}  // namespace dewdrop::batch
