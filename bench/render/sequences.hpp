#pragma once

#include "shots.hpp"

namespace dewdrop::bench {

/// Frames that a program leaves unread while it starts the next.
constexpr size_t kFramesUnderWay = 3;

struct Sequence {
    double milliseconds = 0;           ///< For each frame, by the clock: from making its snapshot to having its result.
    double snapshot_milliseconds = 0;  ///< The part of that spent in making the snapshot.
    std::vector<FrameStats> stats;
    Frame last;

    double device_milliseconds() const;
};

/// With no frames under way it calls Renderer::render, and otherwise Renderer::render_async.
Sequence draw_sequence(Renderer& renderer, const std::function<Snapshot(int frame)>& snapshot_of, int count,
                       const RenderOptions& options, size_t under_way);

// Measurements of many frames in a row. Each prints its result, and says whether it is right.

/// Times frames by the clock with their images read back at once, and while the next is drawn.
bool measure_read_back(const Shot& shot);

/// Draws 10,000 frames, and compares the memory in use after the first tenth with that at the end.
bool measure_endurance(const Shot& shot);

}  // namespace dewdrop::bench
