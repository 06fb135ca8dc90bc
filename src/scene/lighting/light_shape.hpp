#pragma once

#include <array>

#include <dewdrop/light.hpp>

namespace dewdrop {

/// Whether it is a rectangle or a disc.
inline bool is_panel(const Light& light) {
    return light.type == LightType::rectangle || light.type == LightType::disc;
}

/// Whether it shines from more than one point or direction.
inline bool has_size(const Light& light) {
    return is_panel(light) || (light.type == LightType::directional ? light.angle : light.radius) > 0;
}

/// Square metres.
float panel_area(const Light& panel);

/// From a panel's centre to the middle of its side, and to the middle of its top.
std::array<glm::vec3, 2> panel_half_axes(const Light& panel);

}  // namespace dewdrop
