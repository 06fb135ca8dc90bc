#include <algorithm>

#include "viewer/projection.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

ImVec2 point_in(const Rectangle& canvas, const glm::vec2& place) {
    return to_imgui(canvas.corner + canvas.size * place);
}

/// A dot with a line along the normal, from green through yellow, at the mean load, to red.
void draw_contacts(const Drawn& drawn, const Rectangle& eye) {
    constexpr size_t kMostShown = 3000;
    const Camera& camera = drawn.snapshot.camera;
    const double aspect = eye.size.x / eye.size.y;
    if (drawn.contacts.empty() || !drawn.error.empty() || !std::isnormal(aspect)) return;
    const Projector projector = projector_for(camera, aspect);
    float mean_force = 1e-9f;
    for (const physics::Contact& contact : drawn.contacts) mean_force += contact.force / drawn.contacts.size();

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.PushClipRect(point_in(eye, {0, 0}), point_in(eye, {1, 1}));
    for (size_t index = 0; index < drawn.contacts.size(); index += drawn.contacts.size() / kMostShown + 1) {
        const physics::Contact& contact = drawn.contacts[index];
        const double length = height_seen(camera, glm::distance(contact.point, camera.position)) * ems(1) / eye.size.y;
        const auto foot = place_of(projector, aspect, contact.point);
        const auto tip = place_of(projector, aspect, contact.point + glm::dvec3(contact.normal) * length);
        if (!foot || !tip) continue;
        const float load = 2 * contact.force / (contact.force + mean_force);
        const ImU32 color = ImColor(load, 2 - load, 0.2f);
        const ImVec2 dot = point_in(eye, *foot);
        const float radius = ems(0.15f);
        list.AddLine(dot, point_in(eye, *tip), color);
        list.AddRectFilled({dot.x - radius, dot.y - radius}, {dot.x + radius, dot.y + radius}, color);
    }
    list.PopClipRect();
}

}  // namespace

Rectangle canvas_area(const State& state, const glm::vec2& window_size) {
    if (!state.shows_panels) return {{0, 0}, window_size};
    // Outside a frame, ImGui knows the font's size only through the font.
    const float font = ImGui::GetIO().Fonts->ConfigData[0].SizePixels * ImGui::GetIO().FontGlobalScale;
    const ImGuiStyle& style = ImGui::GetStyle();
    const glm::vec2 panels(20 * font, font + 2 * (style.FramePadding.y + style.WindowPadding.y));
    return {{0, 0}, glm::ceil(glm::max(window_size - panels, window_size / 2.0f))};
}

std::vector<Pane> draw_canvas(const State& state, const Rectangle& canvas, const Frame* traced) {
    const float split = std::round(state.split_at * canvas.size.x) / canvas.size.x;
    const float realtime_width = canvas.size.x * (!traced ? 1 : state.is_split ? split : 0);
    std::vector<Pane> panes;
    if (state.drawn.picture)
        panes.push_back({state.drawn.picture.get(), canvas, Rectangle{canvas.corner, {realtime_width, canvas.size.y}}});
    if (traced) panes.push_back({traced, canvas, Rectangle{canvas.corner + glm::vec2(realtime_width, 0), canvas.size}});
    if (state.is_tracing && state.is_split) {
        ImGui::GetBackgroundDrawList()->AddLine(point_in(canvas, {split, 0}), point_in(canvas, {split, 1}),
                                                IM_COL32_WHITE, std::max(ems(0.1f), 1.0f));
    }
    if (state.request.options.stereo == Stereo::off) draw_contacts(state.drawn, canvas);
    return panes;
}

}  // namespace dewdrop::viewer
