#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <optional>
#include <string>

#include <dewdrop/renderer.hpp>
#include <dewdrop/snapshot.hpp>

#include "video.hpp"

namespace dewdrop::cli {

/// Where frames go: a picture, numbered pictures or a video. They are read back and encoded while the next ones are
/// drawn.
class FrameOutput {
public:
    /// The last run of # in the file's name stands for the frame's number. Throws if it cannot be written.
    FrameOutput(const std::string& pattern, double frames_per_second);

    bool is_video() const { return video_.has_value(); }
    bool is_numbered() const { return digits_ > 0; }
    bool holds_radiance() const { return extension_ == ".exr"; }

    /// A frame's picture is written after its passes, so a frame that has one is complete.
    bool has_frame(int64_t number) const { return std::filesystem::exists(path_of(number)); }

    void add(int64_t number, std::future<Frame> frame, const Snapshot& snapshot, Stereo stereo);
    void finish();

    /// Makes stats() hold those of each frame that has been written.
    void keep_stats() { keeps_stats_ = true; }
    const std::vector<FrameStats>& stats() const { return stats_; }

private:
    std::filesystem::path path_of(int64_t number) const;
    void write(int64_t number, const Frame& frame, const Snapshot& snapshot, Stereo stereo);
    void wait_until_at_most(size_t count);

    std::string pattern_;
    std::string extension_;
    size_t first_digit_ = 0;
    size_t digits_ = 0;
    std::optional<Video> video_;
    bool keeps_stats_ = false;
    std::vector<FrameStats> stats_;
    std::deque<std::future<FrameStats>> writes_;  ///< Last, so that they end before what they use does.
};

}  // namespace dewdrop::cli
