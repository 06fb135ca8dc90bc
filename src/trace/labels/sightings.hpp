#pragma once

#include "trace/labels/surface_finder.hpp"

namespace dewdrop::trace {

/// What each pixel of a view sees, row by row.
struct Sightings {
    const Snapshot& snapshot;
    LabelView view;
    std::span<const LabelledSurface> surfaces;
    std::vector<Intersection> hits;

    /// Null for the background.
    const LabelledSurface* surface_at(size_t pixel) const {
        return hits[pixel].triangle == kNone ? nullptr : &surfaces[hits[pixel].instance];
    }
    glm::dvec2 center_of(size_t pixel) const {
        return glm::dvec2(glm::u64vec2(pixel % view.size.x, pixel / view.size.x)) + 0.5;
    }
    shading::precise::CameraRay ray_at(size_t pixel) const { return ray_through_pixel(view.camera, center_of(pixel)); }
    /// As the depth pass has it.
    double depth_at(size_t pixel) const {
        if (view.camera.type != shading::kPinholeCamera) return hits[pixel].distance;
        return hits[pixel].distance / length(glm::dvec3(ideal_point_at(view.camera, center_of(pixel)).place, 1));
    }
    glm::dvec3 point_at(size_t pixel) const {
        const shading::precise::CameraRay ray = ray_at(pixel);
        return ray.origin + ray.direction * double(hits[pixel].distance);
    }
};

/// Where a view shows a point of the world.
struct Appearance {
    shading::precise::ImagePoint point;
    double distance = 0;         ///< Metres along the ray through it.
    bool is_in_picture = false;  ///< And between the camera's near and far.
};

inline Appearance appearance_in(const LabelView& view, const glm::dvec3& point) {
    const shading::precise::CameraModel& camera = view.camera;
    const glm::dvec3 offset = point - camera.position;
    Appearance appearance{pixel_of_offset(camera, offset), camera.type == shading::kParallelCamera
                                                               ? glm::dot(offset, camera.axes[2])
                                                               : glm::length(offset)};
    const glm::dvec2 place = appearance.point.place;
    const double ahead = clip_distance_per_metre(camera, offset);
    appearance.is_in_picture = appearance.point.is_in_image &&
                               place == glm::clamp(place, glm::dvec2(0), glm::dvec2(view.size)) &&
                               ahead >= camera.near && (camera.far == 0 || ahead <= camera.far);
    return appearance;
}

}  // namespace dewdrop::trace
