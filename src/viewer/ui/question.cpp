// What is asked before edits would be lost.

#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {

void draw_question(State& state) {
    constexpr const char* kName = "Unsaved edits";
    if (state.question != Question::none && !ImGui::IsPopupOpen(kName)) ImGui::OpenPopup(kName);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    if (!ImGui::BeginPopupModal(kName, nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoDecoration))
        return;
    const std::string file = state.document.text() ? state.document.text()->path().filename().string() : "";
    const bool has_changed = state.question == Question::changed_on_disk;
    ImGui::Text(has_changed ? "%s has changed on disk, and you have edits here." : "Save your edits to %s?",
                file.c_str());
    ImGui::Spacing();
    if (!has_changed) {
        if (ImGui::Button("Save (Enter)")) state.answer = Answer::save;
        ImGui::SameLine();
    }
    if (ImGui::Button(has_changed ? "Drop them and reload (Delete)" : "Drop them (Delete)"))
        state.answer = Answer::discard;
    ImGui::SameLine();
    if (ImGui::Button("Keep editing (Escape)")) state.answer = Answer::cancel;
    if (state.question == Question::none) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace dewdrop::viewer
