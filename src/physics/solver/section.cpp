#include "physics/solver/section.hpp"

#include <numeric>

#include "physics/reserve.hpp"

namespace dewdrop::physics {

void Section::clear(uint32_t rows) {
    for (Kind* kind : {&dynamic_, &grounded_}) {
        kind->coloring.reset(rows);
        kind->cursors.clear();
    }
    lane_colors_.clear();
    placed_ = 0;
}

void Section::color(const Lane& lane, bool moves_a) {
    Kind& kind = moves_a ? dynamic_ : grounded_;
    const uint32_t color = kind.coloring.add(moves_a ? lane.a_row : lane.b_row, lane.b_row);
    if (color >= kind.cursors.size()) kind.cursors.resize(color + 1);
    ++kind.cursors[color];
    lane_colors_.push_back(color);
}

void Section::pack() {
    colors_.clear();
    uint32_t batches = 0;
    for (Kind* kind : {&dynamic_, &grounded_}) {
        first_grounded_ = size_t{batches} * kLanes;
        for (uint32_t& cursor : kind->cursors) {
            colors_.push_back({batches, (cursor + kLanes - 1) / kLanes, kind == &dynamic_});
            cursor = batches * kLanes;
            batches += colors_.back().count;
        }
    }
    lanes_.clear();
    resize_tightly(lanes_, size_t{batches} * kLanes);
    visiting_order_.resize(batches);
}

void Section::place(const Lane& lane, bool moves_a) {
    lanes_[(moves_a ? dynamic_ : grounded_).cursors[lane_colors_[placed_++]]++] = lane;
}

void Section::order_visits() {
    std::iota(visiting_order_.begin(), visiting_order_.end(), 0);
    std::ranges::sort(visiting_order_, {}, [&](uint32_t batch) { return lanes_of(batch)->link; });
}

}  // namespace dewdrop::physics
