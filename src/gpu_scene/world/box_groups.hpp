#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <dewdrop/bounds.hpp>

namespace dewdrop::gpu_scene {

/// Joins the boxes of neighbours in a long list, so that testing them stays cheap.
class BoxGroups {
public:
    explicit BoxGroups(size_t items) : shift_(std::bit_width(items > 0 ? (items - 1) / kGroups : 0)) {}

    void add(size_t item, const Bounds& box) { boxes_[item >> shift_].include(box); }
    void append_to(std::vector<Bounds>& list) const {
        std::ranges::remove_copy_if(boxes_, std::back_inserter(list), &Bounds::empty);
    }

private:
    static constexpr size_t kGroups = 64;

    size_t shift_;
    std::array<Bounds, kGroups> boxes_;
};

}  // namespace dewdrop::gpu_scene
