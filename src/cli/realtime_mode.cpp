#include "render_mode.hpp"

namespace dewdrop::cli {
namespace {

class RealtimeMode : public RenderMode {
public:
    std::vector<std::string> names() const override { return {"realtime"}; }

    void declare(Arguments& arguments) override {
        arguments.choice("--raster", {"auto", "compute", "hardware"}, rasterizer_, "Real time: the rasteriser");
        arguments.choice("--debug-view", {"off", "wireframe", "clusters", "detail-levels", "cascades"}, debug_view_,
                         "Real time: paint surfaces to show how they are drawn");
    }

    DrawFrame start(const RenderSettings& settings) override {
        RenderOptions options = settings.options;
        options.samples = settings.samples.value_or(options.samples);
        // A number that suits the tracers is no error here.
        constexpr uint32_t kMostBounces = 64;
        if (settings.bounces) options.bounces = std::clamp(*settings.bounces, 1U, kMostBounces);
        options.rasterizer = rasterizer_;
        options.debug_view = debug_view_;
        const auto renderer =
            std::make_shared<Renderer>(RendererOptions{settings.device, settings.validate, print_warning});
        return [renderer, options](const Snapshot& snapshot, Stereo stereo, const Neighbors& neighbors) mutable {
            options.motion_from = neighbors.before;
            options.motion_to = neighbors.after;
            options.stereo = stereo;
            return renderer->render_async(snapshot, options);
        };
    }

private:
    Rasterizer rasterizer_ = Rasterizer::automatic;
    DebugView debug_view_ = DebugView::off;
};

}  // namespace

std::unique_ptr<RenderMode> make_realtime_mode() {
    return std::make_unique<RealtimeMode>();
}

}  // namespace dewdrop::cli
