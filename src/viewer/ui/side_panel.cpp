#include <algorithm>

#include <fmt/core.h>

#include "viewer/editing/scene_keys.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

constexpr float kWidestAperture = 0.01f;
constexpr float kNearestFocus = 1e-3f;  ///< Metres.

bool edit_display(DisplayOptions& display) {
    bool changed = slider("Exposure", display.exposure, -8, 8, "%+.1f stops");
    constexpr std::array kToneMapNames{"PBR Neutral", "AgX", "ACES", "None"};
    auto tone_map = static_cast<size_t>(display.tone_map);
    changed |=
        chooser("Tone map", tone_map, kToneMapNames.size(), [&](size_t index) { return kToneMapNames.at(index); });
    display.tone_map = static_cast<ToneMap>(tone_map);

    constexpr float kDaylightKelvin = 6500;
    float kelvin = display.white_balance > 0 ? display.white_balance : kDaylightKelvin;
    if (slider("White balance", kelvin, 1700, 12000, display.white_balance > 0 ? "%.0f K" : "off")) {
        display.white_balance = kelvin;
        changed = true;
    }
    return slider("Tint", display.tint, -1, 1, "%+.2f") || changed;
}

void draw_view_section(State& state) {
    RenderOptions& options = state.request.options;
    size_t view = state.request.view, stereo = static_cast<size_t>(options.stereo);
    if (chooser("Show", view, kViews.size(), [](size_t index) { return kViews.at(index).name; })) state.set_view(view);
    if (chooser("Stereo", stereo, kStereoNames.size(), [](size_t index) { return kStereoNames.at(index); }))
        state.set_stereo(static_cast<Stereo>(stereo));
    bool alternates = state.request.alternates_eyes;
    if (ImGui::Checkbox("Frame-sequential stereo", &alternates)) state.set_alternating_eyes(alternates);
    if (edit_display(options.display)) state.revise();

    const float width = share_of_row(2);
    const bool is_split = state.is_tracing && state.is_split;
    if (lit_button("Path trace", state.is_tracing, width)) state.set_tracing(!state.is_tracing);
    tooltip("P");
    ImGui::SameLine();
    if (lit_button("Split", is_split, width)) state.set_split(!is_split);
    tooltip("Real time beside path tracing (X)");
    if (state.is_tracing) ImGui::Checkbox("Denoise", &state.denoises);
}

/// Returns its number, from 0 for the scene's first.
size_t choose_camera(State& state) {
    const Scene& scene = state.request.scene->data;
    const auto other = std::ranges::find(scene.other_cameras, state.request.camera_name, &SceneCamera::name);
    size_t chosen = other == scene.other_cameras.end() ? 0 : other - scene.other_cameras.begin() + 1;
    const auto name_of = [&](size_t index) {
        return index == 0 ? scene.camera.name : scene.other_cameras[index - 1].name;
    };
    if (!scene.other_cameras.empty() && chooser("Camera", chosen, scene.other_cameras.size() + 1, name_of)) {
        state.request.camera_name = chosen == 0 ? "" : name_of(chosen);
        state.navigator.return_to_scene();
    }
    return chosen;
}

void draw_camera_section(State& state) {
    Navigator& navigator = state.navigator;
    const size_t chosen = choose_camera(state);
    constexpr std::array kModeNames{"Orbit", "Fly", "Walk"};
    const float third = share_of_row(kModeNames.size());
    for (size_t index = 0; index < kModeNames.size(); ++index) {
        const auto mode = static_cast<CameraMode>(index);
        if (index > 0) ImGui::SameLine();
        if (lit_button(kModeNames.at(index), navigator.mode() == mode, third)) navigator.set_mode(mode);
    }

    Camera camera = navigator.camera();
    const auto edit = [&](double& field, const auto& widget) {
        auto value = static_cast<float>(field);
        if (!widget(value)) return;
        field = value;
        navigator.set_camera(camera);
    };
    if (camera.ortho_height == 0)
        edit(camera.fov, [](float& fov) { return slider("Field of view", fov, 5, 130, "%.0f°"); });
    if (camera.ortho_height == 0 && camera.projection == Projection::perspective) {
        bool has_aperture = camera.f_number > 0;
        if (ImGui::Checkbox("Depth of field", &has_aperture)) navigator.set_depth_of_field(has_aperture);
        tooltip("Double click on the picture to focus");
        if (has_aperture && camera.f_number > 0) {
            edit(camera.f_number, [](float& stop) { return magnitude("f-number", stop, kWidestAperture); });
            edit(camera.focus_distance, [](float& metres) { return magnitude("Focus", metres, kNearestFocus); });
        }
    }
    if (state.request.options.stereo != Stereo::off || state.request.alternates_eyes)
        edit(camera.eye_distance, [](float& metres) { return magnitude("Eyes apart", metres); });

    const float half = share_of_row(2);
    if (lit_button("Scene's camera", navigator.follows_scene(), half)) navigator.return_to_scene();
    tooltip("F");
    ImGui::SameLine();
    if (ImGui::Button("Keep this view", {half, 0}))
        state.edit([&](SceneText& text) {
            write_camera(navigator.camera(), navigator.pivot(), table_of_camera(text, chosen), text);
        });
    tooltip("Makes it the scene's camera");
}

