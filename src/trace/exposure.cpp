#include "trace/exposure.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "trace/stopwatch.hpp"
#include "trace/transport/sampling.h"

namespace dewdrop::trace {
namespace {

/// How far an image has got: every pixel has `sample` samples, and those before `pixel` have one more.
struct Frontier {
    uint32_t pixel = 0;
    uint32_t sample = 0;
};

Slice next_slice(const Frontier& done, uint32_t pixels, uint32_t samples_left, uint64_t paths) {
    if (done.pixel > 0 || paths < pixels) {
        return {done.pixel, static_cast<uint32_t>(std::min<uint64_t>(paths, pixels - done.pixel)), done.sample, 1};
    }
    return {0, pixels, done.sample, static_cast<uint32_t>(std::min<uint64_t>(paths / pixels, samples_left))};
}

TraceProgress progress_at(double samples, double seconds, const ExposureLimits& limits) {
    const double fraction =
        std::min(std::max(samples / limits.samples, limits.seconds > 0 ? seconds / limits.seconds : 0), 1.0);
    return {fraction, samples, seconds * (1 - fraction) / fraction};
}

Image average_image(const std::vector<vec4>& sums, const PathSettings& settings, const Frontier& done) {
    Image image{settings.width, settings.height, 4, std::vector<float>(4 * sums.size())};
    tbb::parallel_for(0U, static_cast<uint32_t>(sums.size()), [&](uint32_t index) {
        const uvec2 pixel = pixel_at(settings, index);
        const uint32_t samples = std::max(done.sample + (index < done.pixel ? 1 : 0), 1U);
        for (int channel = 0; channel < 4; ++channel) {
            image.at(pixel.x, pixel.y)[channel] = sums[index][channel] / static_cast<float>(samples);
        }
    });
    return image;
}

}  // namespace

Exposure expose(Integrator& integrator, const PathSettings& settings, const ExposureLimits& limits) {
    const Stopwatch whole;
    integrator.start(settings);
    const SliceLimits sizes = integrator.limits();
    const uint32_t pixels = settings.width * settings.height;
    uint64_t paths = sizes.first_paths;
    Frontier done;
    double samples = 0;
    while (done.sample < limits.samples) {
        const uint32_t samples_left = std::min(limits.samples - done.sample, integrator.prepare(done.sample));
        const Slice slice = next_slice(done, pixels, samples_left, paths);
        const Stopwatch timer;
        integrator.trace(slice);
        // Growth is capped, since a slice of empty sky says little about the next.
        constexpr double kMostGrowth = 4;
        const double fitting = static_cast<double>(slice.paths()) * sizes.seconds / timer.seconds();
        if (2 * slice.paths() >= paths || fitting > static_cast<double>(paths)) {
            paths = static_cast<uint64_t>(std::min(fitting, kMostGrowth * static_cast<double>(paths)));
            paths = std::clamp(paths, sizes.first_paths, sizes.most_paths);
        }

        done.pixel += slice.pixel_count;
        if (done.pixel == pixels) done = {0, done.sample + slice.sample_count};
        samples = done.sample + static_cast<double>(done.pixel) / pixels;
        const TraceProgress progress = progress_at(samples, whole.seconds(), limits);
        if (limits.on_progress && !limits.on_progress(progress)) break;
        if (progress.fraction >= 1 && done.sample > 0) break;
    }
    const double seconds = whole.seconds();
    return {average_image(integrator.sums(), settings, done), samples, seconds};
}

PathSettings make_settings(const Snapshot& snapshot, const TraceOptions& options, const glm::dvec3& origin) {
    const Camera& camera = snapshot.camera;
    const Environment& environment = snapshot.environment;
    const glm::dmat3 axes = glm::mat3_cast(glm::normalize(camera.rotation));
    const bool is_parallel = camera.ortho_height > 0;
    const double half_height = is_parallel ? camera.ortho_height / 2 : std::tan(glm::radians(camera.fov) / 2);
    return {.eye = camera.position - origin,
            .is_parallel = is_parallel,
            .forward = -axes[2],
            .near = static_cast<float>(std::max(camera.near, 0.0)),
            .right = axes[0] * (half_height * options.width / options.height),
            .width = options.width,
            .up = axes[1] * half_height,
            .height = options.height,
            .backdrop = environment.transparent ? vec3(0) : environment.backdrop.value_or(vec3(0)),
            .has_backdrop = environment.transparent || environment.backdrop.has_value(),
            .backdrop_alpha = environment.transparent ? 0.0f : 1.0f,
            .bounces = options.bounces,
            .seed = static_cast<uint32_t>(options.seed) ^ hash_bits(options.seed >> 32),
            .result = kOutputRadiance};
}

}  // namespace dewdrop::trace
