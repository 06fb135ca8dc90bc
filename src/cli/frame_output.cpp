#include "frame_output.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include "command.hpp"
#include "core/files.hpp"
#include "reports.hpp"

namespace dewdrop::cli {

FrameOutput::FrameOutput(const std::string& pattern, double frames_per_second)
    : pattern_(pattern), extension_(check_output(pattern, {".png", ".jpg", ".jpeg", ".exr", ".mp4"})) {
    const size_t last = pattern.find_last_of("#/");
    if (extension_ == ".mp4") {
        video_.emplace(pattern, frames_per_second);
    } else if (last != std::string::npos && pattern[last] == '#') {
        first_digit_ = pattern.find_last_not_of('#', last) + 1;
        digits_ = last + 1 - first_digit_;
    }
}

std::filesystem::path FrameOutput::path_of(int64_t number) const {
    if (!is_numbered()) return pattern_;
    return std::string(pattern_).replace(first_digit_, digits_, fmt::format("{:0{}}", number, digits_));
}

void FrameOutput::write(int64_t number, const Frame& frame, const Snapshot& snapshot, Stereo stereo) {
    if (video_) return video_->add(frame.picture);
    const std::filesystem::path path = path_of(number);
    const auto beside = [&](const std::string& ending) {
        return std::filesystem::path(path).replace_extension(ending);
    };
    for (const auto& [pass, image] : frame.passes)
        save_image(beside(pass_names().at(static_cast<size_t>(pass)) + ".exr"), image);
    if (!frame.passes.empty()) {
        const Image& any = frame.passes.begin()->second;
        write_file(beside(".json"), passes_report(snapshot, any.width, any.height, stereo));
    }
    if (holds_radiance()) {
        save_image(path, frame.radiance);
    } else {
        save_bitmap(path, frame.picture);
    }
}

void FrameOutput::add(int64_t number, std::future<Frame> frame, const Snapshot& snapshot, Stereo stereo) {
    constexpr size_t kMaxWriters = 16;
    const size_t threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    wait_until_at_most(video_ ? 0 : std::min(threads, kMaxWriters) - 1);  // A video takes its frames in order.
    writes_.push_back(
        std::async(std::launch::async, [this, number, snapshot, stereo, pending = std::move(frame)]() mutable {
            const Frame drawn = pending.get();
            write(number, drawn, snapshot, stereo);
            return drawn.stats;
        }));
}

void FrameOutput::wait_until_at_most(size_t count) {
    for (; writes_.size() > count; writes_.pop_front()) {
        FrameStats stats = writes_.front().get();
        if (keeps_stats_) stats_.push_back(std::move(stats));
    }
}

void FrameOutput::finish() {
    wait_until_at_most(0);
    if (video_) video_->finish();
}

}  // namespace dewdrop::cli
