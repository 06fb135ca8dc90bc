#pragma once

#include <span>
#include <vector>

#include "physics/body.hpp"
#include "physics/prefetch.hpp"
#include "physics/simd/coloring.hpp"
#include "physics/solver/twist.hpp"

namespace dewdrop::physics {

/// Some of a group's manifolds, packed into batches colour by colour. Batches are numbered from 0 in each section.
class alignas(kCacheLine) Section {
public:
    /// One manifold.
    struct Lane {
        uint32_t link = kNoBody;  ///< kNoBody in a lane that is not used.
        uint32_t manifold = 0;
        uint32_t a_row = kSpareRow;
        uint32_t b_row = kSpareRow;
    };

    /// Batches that share no dynamic body.
    struct Color {
        uint32_t first = 0;
        uint32_t count = 0;
        bool moves_a = false;
    };

    /// Starts again, for dynamic bodies in the rows below `rows`.
    void clear(uint32_t rows);
    // Each lane is named twice, in the same rising order of links: to color() before pack(), and to place() after it.
    void color(const Lane& lane, bool moves_a);
    /// Contacts with what cannot move come last, so that whatever error remains, nothing is pressed into the ground.
    void pack();
    void place(const Lane& lane, bool moves_a);
    /// Ends the placing.
    void order_visits();

    uint32_t batch_count() const { return visiting_order_.size(); }
    std::span<const Color> colors() const { return colors_; }
    const Lane* lanes_of(uint32_t batch) const { return &lanes_[size_t{batch} * kLanes]; }
    /// The batches by their first link. In this order, those with the same bodies and pairs come together.
    std::span<const uint32_t> visiting_order() const { return visiting_order_; }

    /// The lanes whose body a is not dynamic.
    std::span<Lane> grounded_lanes() { return std::span(lanes_).subspan(first_grounded_); }

private:
    struct Kind {
        Coloring coloring;
        std::vector<uint32_t> cursors;  ///< For each colour, its count of lanes, and then its next lane.
    };

    Kind dynamic_;
    Kind grounded_;
    std::vector<uint32_t> lane_colors_;  ///< In the order of naming.
    size_t placed_ = 0;
    std::vector<Color> colors_;
    std::vector<Lane> lanes_;
    size_t first_grounded_ = 0;
    std::vector<uint32_t> visiting_order_;
};

}  // namespace dewdrop::physics
