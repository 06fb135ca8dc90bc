#pragma once

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include "core/color.hpp"

namespace dewdrop {

/// From a colour as the formats before glTF give it for a vertex: sRGB, from 0 to 1. NaN is 0.
inline glm::vec4 linear_vertex_color(const glm::vec4& encoded) {
    const auto share = [&](int channel) { return encoded[channel] > 0 ? glm::min(encoded[channel], 1.0f) : 0; };
    return {srgb_to_linear(share(0)), srgb_to_linear(share(1)), srgb_to_linear(share(2)), share(3)};
}

}  // namespace dewdrop
