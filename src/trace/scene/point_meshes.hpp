#pragma once

#include <dewdrop/snapshot.hpp>

#include "shading/camera_model.hpp"

namespace dewdrop::trace {

/// Rays hit only triangles, so points become discs and lines become ribbons, which face the camera.
class PointMeshes {
public:
    /// `drawables` itself if it has no points or lines, and the same result again while it and the camera stay the
    /// same. Throws if the triangles would not fit in memory.
    std::shared_ptr<const DrawableList> in_place_of(const std::shared_ptr<const DrawableList>& drawables,
                                                    const shading::precise::CameraModel& camera);

private:
    std::shared_ptr<const DrawableList> source_;
    std::shared_ptr<const DrawableList> result_;
    shading::precise::CameraModel camera_{};
};

}  // namespace dewdrop::trace
