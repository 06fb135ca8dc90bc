#include "physics/solver/section.hpp"

#include <numeric>

namespace dewdrop::physics {

void Section::clear(uint32_t rows) {
    for (Kind* kind : {&dynamic_, &grounded_}) {
        kind->coloring.reset(rows);
        kind->colored.clear();
        kind->cursors.clear();
    }
}

void Section::add(const Lane& lane, bool moves_a) {
    Kind& kind = moves_a ? dynamic_ : grounded_;
    const uint32_t color = kind.coloring.add(moves_a ? lane.a_row : lane.b_row, lane.b_row);
    if (color >= kind.cursors.size()) kind.cursors.resize(color + 1);
    ++kind.cursors[color];
    kind.colored.emplace_back(color, lane);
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
    lanes_.assign(size_t{batches} * kLanes, {});
    for (Kind* kind : {&dynamic_, &grounded_}) {
        for (const auto& [color, lane] : kind->colored) lanes_[kind->cursors[color]++] = lane;
    }
    visiting_order_.resize(batches);
    std::iota(visiting_order_.begin(), visiting_order_.end(), 0);
    std::ranges::sort(visiting_order_, {}, [&](uint32_t batch) { return lanes_of(batch)->link; });
}

}  // namespace dewdrop::physics
