#include <algorithm>
#include <array>
#include <numeric>

#include <glm/glm.hpp>

#include <dewdrop/compare.hpp>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/flip.hpp"

namespace dewdrop {
namespace {

using image::ColorImage;

void check_image_layout(const Image& image, std::string_view role) {
    if (image.values.empty() || image.values.size() != size_t{image.width} * image.height * image.channels) {
        fail("the {} is empty, or its values do not match its size", role);
    }
}

/// One channel is grey, and two are red and green.
ColorImage colors_of(const Image& image, std::string_view role) {
    check_image_layout(image, role);
    ColorImage colors{image.width, image.height};
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            const float* pixel = image.at(x, y);
            const glm::vec3 color = image.channels == 1
                                        ? glm::vec3(pixel[0])
                                        : glm::vec3(pixel[0], pixel[1], image.channels > 2 ? pixel[2] : 0);
            if (glm::any(glm::isnan(color)) || glm::any(glm::isinf(color)))
                fail("the {} holds NaN or infinity at pixel ({}, {})", role, x, y);
            colors.pixels.push_back(color);
        }
    }
    return colors;
}

glm::dvec3 block_sum(const ColorImage& image, uint32_t left, uint32_t top, uint32_t side) {
    glm::dvec3 sum(0);
    for (uint32_t y = top; y < std::min(top + side, image.height); ++y) {
        for (uint32_t x = left; x < std::min(left + side, image.width); ++x)
            sum += image.pixels[size_t{y} * image.width + x];
    }
    return sum;
}

double relative_to(double difference, double whole) {
    return difference == 0 ? 0 : std::abs(difference / whole);
}

double block_error(const ColorImage& image, const ColorImage& reference, uint32_t side) {
    glm::dvec3 difference(0);
    glm::dvec3 whole(0);
    for (uint32_t top = 0; top < image.height; top += side) {
        for (uint32_t left = 0; left < image.width; left += side) {
            const glm::dvec3 expected = block_sum(reference, left, top, side);
            difference += glm::abs(block_sum(image, left, top, side) - expected);
            whole += glm::abs(expected);
        }
    }
    return relative_to(difference.r + difference.g + difference.b, whole.r + whole.g + whole.b);
}

bool exceeds_white(const ColorImage& image) {
    return std::ranges::any_of(image.pixels, [](const glm::vec3& pixel) {
        return std::max({pixel.r, pixel.g, pixel.b}) > 1;
    });
}

}  // namespace

ImageDifference compare_images(const Image& image, const Image& reference, const CompareOptions& options) {
    if (image.width != reference.width || image.height != reference.height) {
        fail("the image is {}x{} but the reference is {}x{}; render them at the same size", image.width, image.height,
             reference.width, reference.height);
    }
    if (options.block_size == 0) fail("the block size is 0; expected 1 or more pixels");
    check_range("the number of pixels per degree", options.pixels_per_degree, 1, 500);
    const ColorImage a = colors_of(image, "image");
    const ColorImage b = colors_of(reference, "reference");
    const uint32_t whole = std::max(a.width, a.height);

    ImageDifference result{.error = block_error(a, b, std::min(options.block_size, whole)),
                           .pixel_error = block_error(a, b, 1)};
    const glm::dvec3 expected = block_sum(b, 0, 0, whole);
    const glm::dvec3 excess = block_sum(a, 0, 0, whole) - expected;
    for (int channel = 0; channel < 3; ++channel)
        result.bias = std::max(result.bias, relative_to(excess[channel], expected[channel]));

    const auto flip = exceeds_white(a) || exceeds_white(b) ? image::hdr_flip_errors : image::flip_errors;
    result.flip_map = {a.width, a.height, 1, flip(a, b, static_cast<float>(options.pixels_per_degree))};
    const std::vector<float>& errors = result.flip_map.values;
    result.flip = std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
    return result;
}

Bitmap make_heat_map(const Image& values) {
    check_image_layout(values, "image");
    const std::array<glm::vec3, 5> ramp{{{0, 0, 0}, {80, 20, 125}, {185, 55, 115}, {250, 140, 90}, {252, 250, 190}}};
    Bitmap picture{values.width, values.height};
    for (size_t i = 0; i < values.values.size(); i += values.channels) {
        const float place = std::max(0.0f, std::min(values.values[i], 1.0f)) * (ramp.size() - 1);
        const size_t stop = std::min(static_cast<size_t>(place), ramp.size() - 2);
        const glm::u8vec3 color = glm::round(glm::mix(ramp[stop], ramp[stop + 1], place - static_cast<float>(stop)));
        picture.rgba.insert(picture.rgba.end(), {color.r, color.g, color.b, UINT8_MAX});
    }
    return picture;
}

}  // namespace dewdrop
