#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include <fmt/core.h>

#include <dewdrop/eyes.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/version.hpp>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "frame_output.hpp"
#include "interrupt.hpp"
#include "progress.hpp"
#include "render_mode.hpp"
#include "reports.hpp"
#include "scene_arguments.hpp"
#include "stereo_choice.hpp"

namespace dewdrop::cli {
namespace {

constexpr int64_t kMaxFrameNumber = 999'999'999;

IntegerPair parse_frames(const std::string& text) {
    const IntegerPair range = Arguments::parse_pair(text, ":", 0, kMaxFrameNumber);
    if (range.second < range.first) throw UsageError("the last frame comes before the first");
    return range;
}

std::vector<Pass> parse_passes(const std::string& text) {
    std::vector<Pass> passes;
    std::istringstream names(text);
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
        const auto pass = static_cast<Pass>(Arguments::parse_choice(name, pass_names()));
        if (std::ranges::count(passes, pass) == 0) passes.push_back(pass);
    }
    return passes;
}

class RenderCommand : public Command {
public:
    RenderCommand() {
        modes_.push_back(make_realtime_mode());
        modes_.push_back(make_traced_mode());
    }

    void declare(Arguments& arguments) override {
        scene_.declare(arguments);
        arguments.required("-o,--output", "FILE", output_,
                           ".png, .jpg, .exr or .mp4; #### stands for the frame's number");
        for (const auto& mode : modes_) {
            for (const std::string& name : mode->names()) {
                mode_names_.push_back(name);
                mode_by_name_.push_back(mode.get());
            }
        }
        arguments.choice("--mode", mode_names_, mode_, "How to draw (default: realtime)");
        arguments.text("--camera", "NAME", camera_name_, "One of the scene's named cameras (default: the first)");
        arguments.size(size_, 1, "Pixels (default: the scene's, or 1280x720)");
        arguments.integer("--spp", settings_.samples, 1, INT32_MAX, "Samples per pixel");
        arguments.integer("--bounces", settings_.bounces, 0, TraceOptions::kMaxBounces,
                          "The most times that light scatters; 1 is direct light only (default: 64 when traced, and 32 "
                          "in real time)");
        arguments.option("--passes", "NAME,...",
                         "Also write depth, normal, albedo, diffuse, specular, ao, shadow, id, motion; or the labels "
                         "instance, part, class, position, object_position, flow_forward, flow_backward, "
                         "occluded_forward, occluded_backward, with a record of each object",
                         [this](const std::string& text) { passes_ = parse_passes(text); });
        arguments.flag("--layers", has_layers_, "Put the passes in the .exr, as layers");
        arguments.choice("--bits", {"8", "16"}, has_16_bits_, "For each channel of a .png (default: 8)");
        arguments.option(
            "--stereo", "LAYOUT",
            "Real time: anaglyph, dubois, side-by-side, over-under, interlaced, frame-sequential, left or right",
            [this](const std::string& text) { stereo_ = StereoChoice(text); });
        declare_time(arguments);
        arguments.device(settings_.device);
        arguments.flag("--validate", settings_.validate, "Run Vulkan's validation layers");
        arguments.integer("--seed", settings_.seed, 0, INT64_MAX, "For the modes that use random numbers");
        arguments.text("--stats", "FILE.json", stats_path_, "Write timings and counts, as medians over the frames");
        for (const auto& mode : modes_) mode->declare(arguments);
        arguments_.emplace(arguments);
    }

