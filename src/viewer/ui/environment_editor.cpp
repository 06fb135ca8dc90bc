#include "viewer/editing/scene_keys.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace dewdrop::viewer {
namespace {

void choose_light(State& state, const Scene& scene) {
    const bool has_image = scene.environment.image != nullptr;
    const std::array names{"Automatic", "Sky", "Even light", "Image"};
    size_t chosen = has_image ? 3 : scene.sky > 0 ? 1 : scene.studio_lighting ? 0 : 2;
    const bool is_chosen = chooser("Light", chosen, has_image ? 4 : 3, [&](size_t index) { return names.at(index); });
    tooltip("Drop an .hdr or .exr image on the window to use it");
    if (!is_chosen) return;
    state.edit([&](SceneText& text) {
        for (const char* key : {"environment.image", "environment.sky", "environment.studio", "environment.color",
                                "environment.intensity"})
            text.erase(key);
        if (chosen == 1) text.set("environment.sky", "true");
        if (chosen == 2) text.set("environment.color", "1");
    });
}

void choose_background(State& state, const Environment& environment) {
    constexpr std::array kNames{"visible", "hidden", "transparent"};
    size_t chosen = environment.transparent ? 2 : environment.backdrop ? 1 : 0;
    if (chooser("Background", chosen, kNames.size(), [&](size_t index) { return kNames.at(index); }))
        state.edit([&](SceneText& text) { text.set("environment.background", kNames.at(chosen)); });
}

}  // namespace

void draw_environment_editor(State& state) {
    const Scene& scene = state.request.scene->data;
    choose_light(state, scene);
    const Surroundings own = surroundings_of(*state.request.scene);
    EnvironmentEdit edit = state.request.edits.environment.value_or(EnvironmentEdit{own, own});
    constexpr float kDimmest = 1e-4f;
    bool changed = !scene.studio_lighting && magnitude("Intensity", edit.after.intensity, kDimmest);
    if (scene.environment.image) changed |= slider("Rotation", edit.after.rotation, -180, 180, "%.0f°");
    changed |= magnitude("Haze", edit.after.haze);
    tooltip("Metres of air that hide 63%; 0 is clear");
    if (changed) state.request.edits.environment = edit;
    choose_background(state, scene.environment);
}

}  // namespace dewdrop::viewer
