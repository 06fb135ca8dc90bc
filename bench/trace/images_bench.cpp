// Whole images: on the GPU, against the reference renders, and photons against paths.
#include <fmt/core.h>

#include <dewdrop/compare.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "benchmarks.hpp"
#include "stage.hpp"
#include "trace/bake.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop::bench {

bool benchmark_gpu(const std::filesystem::path& model) {
    const Snapshot snapshot = load_view(model);
    Tracer tracer({.device = "gpu"});
    TraceOptions options{.width = 1920, .height = 1080, .samples = 32};
    tracer.render(snapshot, options);
    options.samples = 64;
    const trace::Stopwatch clock;
    FrameStats stats = tracer.render(snapshot, options).stats;
    const double clock_ms = clock.milliseconds();

    const auto rate = [&](const char* count, double milliseconds) { return stats.counts[count] / milliseconds / 1e3; };
    fmt::print(
        "{} on {}, 1920x1080, {} samples a pixel: {:.0f} ms by the clock with read-back, {:.0f} ms of it tracing\n",
        model.filename().string(), stats.device, options.samples, clock_ms, stats.frame_ms);
    for (const PassTime& pass : stats.passes) {
        fmt::print("  {:15} {:7.1f} ms", pass.name, pass.milliseconds);
        if (pass.name == "bounce rays")
            fmt::print("  {:.0f} M diffuse rays a second", rate("bounce_rays", pass.milliseconds));
        fmt::print("\n");
    }
    fmt::print("  over the whole frame: {:.0f} M diffuse rays and {:.0f} M rays of all kinds a second\n",
               rate("bounce_rays", stats.frame_ms), rate("rays", stats.frame_ms));

    options = {.width = 160, .height = 90, .samples = 64};
    const double error = compare_images(tracer.render(snapshot, options).radiance,
                                        Tracer({.device = "cpu"}).render(snapshot, options).radiance)
                             .error;
    fmt::print("  differs from the CPU's image by {:.3f}%\n", 100 * error);
    return error < 0.005;
}

bool benchmark_references(const std::filesystem::path& folder) {
    fmt::print("reference scenes on the CPU, 128x128, 256 samples\n");
    bool right = true;
    for (const std::string name : {"cornell", "caustic", "point_room", "sun_yard", "spot_steps"}) {
        const Snapshot snapshot = Simulation(load_scene(folder / (name + ".gltf"))).snapshot(0, 1);
        const trace::Stopwatch clock;
        Frame frame = Tracer({.device = "cpu"}).render(snapshot, {.width = 128, .height = 128, .samples = 256});
        const double seconds = clock.seconds();
        const double error = compare_images(frame.radiance, load_image(folder / (name + ".exr"))).error;
        fmt::print("  {:11} {:5.2f} s by the clock, {:6.2f} M samples a second while tracing, error {:.2f}%\n", name,
                   seconds, frame.stats.counts["samples_per_second"] / 1e6, 100 * error);
        right &= error < 0.03;
    }
    return right;
}

bool benchmark_caustic() {
    const test::Stage snapshot = test::caustic_stage();
    Tracer tracer({.device = "cpu"});
    const auto render = [&](TraceMethod method, double seconds, uint32_t seed) {
        return tracer
            .render(
                snapshot,
                {.width = 64, .height = 64, .method = method, .samples = 1 << 24, .seed = seed, .time_limit = seconds})
            .radiance;
    };
    // The path tracer is the judge, since it has no bias. What noise it has left counts against both alike.
    const Image truth = render(TraceMethod::path, 10, 1);
    const auto error = [&](TraceMethod method) {
        return compare_images(render(method, 0.3, 2), truth, {.block_size = 4}).error;
    };
    const double paths = error(TraceMethod::path);
    const double photons = error(TraceMethod::photon);
    fmt::print("a caustic from a small lamp, in equal time: error {:.1f}% by paths, {:.1f}% by photons\n", 100 * paths,
               100 * photons);
    return photons < paths;
}

bool benchmark_baking(const std::filesystem::path& model) {
    const Snapshot snapshot = load_view(model);
    const trace::Stopwatch timer;
    const std::vector<std::vector<float>> access = trace::bake_drawables(*snapshot.drawables);
    const double seconds = timer.seconds();
    double sum = 0;
    double count = 0;
    for (const std::vector<float>& values : access) {
        for (const float value : values) sum += value;
        count += static_cast<double>(values.size());
    }
    fmt::print("{}: access at {} vertices in {:.2f} s, with a mean of {:.3f}\n", model.filename().string(), count,
               seconds, sum / count);
    return sum > 0 && sum < count;
}

}  // namespace dewdrop::bench
