#include "shading/develop.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include "core/color.hpp"
#include "shading/tone_map.h"

namespace dewdrop::shading {
namespace {

float metered_gain(const Image& radiance) {
    double sum_of_stops = 0;
    size_t count = 0;
    for (size_t start = 0; start < radiance.values.size(); start += radiance.channels) {
        const float brightness = luminance(glm::make_vec3(&radiance.values[start]));
        if (brightness <= kDarkestMetered) continue;
        sum_of_stops += std::log2(brightness);
        ++count;
    }
    return count == 0 ? 1 : kMidGrey / std::exp2(sum_of_stops / count);
}

}  // namespace

Bitmap develop(const Image& radiance, const DisplayOptions& options) {
    const float gain = std::exp2(options.exposure) * (options.auto_exposure ? metered_gain(radiance) : 1);
    Bitmap picture{radiance.width, radiance.height, std::vector<uint8_t>(size_t{4} * radiance.width * radiance.height)};
    tbb::parallel_for(0u, radiance.height, [&](uint32_t y) {
        for (uint32_t x = 0; x < radiance.width; ++x) {
            const float* pixel = radiance.at(x, y);
            const float alpha = radiance.channels == 4 ? glm::clamp(pixel[3], 0.0f, 1.0f) : 1;
            const vec3 color = tone_map(max(glm::make_vec3(pixel), 0.0f) * (alpha > 0 ? gain / alpha : 0));
            uint8_t* bytes = &picture.rgba[4 * (size_t{y} * radiance.width + x)];
            for (int channel = 0; channel < 3; ++channel)
                bytes[channel] = std::lround(255 * linear_to_srgb(color[channel]));
            bytes[3] = std::lround(255 * alpha);
        }
    });
    return picture;
}

}  // namespace dewdrop::shading
