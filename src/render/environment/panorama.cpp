#include "render/environment/panorama.hpp"

#include <algorithm>

#include <glm/gtc/constants.hpp>
#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/lighting/equirect.hpp"

namespace dewdrop::render {
namespace {

constexpr float kBrightestTexel = 1e12f;

struct Overlap {
    int index;  ///< May lie one past either end.
    float share;
};

/// The source texels under each target texel. When enlarging, a box one source texel wide interpolates linearly.
std::vector<std::vector<Overlap>> overlaps(uint32_t source_count, uint32_t target_count) {
    const double ratio = double(source_count) / target_count;
    const double width = std::max(ratio, 1.0);
    std::vector<std::vector<Overlap>> result(target_count);
    for (uint32_t target = 0; target < target_count; ++target) {
        const double start = (target + 0.5) * ratio - width / 2;
        for (auto index = int(std::floor(start)); index < start + width; ++index) {
            result[target].push_back(
                {index, float((std::min(start + width, index + 1.0) - std::max<double>(start, index)) / width)});
        }
    }
    return result;
}

glm::vec4 clean_texel(const Image& image, uint32_t x, uint32_t y) {
    const float* values = image.at(x, y);
    glm::vec4 texel(0);
    for (int channel = 0; channel < 3; ++channel) {
        const float value = values[image.channels >= 3 ? channel : 0];
        texel[channel] = value > 0 ? std::min(value, kBrightestTexel) : 0;
    }
    return texel;
}

}  // namespace

glm::vec3 Panorama::direction(uint32_t x, uint32_t y) const {
    return equirect_direction((glm::vec2(x, y) + 0.5f) / glm::vec2(width, height()));
}

float Panorama::solid_angle(uint32_t y) const {
    const float step = glm::pi<float>() / height();
    return step * 2 * std::sin(step / 2) * std::sin(step * (y + 0.5f));
}

Panorama Panorama::halved() const {
    Panorama half(width / 2);
    tbb::parallel_for(0u, half.height(), [&](uint32_t y) {
        const float lower_share = solid_angle(2 * y + 1) / (solid_angle(2 * y) + solid_angle(2 * y + 1));
        for (uint32_t x = 0; x < half.width; ++x) {
            half.at(x, y) = glm::mix(at(2 * x, 2 * y) + at(2 * x + 1, 2 * y),
                                     at(2 * x, 2 * y + 1) + at(2 * x + 1, 2 * y + 1), lower_share) /
                            2.0f;
        }
    });
    return half;
}

Panorama resample(const Image& image, uint32_t width) {
    if (image.values.empty() || image.values.size() != size_t{image.width} * image.height * image.channels) {
        fail("the environment's image has {} values, which does not match its size of {}x{} with {} channels",
             image.values.size(), image.width, image.height, image.channels);
    }
    Panorama panorama(width);
    const auto columns = overlaps(image.width, width);
    const auto rows = overlaps(image.height, panorama.height());
    tbb::parallel_for(0u, panorama.height(), [&](uint32_t y) {
        std::vector<glm::vec4> wrapped(image.width + 2);  // A source row, with one more texel at each end.
        for (const Overlap& row : rows[y]) {
            const uint32_t source_y = std::clamp<int>(row.index, 0, image.height - 1);
            for (uint32_t x = 0; x < wrapped.size(); ++x)
                wrapped[x] = clean_texel(image, (x + image.width - 1) % image.width, source_y) * row.share;
            for (uint32_t x = 0; x < width; ++x) {
                for (const Overlap& column : columns[x]) panorama.at(x, y) += wrapped[column.index + 1] * column.share;
            }
        }
    });
    return panorama;
}

std::vector<Panorama> mip_chain(Panorama first, uint32_t last_width) {
    std::vector<Panorama> chain;
    chain.push_back(std::move(first));
    while (chain.back().width > last_width) chain.push_back(chain.back().halved());
    return chain;
}

}  // namespace dewdrop::render
