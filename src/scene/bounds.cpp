#include "scene/bounds.hpp"

#include <span>

#include <tbb/parallel_invoke.h>

#include "scene/animation/deform.hpp"

namespace dewdrop {
namespace {

// Copies past both of these limits are bounded by their mesh's box instead of its vertices.
constexpr size_t kMaxExactCopies = 8;
constexpr size_t kMaxExactPoints = 100'000;
constexpr size_t kMostPointsForOneThread = 1 << 15;

Bounds bounds_of_points(std::span<const glm::vec3> points, const glm::dmat4x3& transform) {
    Bounds bounds;
    if (points.size() <= kMostPointsForOneThread) {
        for (const glm::vec3& point : points) bounds.include(transform * glm::dvec4(point, 1));
        return bounds;
    }
    Bounds rest;
    tbb::parallel_invoke([&] { bounds = bounds_of_points(points.first(points.size() / 2), transform); },
                         [&] { rest = bounds_of_points(points.subspan(points.size() / 2), transform); });
    bounds.include(rest);
    return bounds;
}

Bounds bounds_of_drawable(const glm::dmat3& space, const Drawable& drawable) {
    const std::vector<glm::vec3> posed =
        drawable.pose ? deform_positions(*drawable.mesh, *drawable.pose) : std::vector<glm::vec3>();
    const std::span<const glm::vec3> points = drawable.pose ? posed : drawable.mesh->positions;
    Bounds bounds;
    const size_t copies = drawable.transforms.size();
    if (copies <= kMaxExactCopies || copies * points.size() <= kMaxExactPoints) {
        for (const glm::dmat4x3& transform : drawable.transforms) {
            bounds.include(bounds_of_points(points, space * transform));
        }
    } else {
        const Bounds box = bounds_of_points(points, glm::dmat4x3(1));
        for (const glm::dmat4x3& transform : drawable.transforms) bounds.include(transformed(box, space * transform));
    }
    return bounds;
}

}  // namespace

Bounds transformed(const Bounds& box, const glm::dmat4x3& transform) {
    if (box.empty()) return box;
    const glm::dvec3 center = transform * glm::dvec4(box.center(), 1);
    const glm::dvec3 reach =
        glm::dmat3(glm::abs(transform[0]), glm::abs(transform[1]), glm::abs(transform[2])) * box.size() / 2.0;
    return {center - reach, center + reach};
}

Bounds bounds_in(const glm::dmat3& space, const DrawableList& drawables) {
    Bounds bounds;
    for (const auto& drawable : drawables) bounds.include(bounds_of_drawable(space, *drawable));
    return bounds;
}

Bounds bounds_of(const DrawableList& drawables) {
    return bounds_in(glm::dmat3(1), drawables);
}

}  // namespace dewdrop
