#include "viewer/navigator.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "viewer/projection.hpp"

namespace dewdrop::viewer {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;
constexpr double kZoomPerNotch = 1.15;
constexpr double kNearestPivot = 1e-6, kFarthestPivot = 1e9;  ///< Metres.
constexpr double kKneeHeight = 0.5;                           ///< Metres: what is lower is stepped onto.

/// From the camera's right, which unlike its axis still tells the heading when it looks straight down.
double heading_of(const glm::dquat& rotation) {
    const glm::dvec3 right = rotation * glm::dvec3(1, 0, 0);
    return std::atan2(-right.z, right.x);
}

glm::dquat level_rotation(double heading, double pitch = 0) {
    return glm::angleAxis(heading, glm::dvec3(0, 1, 0)) * glm::angleAxis(pitch, glm::dvec3(1, 0, 0));
}

}  // namespace

glm::dvec3 Navigator::pivot() const {
    return camera_.position + camera_.rotation * glm::dvec3(0, 0, -camera_.convergence);
}

void Navigator::follow(const Camera& scene_camera) {
    if (follows_scene()) camera_ = scene_camera;
    has_camera_ = true;
}

void Navigator::return_to_scene() {
    follows_scene_ = true;
    if (mode_ == CameraMode::walk) mode_ = CameraMode::orbit;
}

void Navigator::set_mode(CameraMode mode) {
    mode_ = mode;
    has_landed_ = false;
    pace_ = 1;
    if (mode == CameraMode::walk || (mode == CameraMode::fly && camera_.ortho_height > 0)) {
        follows_scene_ = false;
        camera_.ortho_height = 0;
    }
}

void Navigator::set_camera(const Camera& camera) {
    camera_ = camera;
    follows_scene_ = false;
}

void Navigator::set_depth_of_field(bool on) {
    constexpr double kUsualFNumber = 2;
    follows_scene_ = false;
    camera_.f_number = on ? kUsualFNumber : 0;
    camera_.focus_distance = camera_.convergence;
}

void Navigator::turn(const glm::dvec2& drag) {
    follows_scene_ = false;
    const glm::dvec3 center = pivot();
    const glm::dvec2 angles = drag * (mode_ == CameraMode::orbit ? std::numbers::pi : 2 * glm::radians(camera_.fov));
    const double pitch = std::asin(std::clamp((camera_.rotation * glm::dvec3(0, 0, -1)).y, -1.0, 1.0));
    camera_.rotation = level_rotation(heading_of(camera_.rotation) - angles.x,
                                      std::clamp(pitch - angles.y, -kQuarterTurn, kQuarterTurn));
    if (mode_ == CameraMode::orbit) camera_.position += center - pivot();
}

void Navigator::pan(const glm::dvec2& drag) {
    if (mode_ == CameraMode::walk) return turn(drag);
    follows_scene_ = false;
    camera_.position += camera_.rotation * glm::dvec3(-drag.x, drag.y, 0) * height_seen(camera_, camera_.convergence);
}

void Navigator::zoom(double notches) {
    const double factor = std::pow(kZoomPerNotch, notches);
    if (mode_ != CameraMode::orbit) {
        pace_ = std::clamp(pace_ * factor, 1e-3, 1e3);
        return;
    }
    follows_scene_ = false;
    if (camera_.ortho_height > 0) {
        camera_.ortho_height = std::clamp(camera_.ortho_height / factor, kNearestPivot, kFarthestPivot);
        return;
    }
    const glm::dvec3 center = pivot();
    camera_.convergence = std::clamp(camera_.convergence / factor, kNearestPivot, kFarthestPivot);
    camera_.position += center - pivot();
}

void Navigator::focus(const glm::dvec3& point) {
    follows_scene_ = false;
    camera_.convergence = std::max(glm::distance(camera_.position, point), kNearestPivot);
    camera_.focus_distance = camera_.convergence;
    if (camera_.ortho_height > 0) {
        camera_.position += point - pivot();
    } else if (point != camera_.position) {
        camera_.look_at(point);
    }
}

void Navigator::travel(const glm::dvec3& way, double seconds, const Ground* ground) {
    if (mode_ == CameraMode::walk) {
        if (ground) walk(way, kWalkingSpeed * pace_ * seconds, *ground);
    } else if (way != glm::dvec3(0)) {
        follows_scene_ = false;
        const glm::dvec3 direction = camera_.rotation * glm::dvec3(way.x, 0, way.z) + glm::dvec3(0, way.y, 0);
        camera_.position += direction * (camera_.convergence / 2 * pace_ * seconds);
    }
}

void Navigator::walk(const glm::dvec3& way, double metres, const Ground& ground) {
    const double heading = heading_of(camera_.rotation);
    if (!std::exchange(has_landed_, true)) {
        // A camera that frames a scene is often beyond the edge of its floor.
        const glm::dvec3 center = pivot();
        const std::optional<double> under_pivot = ground.height_below(center + glm::dvec3(0, kKneeHeight, 0));
        const double floor = ground.height_below(camera_.position).value_or(under_pivot.value_or(0));
        camera_.position.y = floor + kEyeHeight;
        camera_.rotation = level_rotation(heading);
    }
    // In strides short enough that no stair or slope is taken for a wall.
    constexpr double kStride = 0.2, kMostStrides = 1000;
    const glm::dvec3 whole = level_rotation(heading) * glm::dvec3(way.x, 0, way.z) * metres;
    const int strides = static_cast<int>(std::min(std::ceil(glm::length(whole) / kStride), kMostStrides));
    for (int stride = 0; stride < strides; ++stride) {
        const glm::dvec3 to_knee(0, kKneeHeight - kEyeHeight, 0);
        camera_.position += ground.slide(camera_.position + to_knee, whole / static_cast<double>(strides));
        if (const auto floor = ground.height_below(camera_.position + to_knee))
            camera_.position.y = *floor + kEyeHeight;
    }
}

}  // namespace dewdrop::viewer
