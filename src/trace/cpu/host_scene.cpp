#include "trace/cpu/host_scene.hpp"

#include <utility>

namespace dewdrop::trace {

bool HostScene::is_current(const Snapshot& snapshot) const {
    const Snapshot& shown = state_->shown;
    return snapshot.drawables == shown.drawables && snapshot.terrain == shown.terrain &&
           snapshot.crowds == shown.crowds && (snapshot.crowds.empty() || snapshot.time == shown.time) &&
           choose_origin(state_->bounds, snapshot.camera.position) == state_->scene.layout.origin;
}

void HostScene::update(const Snapshot& snapshot, AcceleratorType type, const WarningHandler& on_warning) {
    triangles_built_ = 0;
    if (state_ && state_->type != type) state_.reset();
    if (state_ && is_current(snapshot)) return;

    const FlatScene flat = flattener_.flatten(snapshot, on_warning);
    std::unique_ptr<State> state = std::move(state_);
    SceneLayout layout = lay_out_after(flat, choose_origin(flat.bounds, snapshot.camera.position),
                                       state ? std::exchange(state->scene.layout, {}) : SceneLayout());
    if (layout.follows_earlier) {
        state->scene.replace(std::move(layout));
        state->accelerator.update(state->scene.layout.geometry);
    } else {
        state.reset();  // So that there are never two scenes' trees in memory.
        state = std::make_unique<State>(std::move(layout), type);
    }
    state->shown = snapshot;
    state->drawables = flat.drawables;
    state->bounds = flat.bounds;
    triangles_built_ = state->accelerator.triangles_built();
    state_ = std::move(state);
}

}  // namespace dewdrop::trace
