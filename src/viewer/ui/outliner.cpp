// The scene's objects by their names, and the one that is chosen.

#include <algorithm>

#include <fmt/core.h>

#include "viewer/editing/scene_keys.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

void draw_object_list(State& state, const std::vector<Object>& objects) {
    constexpr size_t kMostLines = 8;
    const float height =
        ImGui::GetTextLineHeightWithSpacing() * (static_cast<float>(std::min(objects.size(), kMostLines)) + 0.3f);
    if (!ImGui::BeginListBox("##objects", {share_of_row(1), height})) return;
    // What is picked in the picture is scrolled into view.
    int& listed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("listed"), -1);
    if (state.chosen_object && listed != int(*state.chosen_object)) {
        listed = int(*state.chosen_object);
        ImGui::SetScrollY(std::max(ImGui::GetTextLineHeightWithSpacing() * (float(listed) + 0.5f) - height / 2, 0.0f));
    }
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_ButtonActive));
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(objects.size()));
    while (visible.Step()) {
        for (auto index = uint32_t(visible.DisplayStart); index < uint32_t(visible.DisplayEnd); ++index) {
            const Object& object = objects[index];
            ImGui::PushID(static_cast<int>(index));
            if (ImGui::Selectable("##entry", state.chosen_object == index)) {
                state.chosen_object = index;
                listed = int(index);
            }
            ImGui::PopID();
            // A name is shown as it is, whatever ImGui would make of it as a label.
            ImGui::SameLine(ems(object.attachment ? 1.3f : 0.4f));
            const std::string name = object.name.empty() ? fmt::format("object {}", index) : object.name;
            object.visible ? ImGui::Text("%s", name.c_str()) : ImGui::TextDisabled("%s", name.c_str());
            if (object.copies.empty()) continue;
            ImGui::SameLine();
            ImGui::TextDisabled("x %zu", object.copies.size());
        }
    }
    ImGui::PopStyleColor();
    ImGui::EndListBox();
}

bool edit_vector(const char* label, glm::dvec3& vector, float speed) {
    glm::dvec3 typed = vector + 0.0;  // The sum turns -0 into 0.
    if (!ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_Double, &typed.x, 3, speed, nullptr, nullptr, "%.4g",
                            ImGuiSliderFlags_NoRoundToFormat) ||
        !std::isfinite(length(typed)))
        return false;
    vector = typed;
    return true;
}

void edit_transform(State& state, uint32_t index) {
    constexpr std::array kModeNames{"Move (4)", "Turn (5)", "Scale (6)"};
    const float third = share_of_row(kModeNames.size());
    for (size_t number = 0; number < kModeNames.size(); ++number) {
        if (number > 0) ImGui::SameLine();
        if (lit_button(kModeNames.at(number), state.gizmo_mode == GizmoMode(number), third))
            state.gizmo_mode = GizmoMode(number);
    }
    ObjectEdit edit = state.chosen_edit();
    glm::dvec3 angles = degrees_of(edit.after.rotation);
    bool changed =
        edit_vector("Position", edit.after.position, static_cast<float>(state.navigator.camera().convergence / 500));
    if (edit_vector("Rotation", angles, 0.5f)) {
        edit.after.rotation = glm::dquat(radians(angles));
        changed = true;
    }
    changed |= edit_vector("Scale", edit.after.scale, static_cast<float>(length(edit.after.scale) / 300));
    if (changed && !any(equal(edit.after.scale, glm::dvec3(0)))) state.request.edits.objects[index] = edit;
}

/// By its name, the end of its name or its index, in that order, as a Playback finds it. Otherwise the first.
size_t index_of_clip(const std::vector<Clip>& clips, const std::string& wanted) {
    if (wanted.empty()) return 0;
    auto found = std::ranges::find(clips, wanted, &Clip::name);
    if (found == clips.end())
        found = std::ranges::find_if(clips, [&](const Clip& clip) { return clip.name.ends_with('|' + wanted); });
    if (found != clips.end()) return found - clips.begin();
    for (size_t index = 0; index < clips.size(); ++index) {
        if (wanted == std::to_string(index)) return index;
    }
    return 0;
}

void choose_clip(State& state, const Object& object, const std::string& table) {
    const std::vector<Clip>& clips = object.model->clips;
    const auto name_of = [&](size_t clip) {
        return clips[clip].name.empty() ? std::to_string(clip) : clips[clip].name;
    };
    // Past the clips is the rest pose.
    size_t chosen = object.playbacks.empty() ? clips.size() : index_of_clip(clips, object.playbacks[0].clip);
    if (!chooser("Clip", chosen, clips.size() + 1,
                 [&](size_t clip) { return clip < clips.size() ? name_of(clip) : "At rest"; }))
        return;
    state.edit([&](SceneText& text) {
        text.set(table + ".clip", chosen < clips.size() ? in_quotes(name_of(chosen)) : "false");
        if (chosen < clips.size()) return;
        for (const char* key : {".start", ".speed", ".offset", ".loop", ".then"}) text.erase(table + key);
    });
}

void choose_variant(State& state, const Object& object, const std::string& table) {
    const std::vector<std::string>& names = object.variants;
    size_t chosen =
        std::ranges::find(names, state.request.scene->variants.at(state.chosen_object.value_or(0))) - names.begin();
    if (!chooser("Variant", chosen, names.size() + 1,
                 [&](size_t index) { return index < names.size() ? names[index] : "None"; }))
        return;
    state.edit([&](SceneText& text) {
        chosen < names.size() ? text.set(table + ".variant", in_quotes(names[chosen])) : text.erase(table + ".variant");
    });
}

}  // namespace

void draw_outliner(State& state) {
    const std::vector<Object>& objects = state.request.scene->data.objects;
    if (objects.empty()) return ImGui::TextDisabled("There are none.");
    draw_object_list(state, objects);
    if (!state.chosen_object) return;
    const Object& object = objects.at(*state.chosen_object);
    const std::string table = fmt::format("object.{}", *state.chosen_object);
    object.path.empty() ? edit_transform(state, *state.chosen_object) : ImGui::TextDisabled("It follows a path.");
    if (object.model && !object.model->clips.empty()) choose_clip(state, object, table);
    if (!object.variants.empty()) choose_variant(state, object, table);
    bool is_visible = object.visible;
    if (ImGui::Checkbox("Visible", &is_visible))
        state.edit([&](SceneText& text) {
            is_visible ? text.erase(table + ".visible") : text.set(table + ".visible", "false");
        });
}

}  // namespace dewdrop::viewer
