#include "sim/camera_rig.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/name_list.hpp"
#include "sim/framing.hpp"

namespace dewdrop {
namespace {

constexpr double kFramingFov = 35;  ///< Degrees: a longer lens than the default, which distorts a subject less.
constexpr double kFisheyeFov = 180;
constexpr int kOrbitViews = 12;
constexpr double kFullTurn = 360;

glm::dvec3 forward_of(const Camera& camera) {
    return camera.rotation * glm::dvec3(0, 0, -1);
}

bool has_target(const SceneCamera& camera) {
    return camera.target ||
           std::ranges::any_of(camera.path, [](const CameraKey& key) { return key.target.has_value(); });
}

Carrier find_focus(const Attachment& focus, const ActorSet& actor_set) {
    const std::optional<Carrier> carrier = actor_set.find_carrier(focus);
    if (carrier && !focus.object.empty()) return *carrier;
    NameList known(kMostObjectsListed);
    for (const Actor& actor : actor_set.actors()) known.add(actor.name());
    fail("no object is named \"{}\", to focus on; the scene has {}", focus.object, known.text());
}

}  // namespace

CameraRig::CameraRig(SceneCamera settings, const ActorSet& actor_set, std::shared_ptr<const Subject> subject,
                     std::shared_ptr<const Terrain> terrain)
    : settings_(std::move(settings)),
      subject_(std::move(subject)),
      terrain_(std::move(terrain)),
      model_camera_(find_model_camera(actor_set)) {
    if (!std::ranges::is_sorted(settings_.path, {}, &CameraKey::time)) fail("the times of the camera's path must rise");
    if (settings_.attachment) {
        carrier_ = actor_set.find_carrier(*settings_.attachment);
        if (!carrier_) fail("no object is named \"{}\", to attach the camera to", settings_.attachment->object);
        settings_.position = settings_.position.value_or(glm::dvec3(0));
        if (!has_target(settings_)) settings_.rotation = settings_.rotation.value_or(glm::dquat(1, 0, 0, 0));
    }
    if (!(settings_.shutter >= 0 && std::isfinite(settings_.shutter)))
        fail("the camera's shutter is {}; expected 0 or more seconds", settings_.shutter);
    if (settings_.focus) focus_ = find_focus(*settings_.focus, actor_set);
    key_rotations_ = key_rotations();
}

std::optional<CameraRig::ModelCamera> CameraRig::find_model_camera(const ActorSet& actor_set) const {
    const bool is_placed = settings_.position || !settings_.path.empty();
    if (settings_.node.empty() &&
        (settings_.attachment || !settings_.subject.empty() || (is_placed && actor_set.actors().size() > 1)))
        return std::nullopt;
    NameList known;
    for (size_t actor = 0; actor < actor_set.actors().size(); ++actor) {
        const std::vector<Node>& nodes = actor_set.actors()[actor].model().nodes;
        for (size_t node = 0; node < nodes.size(); ++node) {
            if (!nodes[node].camera) continue;
            if (settings_.node.empty() || settings_.node == nodes[node].name) return ModelCamera{actor, node};
            known.add(nodes[node].name);
        }
    }
    if (settings_.node.empty()) return std::nullopt;
    fail("no model has a camera on a node \"{}\"; they have {}", settings_.node, known.text());
}

RotationKeys CameraRig::key_rotations() const {
    RotationKeys rotations;
    if (std::ranges::none_of(settings_.path, [](const CameraKey& key) { return key.rotation.has_value(); })) return {};
    for (const CameraKey& key : settings_.path) {
        const std::optional<glm::dvec3> target =
            key.target || settings_.rotation ? key.target : settings_.target.value_or(center());
        rotations.push_back({key.time, glm::normalize(key.rotation.value_or(
                                           aimed({.position = key.position}, target).camera.rotation))});
    }
    return rotations;
}

Camera CameraRig::with_lens(Camera camera) const {
    const bool is_calibrated = settings_.intrinsics || settings_.distortion != Distortion();
    if (settings_.fov || settings_.projection || is_calibrated) camera.ortho_height = 0;
    if (settings_.projection == Projection::fisheye) camera.fov = kFisheyeFov;
    camera.projection = settings_.projection.value_or(camera.projection);
    camera.fov = settings_.fov.value_or(camera.fov);
    camera.ortho_height = settings_.ortho_height.value_or(camera.ortho_height);
    if (settings_.intrinsics) camera.intrinsics = settings_.intrinsics;
    if (is_calibrated) camera.distortion = settings_.distortion;
    camera.near = settings_.near.value_or(camera.near);
    camera.far = settings_.far.value_or(camera.far);
    camera.eye_distance = settings_.eye_distance.value_or(camera.eye_distance);
    return camera;
}

/// The camera keeps its rotation, and converges at the depth of the middle of the scene.
CameraRig::Shot CameraRig::as_turned(const Camera& camera) const {
    const double depth = carrier_ ? 0 : glm::dot(center() - camera.position, forward_of(camera));
    return {camera, camera.position + forward_of(camera) * (depth > 0 ? depth : camera.convergence)};
}

CameraRig::Shot CameraRig::aimed(Camera camera, const std::optional<glm::dvec3>& target) const {
    if (target && *target != camera.position) {
        camera.look_at(*target, settings_.up);
        return {camera, *target};
    }
    camera.rotation = settings_.rotation.value_or(camera.rotation);
    return as_turned(camera);
}

CameraRig::Shot CameraRig::on_path(Camera camera, double time) const {
    const std::vector<CameraKey>& keys = settings_.path;
    const glm::dvec3 usual_target = settings_.target.value_or(center());
    const double usual_fov = camera.fov;
    const auto [narrowest, widest] =
        std::ranges::minmax(keys, {}, [&](const CameraKey& key) { return key.fov.value_or(usual_fov); });
    camera.position = along_path(keys, time, [](const CameraKey& key) { return key.position; });
    camera.fov = std::clamp(along_path(keys, time, [&](const CameraKey& key) { return key.fov.value_or(usual_fov); }),
                            narrowest.fov.value_or(usual_fov), widest.fov.value_or(usual_fov));
    if (!key_rotations_.empty()) {
        camera.rotation = rotation_along_path(key_rotations_, time);
        return as_turned(camera);
    }
    if (settings_.rotation) return aimed(camera, std::nullopt);
    return aimed(camera,
                 along_path(keys, time, [&](const CameraKey& key) { return key.target.value_or(usual_target); }));
}

CameraRig::Shot CameraRig::framed(double aspect) const {
    Camera camera = with_lens({.fov = kFramingFov});
    const glm::dvec3 target = settings_.target.value_or(center());
    const auto& [subject, bounds] = *subject_;
    if (bounds.empty()) {
        camera.position = target + glm::dvec3(0, 0, camera.convergence);
        return aimed(camera, target);
    }
    camera.look_at(-best_view_direction(subject, bounds), settings_.up);
    camera.rotation = settings_.rotation.value_or(camera.rotation);
    if (!settings_.target && settings_.orbit == 0) {
        camera.position = fitted_position(subject, camera, aspect);
        return aimed(camera, std::nullopt);
    }
    double distance = glm::length(bounds.size()) / 2;
    for (int view = 0; view < (settings_.orbit == 0 ? 1 : kOrbitViews); ++view) {
        Camera turned = camera;
        turned.rotation = glm::angleAxis(glm::radians(kFullTurn * view / kOrbitViews), glm::normalize(settings_.up)) *
                          camera.rotation;
        distance = std::max(distance, fitted_distance(subject, turned, aspect, target));
    }
    camera.position = target - forward_of(camera) * distance;
    return {camera, target};
}

CameraRig::Shot CameraRig::shot_at(double time, double aspect, const ActorSet& actor_set) {
    Camera camera =
        with_lens(model_camera_ ? actor_set.actors()[model_camera_->actor].camera_of(model_camera_->node) : Camera());
    if (!settings_.path.empty()) return on_path(camera, time);
    if (settings_.position) {
        camera.position = *settings_.position;
        return aimed(camera, settings_.target || settings_.rotation ? settings_.target : center());
    }
    if (model_camera_) return aimed(camera, settings_.target);
    if (aspect != framed_aspect_) framed_ = framed(aspect);
    framed_aspect_ = aspect;
    return framed_;
}

Camera CameraRig::camera_at(double time, double aspect, const ActorSet& actor_set) {
    auto [camera, target] = shot_at(time, aspect, actor_set);
    const double to_target = glm::distance(camera.position, target);
    camera.convergence = settings_.convergence.value_or(to_target);
    if (settings_.orbit != 0) {
        const glm::dquat turn = glm::angleAxis(glm::radians(settings_.orbit * time), glm::normalize(settings_.up));
        camera.position = target + turn * (camera.position - target);
        camera.rotation = turn * camera.rotation;
    }
    if (carrier_) {
        const Transform frame = actor_set.actors()[carrier_->actor].frame_of(carrier_->node);
        camera.position = frame.position + frame.rotation * camera.position;
        camera.rotation = frame.rotation * camera.rotation;
    } else if (settings_.on_terrain && terrain_) {
        camera.position.y += height_at(*terrain_, camera.position.x, camera.position.z);
        if (has_target(settings_) && key_rotations_.empty())
            camera = aimed(camera, target + glm::dvec3(0, height_at(*terrain_, target.x, target.z), 0)).camera;
    }
    if (settings_.f_number != 0) {
        camera.f_number = settings_.f_number;
        camera.sensor_height = settings_.sensor_height.value_or(camera.sensor_height);
        camera.focus_distance = focus_distance(camera, to_target, actor_set);
    }
    return camera;
}

double CameraRig::focus_distance(const Camera& camera, double to_target, const ActorSet& actor_set) const {
    if (settings_.focus_distance || !focus_) return settings_.focus_distance.value_or(to_target);
    const Actor& actor = actor_set.actors()[focus_->actor];
    const Bounds bounds = focus_->node ? Bounds() : bounds_of(actor.drawables());
    const glm::dvec3 point = bounds.empty() ? actor.frame_of(focus_->node).position : bounds.center();
    const double depth = glm::dot(point - camera.position, forward_of(camera));
    return depth > 0 ? depth : to_target;
}

double CameraRig::duration() const {
    return std::max(settings_.path.empty() ? 0 : settings_.path.back().time,
                    settings_.orbit == 0 ? 0 : kFullTurn / std::abs(settings_.orbit));
}

}  // namespace dewdrop
