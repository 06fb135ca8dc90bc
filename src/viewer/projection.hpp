#pragma once

#include <optional>

#include <dewdrop/rays.hpp>

// Between a picture and the world. A place in a picture runs from (0, 0) at the top left to (1, 1).

namespace dewdrop::viewer {

/// Metres that the picture's height covers at a depth along the view axis.
inline double height_seen(const Camera& camera, double depth) {
    return camera.ortho_height > 0 ? camera.ortho_height : 2 * depth * std::tan(glm::radians(camera.fov) / 2);
}

inline glm::dvec3 point_seen(const Camera& camera, double aspect, const glm::dvec2& place, double depth) {
    const glm::dvec2 across = (place - 0.5) * glm::dvec2(aspect, -1) * height_seen(camera, depth);
    return camera.position + camera.rotation * glm::dvec3(across, -depth);
}

/// One length of its direction is one metre of depth.
inline Ray ray_through(const Camera& camera, double aspect, const glm::dvec2& place) {
    const glm::dvec3 origin = point_seen(camera, aspect, place, 0);
    return {origin, point_seen(camera, aspect, place, 1) - origin};
}

/// Nothing for a point behind the camera.
inline std::optional<glm::dvec2> place_of(const Camera& camera, double aspect, const glm::dvec3& point) {
    const glm::dvec3 local = glm::conjugate(camera.rotation) * (point - camera.position);
    if (local.z >= 0) return std::nullopt;
    return glm::dvec2(local) / (glm::dvec2(aspect, -1) * height_seen(camera, -local.z)) + 0.5;
}

}  // namespace dewdrop::viewer
