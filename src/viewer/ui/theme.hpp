#pragma once

#include <imgui.h>

namespace dewdrop::viewer {

constexpr ImU32 kAccentColor = IM_COL32(84, 178, 232, 255);
constexpr ImU32 kWarningColor = IM_COL32(240, 196, 92, 255);
constexpr ImU32 kErrorBackdrop = IM_COL32(122, 24, 28, 255);

/// Sets ImGui's font, sizes and colours. `density` is the pixels in one of its units.
void apply_theme(float scale, float density);

/// A length in heights of the font, which follows the desktop's scale.
inline float ems(float count) {
    return static_cast<float>(static_cast<int>(count * ImGui::GetFontSize()));
}

}  // namespace dewdrop::viewer
