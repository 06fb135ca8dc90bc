#pragma once

#include <bit>
#include <cstdint>
#include <tuple>
#include <utility>

#include <glm/vec3.hpp>

namespace dewdrop::gpu_scene {

/// A float and the float that remains, which together hold about 48 bits.
inline std::pair<float, float> split_double(double value) {
    // Cutting bits off is exact, and no optimiser can take it for a pair of casts that cancel.
    constexpr uint64_t kBitsOfFloat = UINT64_MAX << 29;
    const auto high = std::bit_cast<double>(std::bit_cast<uint64_t>(value) & kBitsOfFloat);
    return {float(high), float(value - high)};
}

inline std::pair<glm::vec3, glm::vec3> split_double(const glm::dvec3& value) {
    glm::vec3 high, low;
    for (int axis = 0; axis < 3; ++axis) std::tie(high[axis], low[axis]) = split_double(value[axis]);
    return {high, low};
}

}  // namespace dewdrop::gpu_scene
