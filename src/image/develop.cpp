#include "image/develop.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include "core/color.hpp"
#include "image/grade.hpp"

namespace dewdrop::image {
namespace {

constexpr float kBrightestExposed = 1e18f;

/// From 0 to `most`, and 0 for NaN, which an image from a file may hold.
float limited(float value, float most) {
    return value > 0 ? std::min(value, most) : 0;
}

float metered_gain(const Image& radiance) {
    double sum_of_stops = 0;
    size_t count = 0;
    for (size_t start = 0; start < radiance.values.size(); start += radiance.channels) {
        const float brightness = luminance(glm::make_vec3(&radiance.values[start]));
        if (!std::isfinite(brightness) || brightness <= kDarkestMetered) continue;
        sum_of_stops += std::log2(brightness);
        ++count;
    }
    return count == 0 ? 1 : kMidGrey / std::exp2(sum_of_stops / count);
}

/// Calls `keep(index, color)` for each pixel, on any thread, with linear colour that is not multiplied by alpha.
template <typename Keep>
void for_each_developed(const Image& radiance, const DisplayOptions& options, const Keep& keep) {
    check(options);
    const float gain = std::exp2(options.exposure) * (options.auto_exposure ? metered_gain(radiance) : 1);
    const Grade grade = grade_of(options);
    tbb::parallel_for(0u, radiance.height, [&](uint32_t y) {
        for (uint32_t x = 0; x < radiance.width; ++x) {
            const float* pixel = radiance.at(x, y);
            const float alpha = radiance.channels == 4 ? limited(pixel[3], 1) : 1;
            vec3 exposed = glm::make_vec3(pixel) * (alpha > 0 ? gain / alpha : 0);
            for (int channel = 0; channel < 3; ++channel)
                exposed[channel] = limited(exposed[channel], kBrightestExposed);
            keep(size_t{y} * radiance.width + x, vec4(graded(grade, exposed), alpha));
        }
    });
}

}  // namespace

Bitmap develop(const Image& radiance, const DisplayOptions& options) {
    Bitmap picture{radiance.width, radiance.height, std::vector<uint8_t>(size_t{4} * radiance.width * radiance.height)};
    for_each_developed(radiance, options, [&](size_t index, const vec4& color) {
        uint8_t* bytes = &picture.rgba[4 * index];
        for (int channel = 0; channel < 3; ++channel)
            bytes[channel] = std::lround(255 * linear_to_srgb(color[channel]));
        bytes[3] = std::lround(255 * color.a);
    });
    return picture;
}

void develop(Frame& frame, const DisplayOptions& options) {
    const Image& radiance = frame.radiance;
    frame.picture = develop(radiance, options);
    if (!options.precise) return;
    frame.precise_picture = {radiance.width, radiance.height, 4, std::vector<float>(frame.picture.rgba.size())};
    for_each_developed(radiance, options, [&](size_t index, const vec4& color) {
        std::copy_n(glm::value_ptr(color), 4, &frame.precise_picture.values[4 * index]);
    });
}

}  // namespace dewdrop::image
