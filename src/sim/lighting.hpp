#pragma once

#include <vector>

#include <dewdrop/scene.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The light that does not come with a model.
struct Lighting {
    Environment environment;
    std::vector<Light> lights;
};

/// The scene's own, with its sky made, or studio lighting if it has none. `opening` holds the camera, the drawables and
/// the models' lights at time 0.
Lighting resolve_lighting(const Scene& scene, const Snapshot& opening);

}  // namespace dewdrop
