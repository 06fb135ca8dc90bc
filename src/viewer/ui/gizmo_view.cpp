// The box around the chosen object, and its handles.

#include "viewer/ui/controls.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

constexpr std::array kHandleColors{IM_COL32(235, 80, 80, 255), IM_COL32(110, 205, 70, 255), IM_COL32(80, 140, 245, 255),
                                   IM_COL32(225, 225, 225, 255)};
constexpr ImU32 kHoveredColor = IM_COL32(255, 215, 90, 255);
constexpr glm::vec4 kBoundsColor(1, 0.67f, 0.24f, 0.67f);

void draw_bounds(const Snapshot& snapshot, uint32_t object, const Rectangle& canvas, Window& window) {
    DrawableList own;
    for (const auto& drawable : *snapshot.drawables) {
        if (drawable->object_id == object + 1) own.push_back(drawable);
    }
    // The canvas is in the window's corner, and the panels cover what reaches past it.
    window.overlay().box(Projector(snapshot.camera, window.to_pixels(canvas.size)), bounds_of(own), {}, kBoundsColor,
                         1);
}

}  // namespace

void draw_gizmo(const State& state, const Rectangle& canvas, Window& window) {
    const std::optional<Gizmo> gizmo = state.gizmo(canvas.size, ems(kGizmoReach));
    if (!gizmo || !state.chosen_object) return;
    draw_bounds(state.drawn.snapshot, *state.chosen_object, canvas, window);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(to_imgui(canvas.corner), to_imgui(canvas.corner + canvas.size));
    const glm::vec2 pointer = glm::vec2(ImGui::GetMousePos().x, ImGui::GetMousePos().y) - canvas.corner;
    const std::optional<int> hovered = gizmo->handle_near(pointer, ems(kGizmoTolerance));
    for (int handle = 0; handle <= Gizmo::kMiddle; ++handle) {
        std::vector<ImVec2> points;
        for (const glm::dvec2& point : gizmo->handle(handle))
            points.push_back(to_imgui(canvas.corner + glm::vec2(point) + 0.5f));
        if (points.empty()) continue;
        const ImU32 color = hovered == handle ? kHoveredColor : kHandleColors.at(handle);
        list.AddPolyline(points.data(), static_cast<int>(points.size()), color, 0, ems(0.16f));
        const ImVec2 end = points.back();
        const float radius = ems(0.33f);
        if (state.gizmo_mode == GizmoMode::move) list.AddCircleFilled(end, radius, color);
        if (state.gizmo_mode == GizmoMode::scale)
            list.AddRectFilled({end.x - radius, end.y - radius}, {end.x + radius, end.y + radius}, color);
    }
    list.PopClipRect();
}

}  // namespace dewdrop::viewer
