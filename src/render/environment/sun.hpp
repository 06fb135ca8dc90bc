#pragma once

#include <optional>

#include "render/environment/panorama.hpp"

namespace dewdrop::render {

constexpr float kSunRadius = 0.07f;  // Radians; the real sun with its glare.

struct Sun {
    glm::vec3 toward;
    glm::vec3 irradiance;
    float radius;  ///< Radians.
};

/// Takes a small, dominant source out of a panorama, if there is one. As a light it casts shadows, and does not ring in
/// the spherical harmonics.
std::optional<Sun> extract_sun(Panorama& radiance);

}  // namespace dewdrop::render
