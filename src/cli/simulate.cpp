#include <fmt/core.h>

#include <dewdrop/recording.hpp>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "interrupt.hpp"
#include "json.hpp"
#include "progress.hpp"
#include "scene_arguments.hpp"

namespace dewdrop::cli {
namespace {

std::string simulation_report(const RecordStats& stats) {
    const auto steps = static_cast<double>(stats.steps);
    return json_text({{"steps", stats.steps},
                      {"steps_per_second", stats.step_seconds > 0 ? steps / stats.step_seconds : 0},
                      {"step_ms", steps > 0 ? 1e3 * stats.step_seconds / steps : 0},
                      {"bodies", stats.dynamic_bodies},
                      {"asleep", stats.asleep},
                      {"cloth_vertices", stats.cloth_vertices},
                      {"hash", fmt::format("{:016x}", stats.hash)}});
}

class SimulateCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        scene_.declare(arguments);
        arguments.required(
            "-o,--output", "FILE", output_,
            "A .csv file of the named dynamic bodies, or a .glb file of the whole scene with its motion");
        arguments.number("--seconds", "SECONDS", seconds_, 0, kMaxSeconds, "The time to simulate (default: 5)");
        arguments.text("--stats", "FILE.json", stats_path_,
                       "Write steps per second, counts and a hash of the final state as JSON");
    }

    void run() override {
        const bool is_csv = check_output(output_, {".csv", ".glb"}) == ".csv";
        if (!stats_path_.empty()) check_writable(stats_path_);
        if (!stats_path_.empty()) check_distinct({output_, stats_path_});
        const Scene scene = scene_.load();
        allow_time_to_stop();
        Progress progress;
        const auto show = [&](double time) {
            if (is_interrupted()) fail("interrupted after {:.1f} of {:g} s; nothing was written", time, seconds_);
            progress.update(time / seconds_, fmt::format("{:.1f} of {:g} s", time, seconds_));
        };
        const RecordOptions options{seconds_, show, print_warning};
        const RecordStats stats = is_csv ? record_csv(scene, output_, options) : write_model(scene, options);
        if (!stats_path_.empty()) write_file(stats_path_, simulation_report(stats));
    }

private:
    RecordStats write_model(const Scene& scene, const RecordOptions& options) const {
        const RecordedModel recorded = record_model(scene, options);
        save_model(output_, recorded.model);
        return recorded.stats;
    }

    SceneArguments scene_;
    std::string output_;
    std::string stats_path_;
    double seconds_ = 5;
};

}  // namespace

std::unique_ptr<Command> make_simulate_command() {
    return std::make_unique<SimulateCommand>();
}

}  // namespace dewdrop::cli
