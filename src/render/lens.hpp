#pragma once

#include <limits>

#include <dewdrop/bounds.hpp>
#include <dewdrop/camera.hpp>

#include "render/view.h"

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

    bool operator==(const Lens&) const = default;

    glm::dvec3 forward() const { return -axes[2]; }

    /// One whose pixel centres see what this one sees `offset` pixels from them.
    Lens shifted(const glm::dvec2& offset) const {
        Lens lens = *this;
        lens.principal_point -= offset;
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

/// The lens of a camera whose picture has `size` pixels, with clipping planes that suit what is in `scene`.
Lens camera_lens(const Camera& camera, glm::uvec2 size, const Bounds& scene);

/// A float and the float that remains, which together hold about 48 bits.
std::pair<glm::vec3, glm::vec3> split_double(const glm::dvec3& value);

}  // namespace dewdrop::render
