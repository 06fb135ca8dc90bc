#include "sequences.hpp"

#include <chrono>
#include <deque>

#include <fmt/core.h>
#include <sys/resource.h>

namespace dewdrop::bench {
namespace {

double milliseconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double peak_host_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return double(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

double Sequence::device_milliseconds() const {
    double sum = 0;
    for (const FrameStats& frame : stats) sum += frame.frame_ms;
    return sum / double(stats.size());
}

Sequence draw_sequence(Renderer& renderer, const std::function<Snapshot(int frame)>& snapshot_of, int count,
                       const RenderOptions& options, size_t under_way) {
    Sequence sequence;
    const auto take = [&](Frame frame) {
        sequence.last = std::move(frame);
        sequence.stats.push_back(sequence.last.stats);
    };
    const auto timed_snapshot = [&](int frame) {
        const auto before = std::chrono::steady_clock::now();
        Snapshot snapshot = snapshot_of(frame);
        sequence.snapshot_milliseconds += milliseconds_since(before) / count;
        return snapshot;
    };
    std::deque<std::future<Frame>> frames;
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < count; ++frame) {
        if (under_way == 0) {
            take(renderer.render(timed_snapshot(frame), options));
            continue;
        }
        frames.push_back(renderer.render_async(timed_snapshot(frame), options));
        for (; frames.size() > (frame + 1 == count ? 0 : under_way); frames.pop_front()) take(frames.front().get());
    }
    sequence.milliseconds = milliseconds_since(start) / count;
    return sequence;
}

bool measure_read_back(const Shot& shot) {
    constexpr int count = 120;
    const auto snapshot_of = [&](int frame) { return shot.at(frame / 60.0); };
    Renderer renderer;
    RenderOptions options = shot.options;
    options.passes = {Pass::depth};
    options.read_picture = true;
    draw_sequence(renderer, snapshot_of, count, options, kFramesUnderWay);
    const Sequence waiting = draw_sequence(renderer, snapshot_of, count, options, 0);
    const Sequence overlapped = draw_sequence(renderer, snapshot_of, count, options, kFramesUnderWay);
    const bool same = waiting.last.picture.rgba == overlapped.last.picture.rgba;
    fmt::print(
        "  picture and depth by the clock: {:.2f} ms waiting, {:.2f} ms overlapped, {:.2f} ms of it on the device; "
        "{}\n",
        waiting.milliseconds, overlapped.milliseconds, overlapped.device_milliseconds(),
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
