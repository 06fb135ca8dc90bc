#pragma once

#include <memory>
#include <optional>

#include <dewdrop/rays.hpp>

namespace dewdrop::viewer {

/// What a walker stands on and bumps into: the terrain, and the objects that have not moved.
class Ground {
public:
    /// Builds a tree, which takes long for a large scene.
    Ground(const Snapshot& opening, const Snapshot& now);

    /// Of the highest surface at or below a point; or of the terrain, if the point is under that.
    std::optional<double> height_below(const glm::dvec3& point) const;

    /// A level step from a point, without the part of it that would lead into a wall.
    glm::dvec3 slide(const glm::dvec3& from, glm::dvec3 step) const;

private:
    RayCaster objects_;
    std::shared_ptr<const Terrain> terrain_;
};

}  // namespace dewdrop::viewer
