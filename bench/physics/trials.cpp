#include "trials.hpp"

#include <chrono>
#include <filesystem>

#include <fmt/core.h>

#include <dewdrop/model.hpp>

#include "bins.hpp"
#include "bullet.hpp"
#include "drops.hpp"

namespace {

using namespace dewdrop::physics;          // NOLINT(google-build-using-namespace)
using namespace dewdrop::physics::scenes;  // NOLINT(google-build-using-namespace)

/// A hull for each mesh. The scans' nodes do not move theirs.
Shape load_parts(const std::filesystem::path& file) {
    std::vector<CompoundPart> parts;
    for (const dewdrop::Node& node : dewdrop::load_model(file).nodes) {
        for (const dewdrop::Part& part : node.parts) parts.push_back({Shape::convex_hull(part.mesh->positions)});
    }
    return Shape::compound(parts);
}

struct BinTally {
    std::chrono::duration<double, std::milli> time{0};
    BinResult worst;
    std::vector<double> overlaps;

    template <typename Step, typename Place>
    void run(const BodyList& bodies, int steps, const Step& step, const Place& placement_of) {
        const auto start = std::chrono::steady_clock::now();
        for (int done = 0; done < steps; ++done) step();
        time += std::chrono::steady_clock::now() - start;
        std::vector<Placement> placements(bodies.size());
        for (size_t index = 0; index < bodies.size(); ++index) placements[index] = placement_of(index);
        const BinResult result = inspect_bin(bodies, placements);
        worst = {worst.lost + result.lost, std::max(worst.deepest_overlap, result.deepest_overlap)};
        overlaps.push_back(result.deepest_overlap);
    }

    void print(std::string_view name, int steps) {
        std::ranges::sort(overlaps);
        fmt::print("    {}: {:.2f} ms a step; {} lost; deepest overlap {:.2f} mm, and {:.2f} mm in the median bin\n",
                   name, time.count() / steps / static_cast<double>(overlaps.size()), worst.lost,
                   1e3 * worst.deepest_overlap, 1e3 * overlaps[overlaps.size() / 2]);
    }
};

}  // namespace

bool run_drops(uint32_t count) {
    const DropRange range;
    Drop worst;
    uint32_t faults = 0, through = 0, awake = 0;
    for (uint32_t seed = 0; seed < count; ++seed) {
        const Drop drop = range.run(seed);
        through += drop.passed_through;
        awake += !drop.fell_asleep;
        worst.resting_depth = std::max(worst.resting_depth, drop.resting_depth);
        worst.energy_gain = std::max(worst.energy_gain, drop.energy_gain);
        if (drop.fault().empty()) continue;
        ++faults;
        fmt::print("    WRONG: {}: {}\n", drop.description, drop.fault());
    }
    fmt::print(
        "{} drops, {} with a fault: {} passed through, {} never slept; deepest rest {:.2f} mm, largest gain of "
        "energy {:.2f} mm\n",
        count, faults, through, awake, 1e3 * worst.resting_depth, 1e3 * worst.energy_gain);
    return faults == 0;
}

bool run_bins(uint32_t count, bool with_bullet) {
    constexpr int kSteps = 240;
    constexpr float kBulletMargin = 1e-3f;  // Metres.
    const char* variable = std::getenv("DEWDROP_SHARED");
    const auto scans = std::filesystem::path(variable ? variable : DEWDROP_SOURCE_DIR "/../shared") / "data/scans";
    if (!exists(scans)) {
        fmt::print("bins of scans: skipped, since there is no {}\n", scans.string());
        return true;
    }
    std::vector<Shape> shapes{load_parts(scans / "gelatin.ply")};
    for (const char* name : {"scissors", "magnifier", "wagon"})
        shapes.push_back(load_parts(scans / name / "coacd_merged.obj"));

    BinTally ours, theirs;
    for (uint32_t seed = 0; seed < count; ++seed) {
        const BodyList bodies = random_bin(shapes, seed);
        World world({.sleep = false, .threads = 1});
        const std::vector<BodyId> ids = add_all(world, bodies);
        ours.run(
            bodies, kSteps, [&] { world.step(); }, [&](size_t index) { return world.state(ids[index]).placement; });
        if (!with_bullet) continue;
        BulletWorld bullet(bodies, kBulletMargin);
        theirs.run(
            bodies, kSteps, [&] { bullet.step(); }, [&](size_t index) { return bullet.placement(index); });
    }
    fmt::print("{} bins of ten scans{}\n", count, with_bullet ? fmt::format(": {:.2f}x", theirs.time / ours.time) : "");
    ours.print(ours.worst.lost == 0 ? "ok" : "WRONG", kSteps);
    if (with_bullet) theirs.print("Bullet", kSteps);
    return ours.worst.lost == 0;
}
