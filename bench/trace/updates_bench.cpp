// Scenes that move: what a frame costs by the clock when trees are kept, and when they are built anew.
#include <algorithm>

#include <fmt/core.h>

#include <dewdrop/projector.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "benchmarks.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop::bench {
namespace {

constexpr int kTimedFrames = 9;
constexpr double kFrameRate = 30;

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

struct FrameTimes {
    std::vector<double> by_clock;
    std::vector<double> tracing;

    /// `earlier_ms` went into the simulation.
    Image trace(Tracer& tracer, const Snapshot& snapshot, double earlier_ms) {
        const trace::Stopwatch clock;
        Frame frame = tracer.render(snapshot, {.width = 640, .height = 360, .samples = 1});
        by_clock.push_back(earlier_ms + clock.milliseconds());
        tracing.push_back(frame.stats.frame_ms);
        return std::move(frame.radiance);
    }
};

bool race_kept_trees(const std::filesystem::path& file) {
    constexpr double kStart = 1;
    Simulation simulation(load_scene(file));
    Tracer tracer({.device = "cpu"});
    tracer.render(simulation.snapshot(kStart), {.width = 1, .height = 1, .samples = 1});
    FrameTimes kept, fresh;
    bool right = true;
    for (int frame = 1; frame <= kTimedFrames; ++frame) {
        const trace::Stopwatch clock;
        const Snapshot snapshot = simulation.snapshot(kStart + frame / kFrameRate);
        const double simulating = clock.milliseconds();
        const Image image = kept.trace(tracer, snapshot, simulating);
        if (frame % 3 != 0) continue;
        Tracer other({.device = "cpu"});
        right &= fresh.trace(other, snapshot, simulating).values == image.values;
    }
    fmt::print("  {:14} {:8.0f} {:9.0f} {:12.0f} {:9.0f}\n", file.filename().string(), median_of(kept.by_clock),
               median_of(kept.tracing), median_of(fresh.by_clock), median_of(fresh.tracing));
    return right;
}

}  // namespace

bool benchmark_updates(const std::filesystem::path& examples) {
    fmt::print("sequences on the CPU, 640x360, one sample: median ms a frame, simulation included\n");
    fmt::print("                 kept: clock   tracing  anew: clock   tracing\n");
    bool right = true;
    for (const char* name : {"crowd.toml", "clips.toml", "dominoes.toml", "drape.toml"})
        right &= race_kept_trees(examples / name);
    return right;
}

bool benchmark_ray_caster(const std::filesystem::path& model) {
    constexpr size_t kMovers = 1000;
    const Snapshot snapshot = load_view(model);
    const auto with_movers = [&, box = std::make_shared<const Mesh>(make_mesh({}))](int frame) {
        Drawable movers{box, snapshot.drawables->front()->material};
        for (size_t i = 0; i < kMovers; ++i) {
            const glm::dvec3 offset(i % 40, std::sin(double(i + frame)), i / 40);
            movers.transforms.emplace_back(
                Transform{.position = snapshot.camera.position + 1.0 + offset, .scale = glm::dvec3(0.3)}.matrix());
        }
        DrawableList list = *snapshot.drawables;
        list.push_back(std::make_shared<const Drawable>(std::move(movers)));
        return list;
    };
    const Projector projector(snapshot.camera, {640, 360});
    std::vector<Ray> rays(size_t{640} * 360);
    for (int pixel = 0; pixel < 640 * 360; ++pixel) rays[pixel] = projector.ray({pixel % 640, pixel / 640});

    const trace::Stopwatch building;
    RayCaster caster(with_movers(0));
    const double build_ms = building.milliseconds();
    std::vector<double> updates, arrays, loops;
    bool right = true;
    for (int frame = 1; frame <= kTimedFrames; ++frame) {
        const trace::Stopwatch updating;
        caster.update(with_movers(frame));
        updates.push_back(updating.milliseconds());
        const trace::Stopwatch casting;
        const std::vector<std::optional<RayHit>> hits = caster.closest_hits(rays);
        arrays.push_back(casting.milliseconds());
        const trace::Stopwatch looping;
        for (size_t i = 0; i < rays.size(); ++i)
            right &= caster.closest_hit(rays[i]).has_value() == hits[i].has_value();
        loops.push_back(looping.milliseconds());
    }
    fmt::print("RayCaster on {} with {} moving boxes, by the clock: built in {:.0f} ms, updated in {:.1f} ms\n",
               model.filename().string(), kMovers, build_ms, median_of(updates));
    fmt::print("  {} camera rays: {:.0f} ms as an array, {:.0f} ms one by one\n", rays.size(), median_of(arrays),
               median_of(loops));
    return right;
}

}  // namespace dewdrop::bench
