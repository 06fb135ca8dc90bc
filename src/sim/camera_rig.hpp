#pragma once

#include <memory>
#include <optional>

#include <dewdrop/scene.hpp>

#include "sim/spline.hpp"
#include "sim/subject.hpp"

namespace dewdrop {

/// Fills in what a scene leaves unsaid about one camera, and moves it through time.
class CameraRig {
public:
    CameraRig(SceneCamera settings, const ActorSet& actor_set, std::shared_ptr<const Subject> subject,
              std::shared_ptr<const Terrain> terrain);

    const std::string& name() const { return settings_.name; }
    double shutter() const { return settings_.shutter; }

    /// The actor set has been updated to `time`.
    Camera camera_at(double time, double aspect, const ActorSet& actor_set);

    /// Seconds that the path, or one turn of the orbit, takes.
    double duration() const;

private:
    struct Shot {
        Camera camera;
        glm::dvec3 target{0};
    };
    struct ModelCamera {
        size_t actor;
        size_t node;
    };

    std::optional<ModelCamera> find_model_camera(const ActorSet& actor_set) const;
    RotationKeys key_rotations() const;
    Camera with_lens(Camera camera) const;
    Shot as_turned(const Camera& camera) const;
    Shot aimed(Camera camera, const std::optional<glm::dvec3>& target) const;
    Shot on_path(Camera camera, double time) const;
    Shot framed(double aspect) const;
    Shot shot_at(double time, double aspect, const ActorSet& actor_set);
    double focus_distance(const Camera& camera, double to_target, const ActorSet& actor_set) const;
    glm::dvec3 center() const { return subject_->bounds.empty() ? glm::dvec3(0) : subject_->bounds.center(); }

    SceneCamera settings_;
    std::shared_ptr<const Subject> subject_;
    std::shared_ptr<const Terrain> terrain_;
    std::optional<ModelCamera> model_camera_;
    std::optional<Carrier> carrier_;
    std::optional<Carrier> focus_;
    RotationKeys key_rotations_;  ///< Empty if the path is aimed by targets.
    double framed_aspect_ = 0;
    Shot framed_;
};

}  // namespace dewdrop
