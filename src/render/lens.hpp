#pragma once

#include <limits>

#include <dewdrop/bounds.hpp>
#include <dewdrop/camera.hpp>

#include "gpu_scene/split_double.hpp"
#include "render/view.h"
#include "shading/camera_model.hpp"

namespace dewdrop::render {

/// A projection of the world onto pixels, in double precision. A View is its rounded form.
struct Lens {
    glm::dvec3 position{0};
    glm::dmat3 axes{1};  ///< Right, up and back.
    glm::uvec2 size{1};
    double focal_length = 1;  ///< Pixels per metre: a metre ahead in perspective, and anywhere in a parallel view.
    glm::dvec2 principal_point{0};  ///< The pixel that the axis passes through.
    double near = 0;
    double depth_range = 0;  ///< Above 0 for a parallel view: how far it sees beyond `near`.
    double reach = std::numeric_limits<float>::max();
    double detail_error = 0;  ///< Pixels.
    double pixel_aspect = 1;  ///< The focal length across over `focal_length`, which is that down.

    bool operator==(const Lens&) const = default;

    glm::dvec3 forward() const { return -axes[2]; }

    glm::dvec2 focal_lengths() const { return {focal_length * pixel_aspect, focal_length}; }

    /// From the axis to the farther edge of the picture, across and down: in metres, a metre ahead if in perspective.
    glm::dvec2 half_extent() const {
        return glm::max(principal_point, glm::dvec2(size) - principal_point) / focal_lengths();
    }

    /// One whose pixel centres see what this one sees `offset` pixels from them.
    Lens shifted(const glm::dvec2& offset) const {
        Lens lens = *this;
        lens.principal_point -= offset;
        return lens;
    }

    /// One that is `offset` metres to the right and up, and sees the plane `focus` metres ahead as this one does.
    Lens sidestepped(const glm::dvec2& offset, double focus) const {
        Lens lens = *this;
        lens.position += axes[0] * offset.x + axes[1] * offset.y;
        lens.principal_point += focal_lengths() * glm::dvec2(offset.x, -offset.y) / focus;
        return lens;
    }

    /// View::to_screen for points relative to `origin`.
    glm::dmat4 to_screen(const glm::dvec3& origin) const;
    View view(const glm::dvec3& origin) const;

    /// False only if all of the box is out of sight.
    bool may_see(const Bounds& box) const;
    /// The least and the greatest distance ahead of any part of a box.
    glm::dvec2 distances_to(const Bounds& box) const;
};

/// The lens of an undistorted pinhole or parallel camera, with clipping planes that suit what is in `scene`.
Lens lens_of(const shading::precise::CameraModel& camera, glm::uvec2 size, const Bounds& scene);

}  // namespace dewdrop::render
