#include <span>

#include <dewdrop/snapshot.hpp>

#include "scene/deform.hpp"

namespace dewdrop {
namespace {

/// Up to this many copies have every vertex placed; more are bounded by their mesh's box.
constexpr size_t kMaxExactCopies = 8;

Bounds bounds_of_points(std::span<const glm::vec3> points, const glm::dmat4x3& transform) {
    Bounds bounds;
    for (const glm::vec3& point : points) bounds.include(transform * glm::dvec4(point, 1));
    return bounds;
}

Bounds bounds_of_drawable(const Drawable& drawable) {
    const std::vector<glm::vec3> posed =
        drawable.pose ? deform_positions(*drawable.mesh, *drawable.pose) : std::vector<glm::vec3>();
    const std::span<const glm::vec3> points = drawable.pose ? posed : drawable.mesh->positions;
    Bounds bounds;
    if (drawable.transforms.size() <= kMaxExactCopies) {
        for (const glm::dmat4x3& transform : drawable.transforms) bounds.include(bounds_of_points(points, transform));
    } else if (!points.empty()) {
        const Bounds box = bounds_of_points(points, glm::dmat4x3(1));
        for (const glm::dmat4x3& transform : drawable.transforms) {
            const glm::dvec3 center = transform * glm::dvec4(box.center(), 1);
            const glm::dvec3 reach =
                glm::dmat3(glm::abs(transform[0]), glm::abs(transform[1]), glm::abs(transform[2])) * box.size() / 2.0;
            bounds.include(Bounds{center - reach, center + reach});
        }
    }
    return bounds;
}

}  // namespace

Bounds bounds_of(const DrawableList& drawables) {
    Bounds bounds;
    for (const auto& drawable : drawables) bounds.include(bounds_of_drawable(*drawable));
    return bounds;
}

}  // namespace dewdrop