    void run() override {
        allow_time_to_stop();
        FrameOutput output(output_, passes_, frames_per_second_);
        if (has_16_bits_) output.use_16_bits();
        if (has_layers_) output.use_layers();
        check_usage(output);
        if (!stats_path_.empty()) check_writable(stats_path_);

        const Scene scene = scene_.load();
        Simulation simulation = with_context(scene_.path, [&] { return Simulation(scene); });
        choose_options(scene.render, output);
        with_context(scene_.path, [&] { fit_to_camera(simulation, scene.has_size); });
        std::vector<int64_t> numbers = frames_to_draw(simulation, output);
        output.check_names(numbers.front(), numbers.back(), stats_path_);
        with_context(fmt::format("frame {}", numbers.back()), [&] { simulation.check_time(time_of(numbers.back())); });
        if (resume_ || output.is_numbered()) output.log_as(run_key());
        if (resume_) output.skip_finished(numbers);
        if (numbers.empty()) return fmt::print(stderr, "Every frame is already there.\n");
        if (!stats_path_.empty()) output.keep_stats();
        draw_frames(numbers, simulation, output);
        output.finish();
        if (!stats_path_.empty()) write_file(stats_path_, stats_report(output.stats()));
    }

private:
    void declare_time(Arguments& arguments) {
        arguments.number("--time", "SECONDS", time_, 0, kMaxSeconds,
                         "The time of the picture, or of frame 0 (default: 0)");
        arguments.option("--frames", "A:B",
                         "Frames A to B, both included (default for #### and .mp4: the whole animation)",
                         [this](const std::string& text) { frames_ = parse_frames(text); });
        arguments.number("--fps", "N", frames_per_second_, 0.001, 100'000, "Frames per second (default: 30)");
        arguments.flag("--resume", resume_, "Skip the frames that the same run has finished before");
    }

    void check_usage(const FrameOutput& output) const {
        if (frames_ && frames_->first != frames_->second && !output.is_numbered() && !output.is_video()) {
            throw UsageError("--frames needs #### in the output's name, such as frame_####.png, or an .mp4");
        }
        if (stereo_.layout_of(0) != Stereo::off && mode_names_[mode_] != "realtime")
            throw UsageError("--stereo needs --mode realtime");
        if (stereo_.frames_per_instant() > 1 && !output.is_numbered() && !output.is_video()) {
            throw UsageError(
                "--stereo frame-sequential needs #### in the output's name, such as frame_####.png, or an .mp4");
        }
        if (output.is_video() && (resume_ || !passes_.empty())) {
            throw UsageError("--resume and --passes need pictures, such as frame_####.png, not a video");
        }
    }

    void choose_options(const RenderOptions& from_scene, const FrameOutput& output) {
        settings_.mode = mode_names_[mode_];
        RenderOptions& options = settings_.options = from_scene;
        if (size_) std::tie(options.width, options.height) = *size_;
        options.read_radiance = output.holds_radiance();
        options.read_picture = !output.holds_radiance() && !has_16_bits_;
        options.display.precise = has_16_bits_;
        options.passes = passes_;
        options.objects = std::ranges::any_of(passes_, [](Pass pass) { return pass >= Pass::instance; });
        settings_.saves_unfinished = settings_.mode != "realtime" && !output.is_numbered() && !output.is_video();
    }

    RunKey run_key() const {
        const std::hash<std::string> hash;
        std::string passes;
        for (const Pass pass : passes_) passes += static_cast<char>(pass);
        std::ranges::sort(passes);
        // These have hashes of their own, or do not change what a frame shows.
        const std::string options =
            arguments_ ? arguments_->given_except({"SCENE", "--set", "--size", "--passes", "--output", "--frames",
                                                   "--resume", "--stats", "--threads", "--validate"})
                       : "";
        return {hash_of_scene(scene_.files, scene_.overrides),
                hash(fmt::format("{}x{}", settings_.options.width, settings_.options.height)), hash(passes),
                hash(DEWDROP_VERSION + options)};
    }

    double time_of(int64_t frame) const {
        return std::max(time_ + static_cast<double>(stereo_.first_of_instant(frame)) / frames_per_second_, 0.0);
    }

    /// A calibration's resolution is the default size, or else the largest in the camera's shape that fits the usual
    /// one. A lens that does not suit the size is refused here, at once.
    void fit_to_camera(Simulation& simulation, bool scene_has_size) {
        RenderOptions& options = settings_.options;
        const Camera camera = simulation.camera(camera_name_);
        std::optional<glm::uvec2> eye;
        if (camera.intrinsics && camera.intrinsics->width > 0) {
            eye = {camera.intrinsics->width, camera.intrinsics->height};
        } else if (camera.aspect > 0 && !camera.intrinsics && !scene_has_size) {
            const glm::dvec2 usual(options.width, options.height);
            eye = glm::max(glm::round(glm::min(usual, glm::dvec2(usual.y * camera.aspect, usual.x / camera.aspect))),
                           1.0);
        }
        if (!size_ && eye) {
            const Stereo layout = stereo_.layout_of(0);
            options.width = eye->x * (layout == Stereo::side_by_side ? 2 : 1);
            options.height = eye->y * (layout == Stereo::over_under ? 2 : 1);
        }
        if (camera.distortion != Distortion()) eye_views(camera, {options.width, options.height}, stereo_.layout_of(0));
    }

    std::vector<int64_t> frames_to_draw(const Simulation& simulation, const FrameOutput& output) const {
        constexpr int64_t kMaxFrames = 10'000'000;
        IntegerPair range{0, 0};
        if (frames_) {
            range = *frames_;
        } else if (output.is_numbered() || output.is_video()) {
            const double count = std::round((simulation.duration() - time_) * frames_per_second_);
            range.second = static_cast<int64_t>(std::clamp<double>(count - 1, 0, kMaxFrames));
            if (range.second == 0)
                print_warning("no clip or camera move gives a length, so one frame is drawn; use --frames A:B");
            range.second = stereo_.first_of_instant(range.second) + stereo_.frames_per_instant() - 1;
        }
        if (range.second - range.first >= kMaxFrames) {
            throw UsageError(fmt::format("a run draws at most {} frames; use --frames A:B", kMaxFrames));
        }
        std::vector<int64_t> numbers(range.second - range.first + 1);
        std::iota(numbers.begin(), numbers.end(), range.first);
        return numbers;
    }

    void draw_frames(const std::vector<int64_t>& numbers, Simulation& simulation, FrameOutput& output) {
        const DrawFrame draw = mode_by_name_[mode_]->start(settings_);
        const double aspect = stereo_.aspect_of_eye(settings_.options.width, settings_.options.height);
        std::map<int64_t, std::shared_ptr<const Snapshot>> known;
        const auto snapshot_of = [&](int64_t number) {
            std::shared_ptr<const Snapshot>& snapshot = known[number];
            if (!snapshot)
                snapshot = std::make_shared<Snapshot>(simulation.snapshot(time_of(number), aspect, camera_name_));
            return snapshot;
        };
        Progress progress;
        const auto has_any = [&](std::initializer_list<Pass> wanted) {
            return std::ranges::find_first_of(passes_, wanted) != passes_.end();
        };
        for (size_t i = 0; i < numbers.size(); ++i) {
            // Motion is measured from the frame before, wherever a run starts.
            const int64_t step = stereo_.frames_per_instant();
            std::erase_if(known, [&](const auto& entry) { return entry.first < numbers[i] - step; });
            Neighbors neighbors;
            if (has_any({Pass::motion, Pass::flow_backward, Pass::occluded_backward}))
                neighbors.before = snapshot_of(numbers[i] - step);
            const Snapshot& snapshot = *snapshot_of(numbers[i]);
            if (has_any({Pass::flow_forward, Pass::occluded_forward})) neighbors.after = snapshot_of(numbers[i] + step);

            const Stereo stereo = stereo_.layout_of(numbers[i]);
            std::future<Frame> frame = draw(snapshot, stereo, neighbors);
            // An unfinished frame would spoil a video, and --resume would take it for a finished one.
            if (is_interrupted() && !settings_.saves_unfinished) {
                if (!output.is_video()) output.finish();
                throw Error(fmt::format("interrupted after {} of {} frames", i, numbers.size()));
            }
            if (is_interrupted()) {
                fmt::print(stderr, "Interrupted; saving the image so far.\n");
                output.stop_logging();
            }
            output.add(numbers[i], std::move(frame), snapshot, stereo);
            if (numbers.size() == 1) break;
            progress.update(static_cast<double>(i + 1) / static_cast<double>(numbers.size()),
                            fmt::format("frame {} of {}", i + 1, numbers.size()));
        }
    }

    std::vector<std::unique_ptr<RenderMode>> modes_;
    std::vector<std::string> mode_names_;
    std::vector<RenderMode*> mode_by_name_;  ///< One for each of the names.
    size_t mode_ = 0;

    std::optional<Arguments> arguments_;
    SceneArguments scene_;
    RenderSettings settings_;
    std::string output_;
    std::string camera_name_;
    std::string stats_path_;
    std::optional<IntegerPair> size_;
    std::vector<Pass> passes_;
    StereoChoice stereo_;
    double time_ = 0;
    std::optional<IntegerPair> frames_;
    double frames_per_second_ = 30;
    bool resume_ = false;
    bool has_layers_ = false;
    bool has_16_bits_ = false;
};

}  // namespace

std::unique_ptr<Command> make_render_command() {
    return std::make_unique<RenderCommand>();
}

}  // namespace dewdrop::cli
