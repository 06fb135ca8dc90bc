#include "viewer/ui/theme.hpp"

#include <cmath>
#include <filesystem>
#include <initializer_list>

namespace dewdrop::viewer {
namespace {

void add_font(float pixels) {
    // Where Debian, Fedora and Arch keep it. ImGui's own font is sharp only at multiples of 13 pixels.
    constexpr const char* kFontFiles[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                          "/usr/share/fonts/TTF/DejaVuSans.ttf"};
    static constexpr ImWchar kLatinGreekAndCyrillic[] = {0x20, 0x17f, 0x370, 0x4ff, 0};
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = std::round(pixels);
    for (const char* file : kFontFiles) {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(file, ignored)) continue;
        fonts.AddFontFromFileTTF(file, config.SizePixels, &config, kLatinGreekAndCyrillic);
        return;
    }
    config.SizePixels = 13 * std::fmax(std::round(pixels / 15), 1.0f);
    fonts.AddFontDefault(&config);
}

void paint(std::initializer_list<ImGuiCol> parts, ImU32 color) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
}

}  // namespace

void apply_theme(float scale, float density) {
    add_font(15 * scale * density);
    ImGui::GetIO().FontGlobalScale = 1 / density;

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.ScrollbarSize = 10;
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);

    paint({ImGuiCol_Text}, IM_COL32(222, 226, 231, 255));
    paint({ImGuiCol_TextDisabled}, IM_COL32(140, 148, 158, 255));
    paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, IM_COL32(27, 30, 35, 255));
    paint({ImGuiCol_PopupBg}, IM_COL32(35, 39, 45, 255));
    paint({ImGuiCol_FrameBg, ImGuiCol_Header}, IM_COL32(44, 49, 57, 255));
    paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered}, IM_COL32(58, 65, 76, 255));
    paint({ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive}, IM_COL32(72, 82, 96, 255));
    paint({ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram}, IM_COL32(52, 112, 150, 255));
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, kAccentColor);
}

}  // namespace dewdrop::viewer
