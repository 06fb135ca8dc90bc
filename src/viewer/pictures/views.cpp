#include "viewer/pictures/views.hpp"

#include <algorithm>

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include <dewdrop/develop.hpp>

namespace dewdrop::viewer {
namespace {

/// `color_of` takes a pixel's values, and gives the colour for the screen.
template <typename ColorOf>
Bitmap painted(const Image& image, const ColorOf& color_of) {
    Bitmap picture{image.width, image.height, std::vector<uint8_t>(size_t{4} * image.width * image.height, UINT8_MAX)};
    for (size_t pixel = 0; pixel < picture.rgba.size() / 4; ++pixel) {
        const glm::vec3 color = glm::clamp(color_of(&image.values[pixel * image.channels]), 0.0f, 1.0f) * 255.0f + 0.5f;
        for (int channel = 0; channel < 3; ++channel) picture.rgba[4 * pixel + channel] = color[channel];
    }
    return picture;
}

/// The nearest point is white, and each doubling of the distance is equally darker.
Bitmap paint_depth(const Image& image) {
    constexpr float kFarthestGrey = 0.1f;
    float nearest = std::numeric_limits<float>::max(), farthest = 0;
    for (const float depth : image.values) {
        if (depth > 0) nearest = std::min(nearest, depth);
        farthest = std::max(farthest, depth);
    }
    const float octaves = std::max(std::log2(farthest / nearest), 0.01f);
    return painted(image, [&](const float* depth) {
        return glm::vec3(*depth > 0 ? glm::mix(1.0f, kFarthestGrey, std::log2(*depth / nearest) / octaves) : 0);
    });
}

/// Hues a golden angle apart, so that no two nearby numbers look alike.
glm::vec3 color_of_id(const float* id) {
    if (*id == 0) return glm::vec3(0);
    const auto hue = static_cast<float>(glm::fract(*id * 0.6180339887));
    return 0.6f + 0.35f * glm::cos(glm::two_pi<float>() * (hue + glm::vec3(0, 1, 2) / 3.0f));
}

}  // namespace

Bitmap paint_pass(Pass pass, const Image& image, const DisplayOptions& display) {
    switch (pass) {
        case Pass::depth:
            return paint_depth(image);
        case Pass::normal:
            return painted(image, [](const float* values) {
                const glm::vec3 normal(values[0], values[1], values[2]);
                return normal == glm::vec3(0) ? normal : normal / 2.0f + 0.5f;
            });
        case Pass::albedo:
            return painted(
                image, [](const float* rgb) { return glm::convertLinearToSRGB(glm::vec3(rgb[0], rgb[1], rgb[2])); });
        case Pass::diffuse:
        case Pass::specular:
            return develop(image, display);
        case Pass::id:
        case Pass::instance:
        case Pass::part:
        case Pass::class_id:
            return painted(image, color_of_id);
        case Pass::motion:
            return painted(image, [](const float* pixels) {
                constexpr float kHalfway = 4;  // Pixels of motion that show at half strength.
                const glm::vec2 motion(pixels[0], pixels[1]);
                return glm::vec3(motion / (glm::length(motion) + kHalfway), 0) / 2.0f + 0.5f;
            });
        default:
            return painted(image, [](const float* share) { return glm::vec3(*share); });
    }
}

}  // namespace dewdrop::viewer
