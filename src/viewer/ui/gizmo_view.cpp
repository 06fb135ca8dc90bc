// The box around the chosen object, and its handles.

#include "viewer/ui/controls.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

constexpr std::array kHandleColors{IM_COL32(235, 80, 80, 255), IM_COL32(110, 205, 70, 255), IM_COL32(80, 140, 245, 255),
                                   IM_COL32(225, 225, 225, 255)};
constexpr ImU32 kHoveredColor = IM_COL32(255, 215, 90, 255);

void draw_bounds(const Snapshot& snapshot, uint32_t object, const Area& canvas, ImDrawList& list) {
    DrawableList own;
    for (const auto& drawable : *snapshot.drawables) {
        if (drawable->object_id == object + 1) own.push_back(drawable);
    }
    const Bounds box = bounds_of(own);
    const Projector projector(snapshot.camera, canvas.size);
    const auto corner = [&](int bits) {
        return projector.project(mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4)));
    };
    for (int bits = 0; bits < 8 && !box.empty(); ++bits) {
        for (const int axis : {1, 2, 4}) {
            const std::optional<glm::dvec2> from = corner(bits), to = corner(bits | axis);
            if ((bits & axis) == 0 && from && to)
                list.AddLine(to_imgui(canvas.corner + glm::vec2(*from)), to_imgui(canvas.corner + glm::vec2(*to)),
                             IM_COL32(255, 170, 60, 170));
        }
    }
}

}  // namespace

void draw_gizmo(const State& state, const Area& canvas) {
    const std::optional<Gizmo> gizmo = state.gizmo(canvas.size, ems(kGizmoReach));
    if (!gizmo || !state.chosen_object) return;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(to_imgui(canvas.corner), to_imgui(canvas.corner + canvas.size));
    draw_bounds(state.drawn.snapshot, *state.chosen_object, canvas, list);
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
