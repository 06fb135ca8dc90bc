#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {

void draw_time_bar(State& state, const Rectangle& canvas) {
    Timeline& timeline = state.timeline;
    begin_panel("Time", {{0, canvas.size.y}, {canvas.size.x, ImGui::GetIO().DisplaySize.y - canvas.size.y}},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (lit_button(timeline.is_playing ? "Pause###play" : "Play###play", timeline.is_playing, ems(4)))
        state.set_playing(!timeline.is_playing);
    tooltip("Space");
    for (const int steps : {-1, 1}) {
        ImGui::SameLine();
        if (ImGui::ArrowButton(steps < 0 ? "back" : "on", steps < 0 ? ImGuiDir_Left : ImGuiDir_Right))
            timeline.step(steps);
        tooltip(steps < 0 ? "One step back (Left)" : "One step on (Right)");
    }

    ImGui::SameLine();
    ImGui::SetNextItemWidth(-ems(9));
    double time = timeline.time();
    const double start = 0, end = timeline.end();
    if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &end, "%.2f s",
                            ImGuiSliderFlags_NoRoundToFormat)) {
        timeline.is_playing = false;
        if (std::isfinite(time)) timeline.seek(time);
    }

    ImGui::SameLine();
    ImGui::SetNextItemWidth(ems(4));
    ImGui::DragFloat("##speed", &timeline.speed, 0.01f, 0.05f, 8, "%.2fx", ImGuiSliderFlags_AlwaysClamp);
    tooltip("Speed");
    ImGui::SameLine();
    ImGui::Checkbox("Loop", &timeline.loops);
    ImGui::End();
}

}  // namespace dewdrop::viewer
