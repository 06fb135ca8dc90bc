#include "render/surfaces/debug_view.hpp"

#include "debug_view.comp.hpp"

namespace dewdrop::render {

static_assert(uint32_t(DebugView::cascades) == kViewCascades);

void paint_debug_view(gpu::Commands& commands, FrameData frame, const SceneSummary& scene, DebugView view,
                      const Exposure& exposure) {
    if (view == DebugView::off) return;
    frame.exposure = exposure;
    const KernelSource source{"surfaces/debug_view.comp.glsl", spirv::debug_view_comp};
    for_each_pixel(commands, scene.kernel(source, Reads::positions, {view, 0, 0}), frame, frame.view.size);
    commands.end_section("debug_view");
}

}  // namespace dewdrop::render
