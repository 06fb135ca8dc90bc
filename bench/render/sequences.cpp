#include "sequences.hpp"

#include <chrono>
#include <deque>

#include <fmt/core.h>
#include <sys/resource.h>

namespace dewdrop::bench {
namespace {

struct Sequence {
    double milliseconds = 0;  ///< For each frame.
    Frame last;
};

/// Up to `under_way` frames are left unread.
Sequence draw_sequence(Renderer& renderer, const std::vector<Snapshot>& snapshots, const RenderOptions& options,
                       size_t under_way) {
    Sequence sequence;
    std::deque<std::future<Frame>> frames;
    const auto start = std::chrono::steady_clock::now();
    for (const Snapshot& snapshot : snapshots) {
        frames.push_back(renderer.render_async(snapshot, options));
        for (; frames.size() > (&snapshot == &snapshots.back() ? 0 : under_way); frames.pop_front())
            sequence.last = frames.front().get();
    }
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    sequence.milliseconds = elapsed.count() / double(snapshots.size());
    return sequence;
}

double peak_host_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return double(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

bool measure_read_back(const Shot& shot) {
    std::vector<Snapshot> snapshots(120);
    for (size_t frame = 0; frame < snapshots.size(); ++frame) snapshots[frame] = shot.at(double(frame) / 60);
    Renderer renderer;
    RenderOptions options = shot.options;
    options.passes = {Pass::depth};
    options.read_picture = true;
    draw_sequence(renderer, snapshots, options, 2);
    const Sequence waiting = draw_sequence(renderer, snapshots, options, 0);
    const Sequence overlapped = draw_sequence(renderer, snapshots, options, 2);
    const bool same = waiting.last.picture.rgba == overlapped.last.picture.rgba;
    fmt::print(
        "  picture and depth by the clock: {:.2f} ms waiting, {:.2f} ms overlapped, {:.2f} ms of it on the device; "
        "{}\n",
        waiting.milliseconds, overlapped.milliseconds, overlapped.last.stats.frame_ms,
        same ? "the pictures are equal" : "THE PICTURES DIFFER");
    return same;
}

bool measure_endurance(const Shot& shot) {
    constexpr int count = 10'000;
    constexpr double most_growth = 1.02;
    Renderer renderer;
    glm::dvec2 early(0), late(0);
    for (int frame = 0; frame < count; ++frame) {
        renderer.render(shot.at(frame / 600.0), shot.options);
        (frame < count / 10 ? early : late) = {peak_host_megabytes(), double(renderer.memory_in_use()) / 1e6};
    }
    fmt::print("  after {} and {} frames: host peak {:.1f} and {:.1f} MB, device {:.1f} and {:.1f} MB\n", count / 10,
               count, early.x, late.x, early.y, late.y);
    return glm::all(glm::lessThan(late, early * most_growth));
}

}  // namespace dewdrop::bench
