#include "frame_output.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <tbb/global_control.h>

#include "command.hpp"
#include "core/files.hpp"
#include "reports.hpp"

namespace dewdrop::cli {
namespace {

std::string ending_of(Pass pass) {
    return pass_names().at(static_cast<size_t>(pass)) + ".exr";
}

}  // namespace

FrameOutput::FrameOutput(const std::string& pattern, std::vector<Pass> passes, double frames_per_second)
    : pattern_(pattern),
      extension_(check_output(pattern, {".png", ".jpg", ".jpeg", ".exr", ".mp4"})),
      passes_(std::move(passes)),
      log_(std::filesystem::path(pattern).parent_path()) {
    const size_t last = pattern.find_last_of("#/");
    if (extension_ == ".mp4") {
        video_.emplace(pattern, frames_per_second);
    } else if (last != std::string::npos && pattern[last] == '#') {
        first_digit_ = pattern.find_last_not_of('#', last) + 1;
        digits_ = last + 1 - first_digit_;
    }
}

void FrameOutput::use_16_bits() {
    if (extension_ != ".png") throw UsageError("--bits 16 needs a .png");
    has_16_bits_ = true;
}

void FrameOutput::use_layers() {
    if (!holds_radiance() || passes_.empty()) throw UsageError("--layers needs --passes and an .exr");
    has_layers_ = true;
}

std::filesystem::path FrameOutput::path_of(int64_t number) const {
    if (!is_numbered()) return pattern_;
    return std::string(pattern_).replace(first_digit_, digits_, fmt::format("{:0{}}", number, digits_));
}

FrameLog::Files FrameOutput::files_of(int64_t number) const {
    FrameLog::Files files{path_of(number)};
    for (const Pass pass : passes_) {
        if (!has_layers_) files.push_back(path_of(number).replace_extension(ending_of(pass)));
    }
    if (!passes_.empty()) files.push_back(path_of(number).replace_extension(".json"));
    return files;
}

/// A name without # does not say which frame it holds.
RunKey FrameOutput::key_of(int64_t number) const {
    RunKey key = key_.value_or(RunKey());
    key.options += number;
    return key;
}

void FrameOutput::check_names(int64_t first, int64_t last, const std::filesystem::path& other) const {
    // Only the frame whose number stands in the other's name can have a file of that name.
    int64_t number = first;
    if (is_numbered() && !other.empty()) {
        const std::string name = target_of(other).filename();
        const size_t start = std::min(first_digit_ - (pattern_.rfind('/') + 1), name.size());
        for (size_t end = start + 1; end <= name.size(); ++end) {
            int64_t candidate = first;
            std::from_chars(name.data() + start, name.data() + end, candidate);
            if (candidate >= first && candidate <= last &&
                std::ranges::any_of(files_of(candidate), [&](const auto& file) { return file.filename() == name; }))
                number = candidate;
        }
    }
    FrameLog::Files files = files_of(number);
    if (!other.empty()) files.push_back(other);
    check_distinct(files);
}

void FrameOutput::skip_finished(std::vector<int64_t>& numbers) {
    std::string first_objection;
    size_t replaced = 0;
    std::erase_if(numbers, [&](int64_t number) {
        if (std::error_code ignored; !exists(path_of(number), ignored)) return false;
        const std::optional<std::string> objection = log_.objection_to(files_of(number), key_of(number));
        if (objection && replaced++ == 0) first_objection = *objection;
        return !objection;
    });
    if (replaced > 0) {
        print_warning(fmt::format("--resume: {}, so that frame is drawn again{}", first_objection,
                                  replaced > 1 ? fmt::format(", as are {} more", replaced - 1) : ""));
    }
}

void FrameOutput::write(int64_t number, Frame& frame, const Snapshot& snapshot, Stereo stereo) {
    if (video_) return video_->add(std::move(frame.picture));
    const FrameLog::Files files = files_of(number);
    log_.forget(files);
    if (!frame.passes.empty()) write_file(files.back(), passes_report(snapshot, frame, stereo));
    std::map<std::string, Image> layers;
    for (auto& [pass, image] : frame.passes) {
        if (has_layers_) {
            layers[pass_names().at(static_cast<size_t>(pass))] = std::move(image);
        } else {
            save_image(path_of(number).replace_extension(ending_of(pass)), image);
        }
    }
    if (holds_radiance()) {
        save_layers(files.front(), frame.radiance, layers);
    } else if (has_16_bits_) {
        save_image(files.front(), frame.precise_picture);
    } else {
        save_bitmap(files.front(), frame.picture);
    }
    if (key_) log_.record(files, key_of(number));
}

void FrameOutput::add(int64_t number, std::future<Frame> frame, const Snapshot& snapshot, Stereo stereo) {
    constexpr size_t kMaxWriters = 16;
    const size_t threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    wait_until_at_most(video_ ? 0 : std::min(threads, kMaxWriters) - 1);  // A video takes its frames in order.
    writes_.push_back(
        std::async(std::launch::async, [this, number, snapshot, stereo, pending = std::move(frame)]() mutable {
            Frame drawn = pending.get();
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
