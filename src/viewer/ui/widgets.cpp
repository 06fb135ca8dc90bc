#include "viewer/ui/widgets.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

namespace dewdrop::viewer {

void begin_panel(const char* name, const Rectangle& area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(area.corner));
    ImGui::SetNextWindowSize(to_imgui(area.size));
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
}

std::string row(const char* label) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(std::max(ems(7), ImGui::CalcTextSize(label).x + ems(1.2f)));
    ImGui::SetNextItemWidth(-std::numeric_limits<float>::min());
    return std::string("##") + label;
}

bool slider(const char* label, float& value, float low, float high, const char* format) {
    return ImGui::SliderFloat(row(label).c_str(), &value, low, high, format,
                              ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool magnitude(const char* label, float& value, float least) {
    constexpr float kLargest = 1e9f;
    return ImGui::DragFloat(row(label).c_str(), &value, std::max(value * 0.01f, 0.002f), least, kLargest, "%.4g",
                            ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool color_picker(const char* label, glm::vec3& linear) {
    // What is brighter than white keeps its brightness.
    const float scale = std::max({linear.r, linear.g, linear.b, 1.0f});
    glm::vec3 encoded = glm::convertLinearToSRGB(linear / scale);
    if (!ImGui::ColorEdit3(row(label).c_str(), &encoded.r, ImGuiColorEditFlags_DisplayHex)) return false;
    linear = glm::convertSRGBToLinear(glm::clamp(encoded, 0.0f, 1.0f)) * scale;
    return true;
}

bool chooser(const char* label, size_t& index, size_t count, const std::function<std::string(size_t)>& name_of) {
    if (!ImGui::BeginCombo(row(label).c_str(), name_of(index).c_str(), ImGuiComboFlags_HeightLarge)) return false;
    const size_t before = index;
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(count));
    while (visible.Step()) {
        for (int item = visible.DisplayStart; item < visible.DisplayEnd; ++item) {
            ImGui::PushID(item);
            if (ImGui::Selectable(name_of(item).c_str(), static_cast<size_t>(item) == before)) index = item;
            ImGui::PopID();
        }
    }
    ImGui::EndCombo();
    return index != before;
}

bool lit_button(const char* label, bool is_on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool was_pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return was_pressed;
}

float share_of_row(int count) {
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (count - 1)) / count;
}

void tooltip(const char* text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", text);
}

}  // namespace dewdrop::viewer
