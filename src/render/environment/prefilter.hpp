#pragma once

#include <array>

#include "render/environment/panorama.hpp"

namespace dewdrop::render {

constexpr uint32_t kFirstRoughWidth = 256;

/// See GpuEnvironment::harmonics.
std::array<glm::vec3, 9> irradiance_harmonics(const Panorama& radiance);

/// The mipmaps of GpuEnvironment::reflections, from a panorama wider than kFirstRoughWidth.
std::vector<Panorama> reflection_levels(Panorama radiance);

}  // namespace dewdrop::render
