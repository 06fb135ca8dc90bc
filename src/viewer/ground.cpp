#include "viewer/ground.hpp"

#include <algorithm>

#include <dewdrop/terrain.hpp>

namespace dewdrop::viewer {
namespace {

/// Drawables are matched by mesh and place, as one whose material was edited is a new one.
DrawableList unmoved(const DrawableList& opening, const DrawableList& now) {
    DrawableList list;
    for (size_t index = 0; index < std::min(opening.size(), now.size()); ++index) {
        const Drawable &before = *opening[index], &after = *now[index];
        if (!after.pose && before.mesh == after.mesh && before.transforms == after.transforms)
            list.push_back(now[index]);
    }
    return list;
}

}  // namespace

Ground::Ground(const Snapshot& opening, const Snapshot& now)
    : objects_(unmoved(*opening.drawables, *now.drawables)), terrain_(now.terrain) {}

std::optional<double> Ground::height_below(const glm::dvec3& point) const {
    std::optional<double> height;
    if (terrain_) height = height_at(*terrain_, point.x, point.z);
    if (const auto hit = objects_.closest_hit({point, {0, -1, 0}}))
        height = std::max(hit->position.y, height.value_or(hit->position.y));
    return height;
}

glm::dvec3 Ground::slide(const glm::dvec3& from, glm::dvec3 step) const {
    constexpr double kBodyRadius = 0.3;
    constexpr double kSteepestRamp = 0.6;  // The least Y of its normal.
    // A second wall makes a corner.
    for (int wall = 0; wall < 2; ++wall) {
        const auto hit = objects_.closest_hit({.origin = from, .direction = step, .far = length(step) + kBodyRadius});
        if (!hit || std::abs(hit->normal.y) > kSteepestRamp) return step;
        const glm::dvec3 normal = glm::normalize(glm::dvec3(hit->normal.x, 0, hit->normal.z));
        step -= normal * glm::dot(step, normal);
    }
    return glm::dvec3(0);
}

}  // namespace dewdrop::viewer
