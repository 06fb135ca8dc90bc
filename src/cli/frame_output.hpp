#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <optional>
#include <string>

#include <dewdrop/renderer.hpp>
#include <dewdrop/snapshot.hpp>

#include "frame_log.hpp"
#include "video.hpp"

namespace dewdrop::cli {

/// Where frames go: a picture, numbered pictures or a video. They are read back and encoded while the next ones are
/// drawn.
class FrameOutput {
public:
    /// The last run of # in the file's name stands for the frame's number. Throws if it cannot be written.
    FrameOutput(const std::string& pattern, std::vector<Pass> passes, double frames_per_second);

    bool is_video() const { return video_.has_value(); }
    bool is_numbered() const { return digits_ > 0; }
    bool holds_radiance() const { return extension_ == ".exr"; }

    /// From now on, a .png has 16 bits. Throws for another kind of file.
    void use_16_bits();
    /// From now on, passes are layers of the .exr. Throws for another kind of file.
    void use_layers();

    /// Throws if two of the files of these frames are one, or if `other`, unless it is empty, is among them.
    void check_names(int64_t first, int64_t last, const std::filesystem::path& other) const;

    /// From now on, the log says of each frame that it is from this run.
    void log_as(const RunKey& key) { key_ = key; }
    void stop_logging() { key_.reset(); }

    /// Leaves in `numbers` the frames that this run has yet to draw, and warns of those that it will replace.
    void skip_finished(std::vector<int64_t>& numbers);

    void add(int64_t number, std::future<Frame> frame, const Snapshot& snapshot, Stereo stereo);
    void finish();

    /// Makes stats() hold those of each frame that has been written.
    void keep_stats() { keeps_stats_ = true; }
    const std::vector<FrameStats>& stats() const { return stats_; }

private:
    std::filesystem::path path_of(int64_t number) const;
    FrameLog::Files files_of(int64_t number) const;  ///< The picture first.
    RunKey key_of(int64_t number) const;
    void write(int64_t number, Frame& frame, const Snapshot& snapshot, Stereo stereo);
    void wait_until_at_most(size_t count);

    std::string pattern_;
    std::string extension_;
    std::vector<Pass> passes_;
    bool has_16_bits_ = false;
    bool has_layers_ = false;
    FrameLog log_;
    std::optional<RunKey> key_;
    size_t first_digit_ = 0;
    size_t digits_ = 0;
    std::optional<Video> video_;
    bool keeps_stats_ = false;
    std::vector<FrameStats> stats_;
    std::deque<std::future<FrameStats>> writes_;  ///< Last, so that they end before what they use does.
};

}  // namespace dewdrop::cli
