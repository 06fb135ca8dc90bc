// Text over the picture: the status, errors, notices and the list of keys.

#include <algorithm>

#include <fmt/core.h>

#include "viewer/now.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

constexpr ImU32 kLabelBackdrop = IM_COL32(20, 22, 26, 200);

/// `anchor` is the place of the label that lies at the same place of `area`, within a margin.
void draw_label(const std::string& text, const Rectangle& area, const glm::vec2& anchor,
                ImU32 backdrop = kLabelBackdrop) {
    if (text.empty()) return;
    const glm::vec2 margin(ems(0.6f)), padding(ems(0.6f), ems(0.3f));
    const float widest = std::max(area.size.x - 2 * (margin.x + padding.x), ems(8));
    const ImVec2 text_size = ImGui::CalcTextSize(text.c_str(), nullptr, false, widest);
    const glm::vec2 size = glm::vec2(text_size.x, text_size.y) + 2.0f * padding;
    const glm::vec2 corner = glm::floor(area.corner + margin + (area.size - 2.0f * margin - size) * anchor);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(to_imgui(corner), to_imgui(corner + size), backdrop, ems(0.25f));
    list.AddText(nullptr, 0, to_imgui(corner + padding), ImGui::GetColorU32(ImGuiCol_Text), text.c_str(), nullptr,
                 widest);
}

std::string realtime_status(const State& state) {
    const Drawn& drawn = state.drawn;
    if (!drawn.picture) return "";
    std::string text = state.request.view == 0 ? "Real time" : kViews.at(state.request.view).name;
    if (kViews.at(state.request.view).contacts) text += fmt::format(" ({})", drawn.contacts.size());
    if (const Stereo stereo = state.request.options.stereo; stereo != Stereo::off)
        text += fmt::format(", {}", kStereoNames.at(static_cast<size_t>(stereo)));
    return fmt::format("{}   {:.1f} ms   {} x {}", text, drawn.stats.frame_ms, drawn.size.x, drawn.size.y);
}

std::string traced_status(const Traced& traced) {
    if (traced.samples == 0) return "Path tracing...";
    return fmt::format("Path traced   {:.0f} sample{}{}", traced.samples, traced.samples < 1.5 ? "" : "s",
                       traced.is_denoised ? ", denoised" : "");
}

std::string activity(const State& state) {
    constexpr double kNoticeableLag = 1;  // Seconds.
    const Drawn& drawn = state.drawn;
    if (!state.loading.empty()) return "Loading " + state.loading + "...";
    if (state.request.scene && drawn.scene != state.request.scene) return "Preparing the scene...";
    if (drawn.scene && drawn.scene->has_physics && drawn.error.empty() &&
        std::abs(state.request.time - drawn.snapshot.time) > kNoticeableLag * state.timeline.speed) {
        return fmt::format("Simulating up to {:.2f} s...", state.request.time);
    }
    return seconds_now() < state.notice_until ? state.notice : "";
}

void draw_key_list(const Rectangle& canvas) {
    ImGui::SetNextWindowPos(to_imgui(canvas.corner + canvas.size / 2.0f), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowBgAlpha(0.95f);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ems(1.2f), ems(0.9f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ems(0.4f));
    const float room_per_line = (canvas.size.y - ems(2)) / static_cast<float>(bindings().size() + 1);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {0, std::clamp(std::floor(room_per_line) - ems(1), 0.0f, ems(0.35f))});
    ImGui::Begin("Keys", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
    for (const Binding& binding : bindings()) {
        ImGui::TextColored(ImColor(kAccentColor), "%s", binding.input);
        ImGui::SameLine(ems(13));
        ImGui::TextUnformatted(binding.meaning);
    }
    ImGui::TextDisabled("Drop a scene or a model on the window to open it.");
    ImGui::End();
    ImGui::PopStyleVar(3);
}

}  // namespace

void draw_overlays(const State& state, const Rectangle& canvas) {
    if (state.shows_panels) {
        if (!state.is_tracing || state.is_split) draw_label(realtime_status(state), canvas, {0, 0});
        if (state.is_tracing) draw_label(traced_status(state.traced), canvas, {state.is_split ? 1 : 0, 0});
    }
    const std::string& error = state.drawn.error.empty() ? state.error : state.drawn.error;
    constexpr size_t kLongestError = 1500;
    const float line = error.empty() ? 0 : ems(2);
    draw_label(error.substr(0, kLongestError), canvas, {0, 1}, kErrorBackdrop);
    draw_label(activity(state), {canvas.corner + glm::vec2(0, line), canvas.size},
               {0.5f, !state.drawn.picture ? 0.5f
                      : error.empty()      ? 1
                                           : 0});
    if (state.shows_keys) draw_key_list(canvas);
}

}  // namespace dewdrop::viewer
