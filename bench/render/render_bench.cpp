// render_bench [--pictures FOLDER] [--compute-only] [--read-back] [--endurance] [--flicker] [SHOT...]: times each shot
// by the clock and on the device, with nothing read back, under both rasterisers; and checks that they see the same
// depths. The shot "moving" is of objects that a program moves, and "steered" of characters that it steers.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include <dewdrop/compare.hpp>
#include <dewdrop/device.hpp>

#include "flicker.hpp"
#include "moving.hpp"
#include "sequences.hpp"
#include "steered.hpp"

namespace dewdrop::bench {
namespace {

constexpr double kFramesPerSecond = 60;
constexpr double kLeastAgreement = 0.995;
constexpr double kMostErrorFromLookAlike = 0.03;

struct Settings {
    std::vector<std::string> shots;
    std::filesystem::path pictures;
    bool compute_only = false;
    bool read_back = false;
    bool flicker = false;
    bool endurance = false;
    bool has_gpu = false;
};

struct Result {
    std::map<std::string, double> means;  ///< Of the frame, each pass and each count.
    FrameStats last;
    double clock_ms = 0;
    double slowest_ms = 0;
    Frame checked;
};

Result measure(const Shot& shot, Rasterizer rasterizer, const Settings& settings) {
    // The first frames size the queues, and bring a GPU's clock up.
    const double warm_up_ms = 400;
    const int count = settings.has_gpu ? 120 : 5;
    RenderOptions options = shot.options;
    options.rasterizer = rasterizer;
    if (!settings.has_gpu) std::tie(options.width, options.height) = std::pair(960, 540);

    Renderer renderer;
    Result result;
    std::map<std::string, std::vector<double>> series;
    renderer.render(shot.at(-1), options);
    for (double spent = 0, frame = 0; spent < warm_up_ms; frame = std::fmod(frame + 1, count))
        spent += renderer.render(shot.at((frame - count) / kFramesPerSecond), options).stats.frame_ms;
    shot.at(-1 / kFramesPerSecond);  // A simulation catches up here, before the clock starts.
    const Sequence sequence = draw_sequence(
        renderer, [&](int frame) { return shot.at(frame / kFramesPerSecond); }, count, options, kFramesUnderWay);
    result.clock_ms = sequence.milliseconds;
    result.last = sequence.last.stats;
    result.last.counts["snapshot_ms"] = result.means["snapshot_ms"] = sequence.snapshot_milliseconds;
    for (const FrameStats& stats : sequence.stats) {
        series["frame"].push_back(stats.frame_ms);
        for (const PassTime& pass : stats.passes) series[pass.name].push_back(pass.milliseconds);
        for (const auto& [name, value] : stats.counts) series[name].push_back(value);
    }
    // Means, since a median would hide the frames in which a cascade is drawn again.
    for (const auto& [name, values] : series) result.means[name] = std::reduce(values.begin(), values.end()) / count;
    result.slowest_ms = std::ranges::max(series["frame"]);

    options.read_picture = true;
    options.passes = {Pass::depth};
    result.checked = renderer.render(shot.at(count / kFramesPerSecond), options);
    return result;
}

double share_agreeing(const Image& one, const Image& other) {
    size_t agreeing = 0;
    for (size_t index = 0; index < one.values.size(); ++index) {
        agreeing += std::abs(one.values[index] - other.values[index]) <= 1e-3f * one.values[index];
    }
    return double(agreeing) / one.values.size();
}

bool matches_look_alike(const Shot& shot) {
    Renderer renderer;
    RenderOptions options = shot.options;
    options.read_radiance = true;
    const ImageDifference difference =
        compare_images(renderer.render(shot.at(0), options).radiance,
                       renderer.render(shot.look_alike(0), options).radiance, {.block_size = 120});
    fmt::print("  beside its look-alike: error {:.2f}%, bias {:.2f}%\n", 100 * difference.error, 100 * difference.bias);
    return difference.error <= kMostErrorFromLookAlike;
}

void print(const char* label, const Result& result) {
    fmt::print("  {}: {:.3f} ms by the clock, {:.3f} on the device, slowest {:.3f}\n   ", label, result.clock_ms,
               result.means.at("frame"), result.slowest_ms);
    for (const auto& [name, value] : result.means) {
        if (name != "frame" && !result.last.counts.contains(name)) fmt::print(" {} {:.3f}", name, value);
    }
    fmt::print("\n   ");
    for (const auto& entry : result.last.counts) fmt::print(" {} {:.4g}", entry.first, result.means.at(entry.first));
    fmt::print("\n");
}

bool run_shot(const NamedShot& named, const std::filesystem::path& data, const Settings& settings) {
    const Shot shot = named.load(data);
    const Result compute = measure(shot, Rasterizer::compute, settings);
    fmt::print("{} on {}\n", named.name, compute.last.device);
    print("compute", compute);
    if (!settings.pictures.empty()) save_bitmap(settings.pictures / (named.name + ".jpg"), compute.checked.picture);
    if ((settings.read_back && !measure_read_back(shot)) || (settings.endurance && !measure_endurance(shot)))
        return false;
    if (settings.flicker && !measure_flicker(shot)) return false;
    if (shot.look_alike) return matches_look_alike(shot);
    if (settings.compute_only) return true;

    const Result hardware = measure(shot, Rasterizer::hardware, settings);
    print("hardware", hardware);
    const double agreeing =
        share_agreeing(compute.checked.passes.at(Pass::depth), hardware.checked.passes.at(Pass::depth));
    const auto ratio = [&](const char* name) { return hardware.means.at(name) / compute.means.at(name); };
    fmt::print("  hardware over compute: frame {:.2f}x, visibility {:.2f}x; depths agree on {:.3f}% of pixels\n",
               ratio("frame"), ratio("visibility"), 100 * agreeing);
    return agreeing >= kLeastAgreement;
}

int run(const std::vector<std::string>& arguments) {
    Settings settings{.has_gpu = std::ranges::any_of(list_devices(), &DeviceInfo::is_gpu)};
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index] == "--pictures") {
            settings.pictures = arguments.at(++index);
        } else if (arguments[index] == "--compute-only") {
            settings.compute_only = true;
        } else if (arguments[index] == "--read-back") {
            settings.read_back = true;
        } else if (arguments[index] == "--flicker") {
            settings.flicker = true;
        } else if (arguments[index] == "--endurance") {
            settings.endurance = true;
        } else {
            settings.shots.push_back(arguments[index]);
        }
    }
    // The larger shots take a software driver minutes a frame.
    if (settings.shots.empty() && !settings.has_gpu) settings.shots = {"street", "lights", "moving", "steered"};

    const char* shared = std::getenv("DEWDROP_SHARED");
    const std::filesystem::path data = std::filesystem::path(shared ? shared : "../shared") / "data";
    const std::vector<NamedShot> shots = all_shots();
    if (settings.shots.empty()) {
        std::ranges::transform(shots, std::back_inserter(settings.shots), &NamedShot::name);
        settings.shots.insert(settings.shots.end(), {"moving", "steered"});
    }
    bool all_right = true;
    for (const std::string& name : settings.shots) {
        if (name == "moving") {
            all_right = measure_moving_objects(settings.has_gpu, settings.pictures) && all_right;
            continue;
        }
        if (name == "steered") {
            all_right = measure_steered_characters(settings.has_gpu, settings.pictures) && all_right;
            continue;
        }
        const auto shot = std::ranges::find(shots, name, &NamedShot::name);
        if (shot == shots.end()) throw Error(fmt::format("there is no shot named \"{}\"", name));
        all_right = run_shot(*shot, data, settings) && all_right;
    }
    return all_right ? 0 : 1;
}

}  // namespace
}  // namespace dewdrop::bench

int main(int count, char** arguments) {
    try {
        return dewdrop::bench::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "render_bench: {}\n", error.what());
        return 1;
    }
}
