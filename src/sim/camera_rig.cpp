#include "sim/camera_rig.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "sim/framing.hpp"

namespace dewdrop {
namespace {

constexpr double kFramingFov = 35;  ///< Degrees: a longer lens than the default, which distorts a subject less.
constexpr int kWatchedTimes = 24;
constexpr size_t kMaxWatchedWork = 4'000'000;  ///< Vertices and copies, beyond the first look.
constexpr int kOrbitViews = 12;
constexpr double kFullTurn = 360;

/// A smooth curve through what `value_of` gives for each key. It never overshoots a key at which the camera waits.
template <typename ValueOf>
auto along_path(const std::vector<CameraKey>& keys, double time, ValueOf value_of) {
    const size_t next = std::ranges::upper_bound(keys, time, {}, &CameraKey::time) - keys.begin();
    if (next == 0) return value_of(keys.front());
    if (next == keys.size()) return value_of(keys.back());
    const auto velocity_at = [&](size_t index) {
        const CameraKey& before = keys[index == 0 ? 0 : index - 1];
        const CameraKey& after = keys[std::min(index + 1, keys.size() - 1)];
        const auto is_same = [&](const CameraKey& key) {
            return &key != &keys[index] && value_of(key) == value_of(keys[index]);
        };
        return (value_of(after) - value_of(before)) *
               (is_same(before) || is_same(after) ? 0 : 1 / (after.time - before.time));
    };
    const double gap = keys[next].time - keys[next - 1].time;
    const double t = (time - keys[next - 1].time) / gap, rest = 1 - t;
    return glm::mix(value_of(keys[next - 1]), value_of(keys[next]), t * t * (3 - 2 * t)) +
           gap * t * rest * (rest * velocity_at(next - 1) - t * velocity_at(next));
}

glm::dvec3 forward_of(const Camera& camera) {
    return camera.rotation * glm::dvec3(0, 0, -1);
}

/// A box to frame in the place of what has no drawables.
std::shared_ptr<const Drawable> stand_in_for(const Bounds& bounds) {
    Drawable box{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
    if (!bounds.empty())
        box.transforms.emplace_back(Transform{.position = bounds.center(), .scale = bounds.size()}.matrix());
    return std::make_shared<const Drawable>(std::move(box));
}

}  // namespace

CameraRig::CameraRig(SceneCamera settings, Cast& cast, const CrowdList& crowds, const Bounds& others,
                     std::shared_ptr<const Terrain> terrain)
    : settings_(std::move(settings)), terrain_(std::move(terrain)), model_camera_(find_model_camera(cast)) {
    if (!std::ranges::is_sorted(settings_.path, {}, &CameraKey::time)) fail("the times of the camera's path must rise");
    if (!settings_.position || !settings_.target) watch(cast, crowds, others);
}

std::optional<CameraRig::ModelCamera> CameraRig::find_model_camera(const Cast& cast) const {
    const bool is_placed = settings_.position || !settings_.path.empty();
    if (is_placed && settings_.node.empty() && cast.actors().size() > 1) return std::nullopt;
    std::string known;
    for (size_t actor = 0; actor < cast.actors().size(); ++actor) {
        const std::vector<Node>& nodes = cast.actors()[actor].model().nodes;
        for (size_t node = 0; node < nodes.size(); ++node) {
            if (!nodes[node].camera) continue;
            if (settings_.node.empty() || settings_.node == nodes[node].name) return ModelCamera{actor, node};
            known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", nodes[node].name);
        }
    }
    if (settings_.node.empty()) return std::nullopt;
    fail("no model has a camera on a node \"{}\"; they have {}", settings_.node, known.empty() ? "none" : known);
}

void CameraRig::watch(Cast& cast, const CrowdList& crowds, const Bounds& others) {
    const auto first = cast.drawables();
    subject_ = *first;
    const double duration = cast.duration();
    size_t work = 0;
    for (int step = 1; step < kWatchedTimes && duration > 0 && work < kMaxWatchedWork; ++step) {
        // Strides that share no factor with the count cover the clip evenly even if the work runs out early.
        constexpr int kStride = 7;
        cast.update(duration * (step * kStride % kWatchedTimes) / (kWatchedTimes - 1) * (1 - 1e-6));
        for (size_t i = 0; i < first->size(); ++i) {
            const auto& drawable = (*cast.drawables())[i];
            if (drawable == (*first)[i]) continue;
            subject_.push_back(drawable);
            work += drawable->mesh->positions.size() + drawable->transforms.size();
        }
    }
    cast.update(0);
    for (const auto& crowd : crowds) subject_.push_back(stand_in_for(bounds_of(*crowd, 0)));
    if (!others.empty()) subject_.push_back(stand_in_for(others));
    bounds_ = bounds_of(subject_);
}

Camera CameraRig::with_lens(Camera camera) const {
    if (settings_.fov) camera.ortho_height = 0;
    camera.fov = settings_.fov.value_or(camera.fov);
    camera.ortho_height = settings_.ortho_height.value_or(camera.ortho_height);
    camera.near = settings_.near.value_or(camera.near);
    camera.eye_distance = settings_.eye_distance.value_or(camera.eye_distance);
    return camera;
}

/// With no target, the camera keeps its rotation, and converges at the depth of the middle of the scene.
CameraRig::Shot CameraRig::aimed(Camera camera, const std::optional<glm::dvec3>& target) const {
    if (target && *target != camera.position) {
        camera.look_at(*target, settings_.up);
        return {camera, *target};
    }
    camera.rotation = settings_.rotation.value_or(camera.rotation);
    const double depth = glm::dot(center() - camera.position, forward_of(camera));
    return {camera, camera.position + forward_of(camera) * (depth > 0 ? depth : camera.convergence)};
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
    if (settings_.rotation) return aimed(camera, std::nullopt);
    return aimed(camera,
                 along_path(keys, time, [&](const CameraKey& key) { return key.target.value_or(usual_target); }));
}

CameraRig::Shot CameraRig::framed(double aspect) const {
    Camera camera = with_lens({.fov = kFramingFov});
    const glm::dvec3 target = settings_.target.value_or(center());
    if (bounds_.empty()) {
        camera.position = target + glm::dvec3(0, 0, camera.convergence);
        return aimed(camera, target);
    }
    camera.look_at(-best_view_direction(subject_, bounds_), settings_.up);
    camera.rotation = settings_.rotation.value_or(camera.rotation);
    if (!settings_.target && settings_.orbit == 0) {
        camera.position = fitted_position(subject_, camera, aspect);
        return aimed(camera, std::nullopt);
    }
    double distance = glm::length(bounds_.size()) / 2;
    for (int view = 0; view < (settings_.orbit == 0 ? 1 : kOrbitViews); ++view) {
        Camera turned = camera;
        turned.rotation = glm::angleAxis(glm::radians(kFullTurn * view / kOrbitViews), settings_.up) * camera.rotation;
        distance = std::max(distance, fitted_distance(subject_, turned, aspect, target));
    }
    camera.position = target - forward_of(camera) * distance;
    return {camera, target};
}

CameraRig::Shot CameraRig::shot_at(double time, double aspect, const Cast& cast) {
    Camera camera =
        with_lens(model_camera_ ? cast.actors()[model_camera_->actor].camera_of(model_camera_->node) : Camera());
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

Camera CameraRig::camera_at(double time, double aspect, const Cast& cast) {
    auto [camera, target] = shot_at(time, aspect, cast);
    camera.convergence = settings_.convergence.value_or(glm::distance(camera.position, target));
    if (settings_.orbit != 0) {
        const glm::dquat turn = glm::angleAxis(glm::radians(settings_.orbit * time), glm::normalize(settings_.up));
        camera.position = target + turn * (camera.position - target);
        camera.rotation = turn * camera.rotation;
    }
    if (settings_.on_terrain && terrain_) {
        camera.position.y += height_at(*terrain_, camera.position.x, camera.position.z);
        const bool has_target = settings_.target || std::ranges::any_of(settings_.path, [](const CameraKey& key) {
                                    return key.target.has_value();
                                });
        if (has_target)
            camera = aimed(camera, target + glm::dvec3(0, height_at(*terrain_, target.x, target.z), 0)).camera;
    }
    return camera;
}

double CameraRig::duration() const {
    return std::max(settings_.path.empty() ? 0 : settings_.path.back().time,
                    settings_.orbit == 0 ? 0 : kFullTurn / std::abs(settings_.orbit));
}

}  // namespace dewdrop
