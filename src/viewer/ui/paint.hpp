// Dear ImGui's triangles, drawn to an Overlay.
#pragma once

#include <dewdrop/overlay.hpp>

namespace dewdrop::viewer {

/// Call it once ImGui has its fonts. Returns their texture, which is the only one.
Bitmap start_painting();
/// Call it after ImGui::Render.
void paint_panels(const Bitmap& font, Overlay& overlay);

}  // namespace dewdrop::viewer