void draw_rendering_section(State& state) {
    RenderOptions& options = state.request.options;
    constexpr std::array kRasterizerNames{"Automatic", "Compute", "Hardware"};
    auto rasterizer = static_cast<size_t>(options.rasterizer);
    bool changed = chooser("Rasteriser", rasterizer, kRasterizerNames.size(),
                           [&](size_t index) { return kRasterizerNames.at(index); });
    options.rasterizer = static_cast<Rasterizer>(rasterizer);
    changed |= slider("Detail error", options.detail_error, 0, 16, "%.1f pixels");
    changed |= slider("Bloom", options.bloom, 0, 0.3f);
    changed |= ImGui::Checkbox("Global illumination", &options.global_illumination);
    changed |= ImGui::Checkbox("Shadows", &options.shadows);
    changed |= ImGui::Checkbox("Ambient occlusion", &options.ambient_occlusion);
    changed |= ImGui::Checkbox("Culling", &options.culling);
    changed |= ImGui::Checkbox("Automatic exposure", &options.display.auto_exposure);
    ImGui::Checkbox("Fewer pixels while moving", &state.adapts_resolution);
    if (changed) state.revise();
}

void draw_warnings(const State& state) {
    if (state.warnings.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, kWarningColor);
    const bool is_open =
        ImGui::CollapsingHeader(fmt::format("Warnings ({})###warnings", state.warnings.size()).c_str());
    ImGui::PopStyleColor();
    if (!is_open) return;
    for (const std::string& warning : state.warnings) ImGui::TextWrapped("%s", warning.c_str());
}

void draw_document_buttons(State& state, float width) {
    const auto button = [&](const char* label, bool is_enabled, const char* keys) {
        ImGui::BeginDisabled(!is_enabled);
        const bool was_pressed = ImGui::Button(label, {width, 0});
        ImGui::EndDisabled();
        tooltip(keys);
        return was_pressed;
    };
    if (button("Save", state.document.is_edited(), "Ctrl + S")) state.wants_to_save = true;
    ImGui::SameLine();
    if (button("Undo", state.document.can_undo(), "Ctrl + Z")) state.undo();
    ImGui::SameLine();
    if (button("Redo", state.document.can_redo(), "Ctrl + Y")) state.redo();
}

template <typename Draw>
void section(const char* title, bool starts_open, State& state, const Draw& draw) {
    if (!ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0)) return;
    ImGui::PushID(title);
    draw(state);
    ImGui::PopID();
    ImGui::Spacing();
}

}  // namespace

void draw_side_panel(State& state, const Rectangle& canvas) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    begin_panel("Side", {{canvas.size.x, 0}, {window.x - canvas.size.x, window.y}});
    const float third = share_of_row(3);
    if (lit_button("Keys (H)", state.shows_keys, third)) state.shows_keys = !state.shows_keys;
    ImGui::SameLine();
    if (ImGui::Button("Screenshot", {third, 0})) state.shot = Shot::picture;
    tooltip("Save the picture (F12)");
    ImGui::SameLine();
    if (ImGui::Button("Reload", {third, 0})) state.wants_reload = true;
    tooltip("Saving a file also reloads (R)");
    draw_document_buttons(state, third);

    draw_warnings(state);
    if (state.drawn.picture) {
        section("Objects", true, state, draw_outliner);
        section("View", true, state, draw_view_section);
        section("Camera", true, state, draw_camera_section);
        section("Environment", false, state, draw_environment_editor);
        section("Lights", false, state, draw_light_editor);
        section("Materials", false, state, draw_material_editor);
        section("Rendering", false, state, draw_rendering_section);
        section("Frame", true, state, draw_statistics);
    }
    ImGui::End();
}

}  // namespace dewdrop::viewer
