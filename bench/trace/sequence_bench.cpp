// Path tracing a scene that moves, frame after frame, on the GPU.
#include <fmt/core.h>

#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "benchmarks.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop::bench {

bool benchmark_sequence(const std::filesystem::path& scene) {
    constexpr int kWarmUp = 5, kFrames = 60;
    constexpr double kFramesPerSecond = 30;
    Simulation simulation(load_scene(scene));
    Tracer tracer({.device = "gpu"});
    const TraceOptions options{.samples = 16};
    Frame frame;
    double by_the_clock = 0, tracing = 0, building = 0;
    for (int number = 0; number < kWarmUp + kFrames; ++number) {
        const trace::Stopwatch clock;
        frame = tracer.render(simulation.snapshot(number / kFramesPerSecond), options);
        if (number < kWarmUp) continue;
        by_the_clock += clock.milliseconds() / kFrames;
        tracing += frame.stats.frame_ms / kFrames;
        building += frame.stats.passes.front().milliseconds / kFrames;
    }
    const Snapshot last = simulation.snapshot((kWarmUp + kFrames - 1) / kFramesPerSecond);
    const bool is_right = Tracer({.device = "gpu"}).render(last, options).radiance.values == frame.radiance.values;
    fmt::print(
        "{} on {}, {}x{}, {} samples a pixel, simulated and read back\n"
        "  {:.1f} ms a frame by the clock: {:.1f} tracing and {:.1f} outside that, of which {:.1f} on trees; {}\n",
        scene.filename().string(), frame.stats.device, options.width, options.height, options.samples, by_the_clock,
        tracing, by_the_clock - tracing, building,
        is_right ? "the last image equals one traced from nothing" : "THE IMAGES DIFFER");
    return is_right;
}

}  // namespace dewdrop::bench
