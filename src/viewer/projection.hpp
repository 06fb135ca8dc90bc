#pragma once

#include <optional>

#include <dewdrop/projector.hpp>

// Between a picture and the world. A place in a picture runs from (0, 0) at the top left to (1, 1).

namespace dewdrop::viewer {

/// For a picture one unit high. The viewer gives all intrinsics a size, so a picture's own does not matter.
inline Projector projector_for(const Camera& camera, double aspect) {
    return {camera, {aspect, 1}};
}

inline glm::dvec2 pixel_of_place(double aspect, const glm::dvec2& place) {
    return place * glm::dvec2(aspect, 1) - 0.5;
}

/// Metres that the picture's height covers at a depth, going by the scale at its middle.
inline double height_seen(Camera camera, double depth) {
    constexpr double kWide = 1000;
    camera.distortion = {};
    return (camera.ortho_height > 0 ? 1 : depth) / projector_for(camera, kWide).intrinsics().fy;
}

inline glm::dvec3 point_seen(const Camera& camera, double aspect, const glm::dvec2& place, double depth) {
    return projector_for(camera, aspect).unproject(pixel_of_place(aspect, place), depth).value_or(camera.position);
}

/// One length of its direction is one metre of depth.
inline Ray ray_through(const Camera& camera, double aspect, const glm::dvec2& place) {
    const glm::dvec3 origin = point_seen(camera, aspect, place, 0);
    return {origin, point_seen(camera, aspect, place, 1) - origin};
}

/// Nothing for a point that the lens does not take in.
inline std::optional<glm::dvec2> place_of(const Projector& projector, double aspect, const glm::dvec3& point) {
    const std::optional<glm::dvec2> pixel = projector.project(point);
    return pixel ? std::optional((*pixel + 0.5) / glm::dvec2(aspect, 1)) : std::nullopt;
}

}  // namespace dewdrop::viewer
