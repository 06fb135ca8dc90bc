#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

namespace dewdrop::render {

/// Where one of a frame's samples is taken.
struct SamplePlace {
    glm::dvec2 in_pixel{0};  ///< From its centre.
    double in_shutter = 0;   ///< A share of its time.
    /// In the unit disc. Each sample stands for its share of the disc's area about this point.
    glm::dvec2 in_aperture{0};
};

/// How many different points of the aperture that many samples take. Two would blur along a line only.
inline uint32_t aperture_points(uint32_t samples) {
    return samples > 2 ? samples : 1;
}

/// Each of the three is evenly spread, and as little related to the others as a short search can make it.
std::vector<SamplePlace> plan_samples(uint32_t count, bool blurs);

}  // namespace dewdrop::render
