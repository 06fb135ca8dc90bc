#include "viewer/editing/gizmo.hpp"

#include <algorithm>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/closest_point.hpp>

#include "viewer/projection.hpp"

namespace dewdrop::viewer {
namespace {

constexpr int kRingPoints = 48;
/// An axis that looks shorter than this share of the others points too nearly at the camera to be dragged along.
constexpr double kShortestAxis = 0.15;
constexpr double kLeastFactor = 1e-3;

}  // namespace

Gizmo::Gizmo(GizmoMode mode, const Camera& camera, const glm::dvec2& size, const glm::dmat4x3& placement,
             const ObjectEdit& edit, double reach)
    : mode_(mode),
      camera_(camera),
      projector_(camera, size),
      edit_(edit),
      to_parent_(edit.before.matrix() * inverse(glm::dmat4(placement))),
      middle_(edit.applied_to(placement)[3]) {
    const std::optional<glm::dvec2> seen = projector_.project(middle_);
    if (!seen) return;
    for (int axis = 0; axis < 3 && mode == GizmoMode::scale; ++axis)
        axes_[axis] = normalize(glm::dvec3(edit.applied_to(placement)[axis]));
    handles_[kMiddle] = {*seen};
    for (int axis = 0; axis < 3; ++axis)
        add_handle(axis, height_seen(camera, distance(middle_, camera.position)) * reach / size.y, reach);
}

void Gizmo::add_handle(int axis, double length, double reach) {
    std::vector<glm::dvec2>& points = handles_.at(axis);
    const bool is_ring = mode_ == GizmoMode::turn;
    for (int step = 0; step <= (is_ring ? kRingPoints : 1); ++step) {
        const double angle = glm::two_pi<double>() * step / kRingPoints;
        const glm::dvec3 offset =
            is_ring ? axes_[(axis + 1) % 3] * std::cos(angle) + axes_[(axis + 2) % 3] * std::sin(angle)
                    : axes_[axis] * double(step);
        const std::optional<glm::dvec2> seen = projector_.project(middle_ + offset * length);
        if (!seen) return points.clear();
        points.push_back(*seen);
    }
    if (!is_ring && distance(points[0], points[1]) < kShortestAxis * reach) points.clear();
}

std::optional<int> Gizmo::handle_near(const glm::dvec2& place, double tolerance) const {
    if (handles_[kMiddle].empty()) return std::nullopt;
    if (mode_ != GizmoMode::turn && distance(place, handles_[kMiddle][0]) < tolerance) return kMiddle;
    std::optional<int> nearest;
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<glm::dvec2>& points = handles_.at(axis);
        for (size_t end = 1; end < points.size(); ++end) {
            if (points[end - 1] == points[end]) continue;
            const double away = distance(place, glm::closestPointOnLine(place, points[end - 1], points[end]));
            if (away >= tolerance) continue;
            tolerance = away;
            nearest = axis;
        }
    }
    return nearest;
}

double Gizmo::along(int axis, const glm::dvec2& place) const {
    const Ray ray = projector_.ray(place);
    const double cosine = dot(axes_[axis], ray.direction);
    return dot(ray.origin - middle_, axes_[axis] - ray.direction * cosine) / std::max(1 - cosine * cosine, 1e-6);
}

glm::dvec3 Gizmo::shift_of(int handle, const glm::dvec2& from, const glm::dvec2& to) const {
    if (handle != kMiddle) return axes_[handle] * (along(handle, to) - along(handle, from));
    const glm::dvec3 ahead = camera_.rotation * glm::dvec3(0, 0, -1);
    const bool is_flat = camera_.projection == Projection::perspective;
    const double depth = is_flat ? dot(middle_ - camera_.position, ahead) : distance(middle_, camera_.position);
    return projector_.unproject(to, depth).value_or(middle_) - projector_.unproject(from, depth).value_or(middle_);
}

ObjectEdit Gizmo::dragged(int handle, const glm::dvec2& from, const glm::dvec2& to) const {
    ObjectEdit edit = edit_;
    const glm::dvec2 middle = handles_[kMiddle].at(0);
    if (mode_ == GizmoMode::move) {
        edit.after.position += to_parent_ * shift_of(handle, from, to);
    } else if (mode_ == GizmoMode::turn) {
        // Rows run down, so this is clockwise, which is a turn about an axis that points away from the camera.
        const glm::dvec2 first = from - middle, last = to - middle;
        const double angle = std::atan2(first.x * last.y - first.y * last.x, dot(first, last));
        const double side = dot(axes_[handle], projector_.ray(middle).direction) > 0 ? 1 : -1;
        const glm::dvec3 axis = normalize(to_parent_ * axes_[handle]) * glm::sign(determinant(to_parent_));
        edit.after.rotation = normalize(glm::angleAxis(angle * side, axis) * edit.after.rotation);
    } else if (handle == kMiddle) {
        constexpr double kPixelsToDouble = 100;
        edit.after.scale *= std::exp2((to.x - from.x + from.y - to.y) / kPixelsToDouble);
    } else {
        edit.after.scale[handle] *= std::max(along(handle, to) / along(handle, from), kLeastFactor);
    }
    return std::isfinite(length(edit.after.position) + length(edit.after.scale) + length(edit.after.rotation)) ? edit
                                                                                                               : edit_;
}

}  // namespace dewdrop::viewer
