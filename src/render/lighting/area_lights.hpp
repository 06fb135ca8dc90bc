#pragma once

#include <span>

#include <dewdrop/snapshot.hpp>

namespace dewdrop::render {

/// Stands in for a scene's emissive surfaces with a few lights, each for a patch that faces one way.
class AreaLights {
public:
    static constexpr size_t kMostSurfaces = 64;  ///< Copies of meshes.

    /// Spots of 90 degrees that are to fade with the cosine; none if there are too many surfaces. The drawables must be
    /// valid.
    std::span<const Light> lights_for(const std::shared_ptr<const DrawableList>& drawables);

private:
    std::shared_ptr<const DrawableList> drawables_;
    DrawableList surfaces_;
    std::vector<Light> lights_;
};

}  // namespace dewdrop::render
