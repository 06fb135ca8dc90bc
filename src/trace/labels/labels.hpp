#pragma once

#include <dewdrop/frame.hpp>

#include "trace/labels/surface_finder.hpp"
#include "trace/scene/point_meshes.hpp"

// Every renderer takes its labels from here, so they are the same in all of them.

namespace dewdrop::trace {

/// A snapshot, and the camera or the eye that sees it.
struct LabelledInstant {
    const Snapshot& snapshot;
    shading::precise::CameraModel camera;
};

struct LabelRequest {
    uvec2 size{0};
    std::span<const Pass> passes;  ///< Any of the labels, depth, id and motion.
    bool objects = false;
    LabelledInstant now;
    LabelledInstant before;
    LabelledInstant after;
};

constexpr bool is_label(Pass pass) {
    return pass >= Pass::instance;
}

/// A frame with only those passes and the objects. The snapshots have passed check_snapshot().
Frame find_labels(const LabelRequest& request, SurfaceFinder& finder, PointMeshes& points);

}  // namespace dewdrop::trace
