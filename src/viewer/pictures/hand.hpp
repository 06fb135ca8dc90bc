#pragma once

#include <cstdint>
#include <optional>

#include <dewdrop/rays.hpp>
#include <dewdrop/simulation.hpp>

namespace dewdrop::viewer {

/// A drag of the pointer that is meant to pull a body.
struct Tug {
    uint64_t number = 0;  ///< Tells one drag from the next.
    Ray start;
    Ray now;
};

/// Holds the body under the start of a tug, and leads it along at the depth that it had.
class Hand {
public:
    bool is_holding() const { return depth_.has_value(); }

    void update(const std::optional<Tug>& tug, Simulation& simulation) {
        if (is_holding() && (!tug || tug->number != number_)) {
            simulation.release();
            depth_.reset();
        }
        if (!tug) return;
        if (tug->number != number_) {
            number_ = tug->number;
            if (const auto point = simulation.grab(tug->start.origin, tug->start.direction))
                depth_ = glm::distance(*point, tug->start.origin) / glm::length(tug->start.direction);
        }
        if (depth_) simulation.drag(tug->now.origin + tug->now.direction * *depth_);
    }

private:
    uint64_t number_ = 0;
    std::optional<double> depth_;
};

}  // namespace dewdrop::viewer
