#pragma once

#include <optional>
#include <vector>

#include <dewdrop/scene.hpp>
#include <dewdrop/snapshot.hpp>

#include "sim/paths.hpp"

namespace dewdrop {

/// The light that does not come with a model: the scene's own with its sky, or studio lighting if it has none.
class Lighting {
public:
    /// `opening` holds the camera, the drawables and the models' lights at time 0.
    Lighting(const Scene& scene, const Snapshot& opening);

    /// Sets the environment, and puts its lights before the models', which the snapshot has.
    void add_to(Snapshot& snapshot);

    /// Seconds that the longest of its paths takes.
    double duration() const;

private:
    void update_sky(const Light& sun);

    Environment environment_;
    std::vector<Light> lights_;
    std::vector<LightPath> paths_;
    bool sun_moves_ = false;
    bool shows_sun_;
    std::optional<Light> sun_;  ///< Of the present sky.
};

}  // namespace dewdrop
