#pragma once

#include <string>
#include <vector>

#include <dewdrop/renderer.hpp>
#include <dewdrop/snapshot.hpp>

// The JSON files that go with rendered frames.

namespace dewdrop::cli {

/// In the order of Pass.
const std::vector<std::string>& pass_names();

/// Medians over the frames, leaving out the first of several, which pays for uploads and compiling.
std::string stats_report(std::vector<FrameStats> frames);

/// The camera's intrinsics and pose, and the name of each id.
std::string passes_report(const Snapshot& snapshot, const Frame& frame, Stereo stereo);

}  // namespace dewdrop::cli
