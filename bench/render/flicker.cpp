#include "flicker.hpp"

#include <fmt/core.h>

namespace dewdrop::bench {
namespace {

constexpr int kFrames = 4;
constexpr double kMetresPerFrame = 0.005;
constexpr double kDegreesPerFrame = 0.03;
constexpr uint32_t kConvergedSamples = 64;
constexpr double kMostFlicker = 0.01;

float brightness_at(const Bitmap& picture, const glm::ivec2& pixel) {
    const uint8_t* texel = &picture.rgba[4 * (size_t{picture.width} * pixel.y + pixel.x)];
    return float(texel[0] + texel[1] + texel[2]);
}

/// As a share of the picture's brightness.
double change_between(const Bitmap& before, const Frame& now) {
    const Image& motion = now.passes.at(Pass::motion);
    const glm::ivec2 size(before.width, before.height);
    double change = 0, brightness = 0;
    for (int index = 0; index < size.x * size.y; ++index) {
        const glm::ivec2 pixel(index % size.x, index / size.x);
        const glm::vec2 place = glm::vec2(pixel) - glm::vec2(motion.values[2 * index], motion.values[2 * index + 1]);
        const glm::ivec2 corner = glm::floor(place);
        if (corner != glm::clamp(corner, glm::ivec2(0), size - 2)) continue;
        const auto row = [&](int down) {
            return glm::mix(brightness_at(before, corner + glm::ivec2(0, down)),
                            brightness_at(before, corner + glm::ivec2(1, down)), glm::fract(place.x));
        };
        change += std::abs(brightness_at(now.picture, pixel) - glm::mix(row(0), row(1), glm::fract(place.y)));
        brightness += brightness_at(now.picture, pixel);
    }
    return change / brightness;
}

double mean_change(Renderer& renderer, const Shot& shot, uint32_t samples) {
    RenderOptions options = shot.options;
    options.samples = samples;
    options.read_picture = true;
    options.passes = {Pass::motion};
    Snapshot snapshot = shot.at(0);
    Frame before = renderer.render(snapshot, options);
    double sum = 0;
    for (int frame = 0; frame < kFrames; ++frame) {
        Camera& camera = snapshot.camera;
        camera.position += camera.rotation * glm::dvec3(0.8, 0, -0.6) * kMetresPerFrame;
        camera.rotation = glm::angleAxis(glm::radians(kDegreesPerFrame), glm::dvec3(0, 1, 0)) * camera.rotation;
        Frame now = renderer.render(snapshot, options);
        sum += change_between(before.picture, now);
        before = std::move(now);
    }
    return sum / kFrames;
}

}  // namespace

bool measure_flicker(const Shot& shot) {
    Renderer renderer;
    const double converged = mean_change(renderer, shot, kConvergedSamples);
    const double with_one = mean_change(renderer, shot, 1) - converged;
    const double by_default = mean_change(renderer, shot, RenderOptions().samples) - converged;
    fmt::print("  flicker beyond the converged sequence's {:.2f}%: {:.2f}% with one sample, {:.2f}% by default\n",
               100 * converged, 100 * with_one, 100 * by_default);
    return std::max(with_one, by_default) <= kMostFlicker;
}

}  // namespace dewdrop::bench
