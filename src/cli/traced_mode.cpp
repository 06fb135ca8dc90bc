#include <fmt/core.h>

#include <dewdrop/tracer.hpp>

#include "interrupt.hpp"
#include "progress.hpp"
#include "render_mode.hpp"

namespace dewdrop::cli {
namespace {

Frame trace_with_progress(Tracer& tracer, const Snapshot& snapshot, TraceOptions options) {
    Progress progress;
    options.on_progress = [&](const TraceProgress& so_far) {
        progress.update(so_far.fraction, fmt::format("{:.0f} samples a pixel", so_far.samples));
        return !is_interrupted();
    };
    return tracer.render(snapshot, options);
}

class TracedMode : public RenderMode {
public:
    std::vector<std::string> names() const override { return {"path", "photon"}; }

    void declare(Arguments& arguments) override {
        arguments.integer("--bounces", options_.bounces, 0, TraceOptions::kMaxBounces,
                          "Path, photon: the most times that light scatters; 1 is direct light only (default: 64)");
        arguments.choice("--accel", {"bvh", "kdtree"}, options_.accelerator,
                         "Path, photon: the CPU's tree (default: bvh)");
        arguments.number("--time-limit", "SECONDS", options_.time_limit, 1e-3, 1e9,
                         "Path, photon: stop each picture after this long; without --spp, use all of it");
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
        options.samples =
            settings.samples.value_or(options.time_limit > 0 ? TraceOptions::kMaxSamples : options.samples);
        options.seed = settings.seed;
        const auto tracer = std::make_shared<Tracer>(TracerOptions{settings.device, settings.validate, print_warning});
        catch_interrupts();
        return [tracer, options](const Snapshot& snapshot, Stereo /*stereo*/) {
            std::promise<Frame> frame;
            frame.set_value(trace_with_progress(*tracer, snapshot, options));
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
