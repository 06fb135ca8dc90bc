#include "trace/sample_scheduler.hpp"

#include <algorithm>
#include <future>

#include "shading/camera_model.hpp"
#include "trace/stopwatch.hpp"
#include "trace/transport/sampling.h"

namespace dewdrop::trace {
namespace {

Slice next_slice(const Frontier& done, uint32_t pixels, uint32_t samples_left, uint64_t paths) {
    if (done.pixel > 0 || paths < pixels) {
        return {done.pixel, static_cast<uint32_t>(std::min<uint64_t>(paths, pixels - done.pixel)), done.sample, 1};
    }
    return {0, pixels, done.sample, static_cast<uint32_t>(std::min<uint64_t>(paths / pixels, samples_left))};
}

}  // namespace

TraceProgress progress_at(double samples, double seconds, const SampleLimits& limits) {
    const double fraction =
        std::min(std::max(samples / limits.samples, limits.seconds > 0 ? seconds / limits.seconds : 0), 1.0);
    return {fraction, samples, seconds * (1 - fraction) / fraction};
}

SampledImage take_samples(Integrator& integrator, const PathSettings& settings, const SampleLimits& limits) {
    const Stopwatch whole;
    integrator.start(settings, limits.pixels);
    const SliceLimits sizes = integrator.limits();
    const uvec2 size = limits.pixels.empty() ? uvec2(settings.width, settings.height) : uvec2(limits.pixels.size(), 1);
    const uint32_t pixels = size.x * size.y;
    // Fresh memory is slow to touch, so another thread does that meanwhile.
    std::future<Image> blank = std::async(std::launch::async, [&] {
        return Image{size.x, size.y, 4, std::vector<float>(size_t{4} * pixels)};
    });
    uint64_t paths = sizes.first_paths;
    Frontier done;
    double samples = 0;
    while (done.sample < limits.samples) {
        const uint32_t samples_left =
            std::min(limits.samples - done.sample, integrator.prepare(limits.first_sample + done.sample));
        Slice slice = next_slice(done, pixels, samples_left, paths);
        slice.first_sample += limits.first_sample;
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
    Image image = blank.get();
    integrator.resolve(done, image);
    return {std::move(image), samples, seconds, done};
}

PathSettings make_settings(const Snapshot& snapshot, const TraceOptions& options, const glm::dvec3& origin) {
    const Environment& environment = snapshot.environment;
    return {.camera = shading::relative_to(shading::model_of(snapshot.camera, {options.width, options.height}), origin),
            .width = options.width,
            .height = options.height,
            .backdrop = environment.transparent ? vec3(0) : environment.backdrop.value_or(vec3(0)),
            .has_backdrop = environment.transparent || environment.backdrop.has_value(),
            .backdrop_alpha = environment.transparent ? 0.0f : 1.0f,
            .sun = shading::visible_sun(environment),
            .bounces = options.bounces,
            .seed = static_cast<uint32_t>(options.seed) ^ hash_bits(options.seed >> 32),
            .result = kOutputRadiance,
            .layer = kWholeScene,
            .aperture_radius = float(shading::aperture_radius(snapshot.camera, {options.width, options.height})),
            .focus_distance = float(snapshot.camera.focus_distance),
            .haze_per_metre = environment.haze > 0 ? 1 / environment.haze : 0,
            .most_indirect = options.clamp};
}

}  // namespace dewdrop::trace
