#pragma once

#include <memory>

#include "accel/accelerator.hpp"
#include "trace/scene/flattener.hpp"
#include "trace/scene/trace_scene.hpp"

namespace dewdrop::trace {

/// What the CPU's tracers keep from one snapshot to the next: the scene's arrays, and the trees over them.
class HostScene {
public:
    /// Redoes only what has changed. The snapshot has passed check_snapshot(). After a failure, all is built anew.
    void update(const Snapshot& snapshot, AcceleratorType type, const WarningHandler& on_warning);

    const TraceScene& scene() const { return state_->scene; }
    const Accelerator& accelerator() const { return state_->accelerator; }
    /// Those that the layout's sources refer to: the snapshot's own, then its crowds' and its terrain's.
    const DrawableList& drawables() const { return state_->drawables; }
    /// Those whose trees the last update built from nothing.
    size_t triangles_built() const { return triangles_built_; }

private:
    struct State {
        State(SceneLayout layout, AcceleratorType tree_type)
            : scene(std::move(layout)),
              accelerator(scene.layout.geometry, {traversal_for(tree_type)}),
              type(tree_type) {}

        TraceScene scene;
        Accelerator accelerator;
        AcceleratorType type;
        Snapshot shown;
        DrawableList drawables;
        Bounds bounds;
    };

    bool is_current(const Snapshot& snapshot) const;

    Flattener flattener_;
    std::unique_ptr<State> state_;
    size_t triangles_built_ = 0;
};

}  // namespace dewdrop::trace
