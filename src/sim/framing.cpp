#include "sim/framing.hpp"

#include <algorithm>
#include <optional>

#include "scene/bounds.hpp"
#include "shading/camera_model.hpp"

namespace dewdrop {
namespace {

constexpr double kFrameFill = 0.9;       ///< The share of the picture's width or height that the subject takes.
constexpr double kLeastClearance = 0.1;  ///< Between the camera and the subject, as a share of the subject's size.

glm::dvec3 direction_from_angles(double yaw_degrees, double pitch_degrees) {
    const double yaw = glm::radians(yaw_degrees), pitch = glm::radians(pitch_degrees);
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

/// Whether most of the one-sided surface faces down an axis, so that it would be unseen from the usual side.
bool faces_backward(const DrawableList& subject, int axis) {
    double signed_area = 0, area = 0;
    for (const auto& drawable : subject) {
        if (drawable->transforms.empty() || drawable->pose) continue;
        const Mesh& mesh = *drawable->mesh;
        const glm::dmat3 axes(drawable->transforms.front());
        const double mirror = drawable->material->double_sided ? 0 : glm::sign(glm::determinant(axes));
        for (size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
            const auto corner = [&](size_t i) { return axes * glm::dvec3(mesh.positions.at(mesh.indices[first + i])); };
            const double facing = glm::cross(corner(1) - corner(0), corner(2) - corner(0))[axis];
            signed_area += facing * mirror;
            area += std::abs(facing);
        }
    }
    return signed_area < -area / 2;
}

/// If the subject is a room, whose surfaces face inward, with one side left open: the way out through that side.
std::optional<glm::dvec3> opening_of(const DrawableList& subject, const Bounds& bounds) {
    constexpr size_t kMaxRoomTriangles = 200'000;
    glm::dvec3 net_area(0);
    double volume = 0;
    size_t triangles = 0;
    for (const auto& drawable : subject) {
        const Mesh& mesh = *drawable->mesh;
        triangles += mesh.triangle_count() * drawable->transforms.size();
        if (triangles > kMaxRoomTriangles || drawable->pose) return std::nullopt;
        for (const glm::dmat4x3& transform : drawable->transforms) {
            const double mirror = glm::sign(glm::determinant(glm::dmat3(transform)));
            for (size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
                const auto corner = [&](size_t i) {
                    return transform * glm::dvec4(mesh.positions.at(mesh.indices[first + i]), 1);
                };
                const glm::dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) * mirror / 2.0;
                net_area += area;
                volume += glm::dot(area, corner(0) - bounds.center()) / 3;
            }
        }
    }
    const glm::dvec3 size = bounds.size();
    if (volume >= -size.x * size.y * size.z / 2) return std::nullopt;
    if (std::abs(net_area.z) > size.x * size.y / 2) return glm::dvec3(0, 0, glm::sign(net_area.z));
    if (std::abs(net_area.x) > size.z * size.y / 2) return glm::dvec3(glm::sign(net_area.x), 0, 0);
    return std::nullopt;
}

/// The planes that touch the subject and are parallel to the sides of the view, in the camera's axes.
struct Fit {
    Fit(const DrawableList& subject, const Camera& camera, double aspect)
        : slope(shading::slopes_in_view(camera, aspect) * kFrameFill) {
        const glm::dmat3 axes = glm::mat3_cast(camera.rotation);
        const auto along = [&](const glm::dvec3& x, const glm::dvec3& y) {
            return bounds_in(glm::transpose(glm::dmat3(x, y, axes[2])), subject);
        };
        const Bounds upper = along(axes[0] + axes[2] * slope.x, axes[1] + axes[2] * slope.y);
        const Bounds lower = along(axes[0] - axes[2] * slope.x, axes[1] - axes[2] * slope.y);
        high = upper.max;
        low = lower.min;
        const double across = glm::length(glm::dvec2(upper.size() + lower.size())) / 2;
        const double size = across + upper.size().z;
        nearest_z = upper.max.z + (size > 0 ? size : 1) * (camera.ortho_height == 0 ? kLeastClearance : 1);
    }

    /// The least z at which a camera at this x and y holds everything.
    double z_for(const glm::dvec2& xy) const {
        if (slope.y == 0) return nearest_z;
        const glm::dvec2 needed = glm::max(high - xy, xy - low) / slope;
        return std::max({needed.x, needed.y, nearest_z});
    }

    glm::dvec2 slope;    ///< Sideways per unit of depth.
    glm::dvec2 high{0};  ///< The greatest xy + z * slope.
    glm::dvec2 low{0};   ///< The least xy - z * slope.
    double nearest_z = 0;
};

}  // namespace

glm::dvec3 best_view_direction(const DrawableList& subject, const Bounds& bounds) {
    struct FlatView {
        double thinness;  // Of the axis, against the smaller of the other two.
        glm::dvec3 direction;
    };
    // Things that are thin from front to back are meant to be seen from the front, so they qualify sooner.
    const FlatView views[] = {{0.1, direction_from_angles(80, 6)},
                              {0.1, direction_from_angles(15, 55)},
                              {0.25, direction_from_angles(10, 6)}};
    const glm::dvec3 size = bounds.size();
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] >= views[axis].thinness * std::min(size[(axis + 1) % 3], size[(axis + 2) % 3])) continue;
        glm::dvec3 direction = views[axis].direction;
        if (faces_backward(subject, axis)) direction[axis] = -direction[axis];
        return direction;
    }
    return opening_of(subject, bounds).value_or(direction_from_angles(30, 18));
}

glm::dvec3 fitted_position(const DrawableList& subject, const Camera& camera, double aspect) {
    const Fit fit(subject, camera, aspect);
    const glm::dvec2 middle = (fit.high + fit.low) / 2.0;
    return camera.rotation * glm::dvec3(middle, fit.z_for(middle));
}

double fitted_distance(const DrawableList& subject, const Camera& camera, double aspect, const glm::dvec3& target) {
    const glm::dvec3 local = glm::conjugate(camera.rotation) * target;
    return Fit(subject, camera, aspect).z_for(local) - local.z;
}

}  // namespace dewdrop
