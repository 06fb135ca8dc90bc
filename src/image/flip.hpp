#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

namespace dewdrop::image {

/// Linear RGB, top row first.
struct ColorImage {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<glm::vec3> pixels;
};

/// FLIP for colours from 0 to 1 (Andersson and others 2020).
std::vector<float> flip_errors(const ColorImage& image, const ColorImage& reference, float pixels_per_degree);

/// The worst FLIP over a series of exposures that suit the reference (Andersson and others 2021).
std::vector<float> hdr_flip_errors(const ColorImage& image, const ColorImage& reference, float pixels_per_degree);

}  // namespace dewdrop::image
