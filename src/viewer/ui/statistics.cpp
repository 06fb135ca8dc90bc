#include <algorithm>

#include <fmt/core.h>

#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

/// With a bar behind it, over `share` of the row.
void draw_figure(std::string name, const std::string& value, double share = 0) {
    std::ranges::replace(name, '_', ' ');
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (share > 0) {
        list.AddRectFilled(corner, {corner.x + width * static_cast<float>(std::min(share, 1.0)), corner.y + ems(1)},
                           ImGui::GetColorU32(ImGuiCol_PlotHistogram, 0.55f));
    }
    list.AddText({corner.x + width - ImGui::CalcTextSize(value.c_str()).x, corner.y}, ImGui::GetColorU32(ImGuiCol_Text),
                 value.c_str());
    ImGui::TextUnformatted(name.c_str());
}

std::string with_commas(double count) {
    std::string digits = fmt::format("{:.0f}", count);
    for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(digits.begin() + place, ',');
    return digits;
}

}  // namespace

void draw_statistics(const State& state) {
    const Drawn& drawn = state.drawn;
    const FrameStats& stats = drawn.stats;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ems(0.15f)});
    ImGui::TextDisabled("%s", stats.device.c_str());
    draw_figure("whole frame", fmt::format("{:.2f} ms", 1000 * drawn.seconds));
    tooltip("With simulation, uploads and reading back");
    draw_figure("on the device", fmt::format("{:.2f} ms", stats.frame_ms));
    ImGui::Separator();
    for (const PassTime& pass : stats.passes)
        draw_figure(pass.name, fmt::format("{:.2f} ms", pass.milliseconds), pass.milliseconds / stats.frame_ms);
    ImGui::Separator();
    for (const auto& [name, count] : stats.counts) {
        if (count != 0 && name != "samples" && name != "cpu_ms") draw_figure(name, with_commas(count));
    }
    ImGui::PopStyleVar();
}

}  // namespace dewdrop::viewer
