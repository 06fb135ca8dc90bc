#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <dewdrop/image.hpp>

namespace dewdrop::render {

/// Equirectangular radiance whose width is a power of two and twice its height. Alpha is unused.
struct Panorama {
    explicit Panorama(uint32_t columns) : width(columns), texels(size_t{columns} * columns / 2, glm::vec4(0)) {}

    uint32_t height() const { return width / 2; }
    glm::vec4& at(uint32_t x, uint32_t y) { return texels[size_t{y} * width + x]; }
    const glm::vec4& at(uint32_t x, uint32_t y) const { return texels[size_t{y} * width + x]; }

    glm::vec3 direction(uint32_t x, uint32_t y) const;
    /// Steradians, of each texel in a row.
    float solid_angle(uint32_t y) const;
    /// At half the width, with the same energy.
    Panorama halved() const;

    uint32_t width;
    std::vector<glm::vec4> texels;
};

/// Any image at the given width. Negative and NaN values become 0, and infinite ones very large.
Panorama resample(const Image& image, uint32_t width);

/// `first`, then each halved, down to `last_width`.
std::vector<Panorama> mip_chain(Panorama first, uint32_t last_width);

}  // namespace dewdrop::render
