#include <fmt/core.h>

#include <dewdrop/tracer.hpp>

#include "interrupt.hpp"
#include "progress.hpp"
#include "render_mode.hpp"

namespace dewdrop::cli {
namespace {

Frame trace_with_progress(Tracer& tracer, const Snapshot& snapshot, TraceOptions options, bool saves_unfinished) {
    Progress progress;
    options.on_progress = [&](const TraceProgress& so_far) {
        progress.update(so_far.fraction, fmt::format("{:.0f} samples a pixel", so_far.samples));
        if (!is_interrupted()) return true;
        if (saves_unfinished && so_far.samples >= 1) allow_time_to_save();
        return false;
    };
    return tracer.render(snapshot, options);
}

class TracedMode : public RenderMode {
public:
    std::vector<std::string> names() const override { return {"path", "photon"}; }

    void declare(Arguments& arguments) override {
        arguments.choice("--accel", {"bvh", "kdtree"}, options_.accelerator,
                         "Path, photon: the CPU's tree (default: bvh)");
        arguments.number("--time-limit", "SECONDS", options_.time_limit, 1e-3, 1e9,
                         "Path, photon: stop each picture after this long; without --spp, use all of it");
        arguments.flag("--denoise", options_.denoise, "Path, photon: remove the noise with Open Image Denoise");
        arguments.number(
            "--noise-threshold", "SHARE", options_.noise_threshold, 0, 1,
            "Path, photon: stop sampling a pixel once its noise is under this share of white, such as 0.01");
        arguments.number("--clamp", "RADIANCE", options_.clamp, 0, 1e30,
                         "Path, photon: limit each bounce of indirect light, against fireflies, such as 10");
        arguments.integer("--photons", options_.photons, 1, TraceOptions::kMaxPhotons,
                          "Photon: how many each map stores (default: to suit the picture)");
        arguments.flag("--progressive", options_.progressive, "Photon: keep sharpening, so that the picture converges");
    }

    DrawFrame start(const RenderSettings& settings) override {
        TraceOptions options = options_;
        options.method = settings.mode == "photon" ? TraceMethod::photon : TraceMethod::path;
        options.width = settings.options.width;
        options.height = settings.options.height;
        options.display = settings.options.display;
        options.passes = settings.options.passes;
        options.objects = settings.options.objects;
        options.samples =
            settings.samples.value_or(options.time_limit > 0 ? TraceOptions::kMaxSamples : options.samples);
        options.bounces = settings.bounces.value_or(options.bounces);
        options.seed = settings.seed;
        const auto tracer = std::make_shared<Tracer>(TracerOptions{settings.device, settings.validate, print_warning});
        return [tracer, options, saves_unfinished = settings.saves_unfinished](
                   const Snapshot& snapshot, Stereo /*stereo*/, const Neighbors& neighbors) mutable {
            options.motion_from = neighbors.before;
            options.motion_to = neighbors.after;
            std::promise<Frame> frame;
            frame.set_value(trace_with_progress(*tracer, snapshot, options, saves_unfinished));
            return frame.get_future();
        };
    }

private:
    TraceOptions options_;
};

}  // namespace

std::unique_ptr<RenderMode> make_traced_mode() {
    return std::make_unique<TracedMode>();
}

}  // namespace dewdrop::cli
