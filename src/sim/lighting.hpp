#pragma once

#include <optional>
#include <vector>

#include <dewdrop/scene.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The light that does not come with a model: the scene's own with its sky, or studio lighting if it has none.
class Lighting {
public:
    /// `opening` holds the camera, the drawables and the models' lights at time 0.
    Lighting(const Scene& scene, const Snapshot& opening);

    /// Sets the environment, and puts its lights before the models', which the snapshot has.
    void add_to(Snapshot& snapshot);

private:
    void update_sky(const Light& sun);

    Environment environment_;
    std::vector<Light> lights_;
    bool sky_follows_model_ = false;
    bool shows_sun_;
    std::optional<Light> sun_;  ///< Of the present sky.
};

}  // namespace dewdrop
