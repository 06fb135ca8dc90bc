#pragma once

#include <optional>

#include <dewdrop/scene.hpp>

#include "sim/cast.hpp"
#include "sim/crowds.hpp"

namespace dewdrop {

/// Fills in what a scene leaves unsaid about its camera, and moves it through time.
class CameraRig {
public:
    /// Looks at the cast at several times, so that a chosen view holds the whole of an animation, and the crowds.
    CameraRig(SceneCamera settings, Cast& cast, const CrowdList& crowds, const Bounds& others,
              std::shared_ptr<const Terrain> terrain);

    /// The cast has been updated to `time`.
    Camera camera_at(double time, double aspect, const Cast& cast);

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

    std::optional<ModelCamera> find_model_camera(const Cast& cast) const;
    void watch(Cast& cast, const CrowdList& crowds, const Bounds& others);
    Camera with_lens(Camera camera) const;
    Shot aimed(Camera camera, const std::optional<glm::dvec3>& target) const;
    Shot on_path(Camera camera, double time) const;
    Shot framed(double aspect) const;
    Shot shot_at(double time, double aspect, const Cast& cast);
    glm::dvec3 center() const { return bounds_.empty() ? glm::dvec3(0) : bounds_.center(); }

    SceneCamera settings_;
    std::shared_ptr<const Terrain> terrain_;
    std::optional<ModelCamera> model_camera_;
    DrawableList subject_;  ///< The scene at all the times that were looked at.
    Bounds bounds_;
    double framed_aspect_ = 0;
    Shot framed_;
};

}  // namespace dewdrop
