#pragma once

#include <dewdrop/renderer.hpp>

#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Changes `frame.color`, so that the paint comes out the same at any exposure.
void paint_debug_view(gpu::Commands& commands, FrameData frame, const SceneSummary& scene, DebugView view,
                      const Exposure& exposure);

}  // namespace dewdrop::render
