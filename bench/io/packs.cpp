#include <chrono>
#include <ctime>

#include <malloc.h>

#include <dewdrop/simulation.hpp>

#include "benchmarks.hpp"
#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr int kPackRuns = 5;

struct Readiness {
    double load_ms = INFINITY;
    double total_ms = INFINITY;
    double cpu_ms = INFINITY;
    Bitmap picture;
};

/// Keeps the best times in `best`. The frame is tiny, so that its cost is that of getting the model onto the device.
void time_first_frame(Renderer& renderer, const std::filesystem::path& path, Readiness& best) {
    const RenderOptions tiny{.width = 64,
                             .height = 36,
                             .samples = 1,
                             .shadows = false,
                             .ambient_occlusion = false,
                             .global_illumination = false};
    // Nothing of the last run may stay, on the device or as pages that are already mapped.
    renderer.render(Simulation(Scene()).snapshot(), tiny);
    malloc_trim(0);

    const auto start = std::chrono::steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    const auto keep_least_ms = [&](double& least) {
        least = std::min(least,
                         std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    };
    const Scene scene = load_scene(path);
    keep_least_ms(best.load_ms);
    best.picture = renderer.render(Simulation(scene).snapshot(), tiny).picture;
    keep_least_ms(best.total_ms);
    best.cpu_ms = std::min(best.cpu_ms, 1e3 * (std::clock() - cpu_start) / CLOCKS_PER_SEC);
}

}  // namespace

void measure_pack(const std::filesystem::path& model, const std::filesystem::path& folder) {
    const std::filesystem::path pack = folder / model.filename().replace_extension(".dew");
    save_model(pack, load_model(model));
    Renderer renderer;
    Readiness original, packed;
    for (int run = 0; run < kPackRuns; ++run) {
        time_first_frame(renderer, model, original);
        time_first_frame(renderer, pack, packed);
    }
    if (packed.picture.rgba != original.picture.rgba) fail("{} looks different as a pack", model.string());

    fmt::print("\n{:<20}{:>8}{:>10}{:>16}{:>10}\n", "", "MB", "load ms", "first frame ms", "CPU ms");
    for (const auto& [path, times] : {std::tie(model, original), std::tie(pack, packed)}) {
        fmt::print("{:<20}{:>8.1f}{:>10.1f}{:>16.1f}{:>10.1f}\n", path.filename().string(), file_size(path) / 1e6,
                   times.load_ms, times.total_ms, times.cpu_ms);
    }
    fmt::print("{:<38}{:>15.1f}x{:>9.1f}x\n", "the pack is faster by", original.total_ms / packed.total_ms,
               original.cpu_ms / packed.cpu_ms);
}

}  // namespace dewdrop
