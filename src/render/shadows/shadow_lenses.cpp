#include "render/shadows/shadow_lenses.hpp"

#include <algorithm>

#include "render/shadows/shadow_map.h"

namespace dewdrop::render {
namespace {

/// Cascades end at the powers of this many metres, whatever the scene, so that none changes size as things move.
constexpr double kCascadeRatio = 3;
/// A cascade moves in steps of its width over this, so it is often the same as in the frame before.
constexpr uint32_t kStepsAcross = 32;
constexpr double kWidestSingleSpot = 60;

struct Sphere {
    glm::dvec3 center;
    double radius;
};

double round_up_to_power(double value, double base) {
    return std::pow(base, std::ceil(std::log(std::max(value, 1e-30)) / std::log(base)));
}

/// Coarse enough to stay put while things move a little.
double steady_radius(double radius) {
    return round_up_to_power(radius, std::exp2(0.25));
}

glm::dmat3 axes_facing(const glm::dvec3& direction) {
    const glm::dvec3 back = -glm::normalize(direction);
    const glm::dvec3 right =
        glm::normalize(glm::cross(std::abs(back.y) < 0.99 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -1), back));
    return {right, glm::cross(back, right), back};
}

double farthest_distance(const Bounds& box, const glm::dvec3& point) {
    return glm::length(glm::max(point - box.min, box.max - point));
}

/// Half the side of the cube, in the light's axes, that holds the scene.
double half_side_around(const Bounds& box, const glm::dmat3& axes) {
    const glm::dvec3 half = box.size() / 2.0 * glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2]));
    return steady_radius(std::max({half.x, half.y, half.z}));
}

/// Around the stretch of a parallel view that lies within the scene.
Sphere around_parallel_view(const CascadeTarget& target) {
    const Lens& camera = target.camera;
    const glm::dvec2 half = camera.half_extent();
    const glm::dvec3 reach =
        target.scene.size() / 2.0 + glm::abs(camera.axes[0]) * half.x + glm::abs(camera.axes[1]) * half.y;
    glm::dvec2 span = glm::max(camera.distances_to(target.scene), 0.0);
    for (int axis = 0; axis < 3; ++axis) {
        const double speed = camera.forward()[axis];
        if (std::abs(speed) < 1e-9) continue;
        const double middle = (target.scene.center()[axis] - camera.position[axis]) / speed;
        span = {std::max(span.x, middle - reach[axis] / std::abs(speed)),
                std::min(span.y, middle + reach[axis] / std::abs(speed))};
    }
    return {camera.position + camera.forward() * ((span.x + span.y) / 2),
            steady_radius(glm::length(glm::dvec3(half, std::max(span.y - span.x, 0.0) / 2)))};
}

/// Around ever longer stretches of a perspective view, until one reaches past the scene.
std::vector<Sphere> around_perspective_view(const CascadeTarget& target) {
    const Lens& camera = target.camera;
    const double slope = glm::length(camera.half_extent() + target.eye_shear);
    const double farthest = farthest_distance(target.scene, camera.position) + target.eye_offset;
    // Among the scene's boxes there is no telling how near things are, so the guess is at most two metres.
    const double nearest =
        target.clearance > 0 ? std::max(1.5 * target.clearance, farthest / 2000) : std::min(farthest / 16, 2.0);

    std::vector<Sphere> spheres;
    for (double end = round_up_to_power(nearest, kCascadeRatio);; end = round_up_to_power(2 * end, kCascadeRatio)) {
        const double middle = target.is_all_around ? 0 : std::min(end, end * (1 + slope * slope) / 2);
        const double radius = target.is_all_around ? end : std::hypot(end - middle, end * slope);
        spheres.push_back({camera.position + camera.forward() * middle, radius + target.eye_offset});
        if (end >= farthest) return spheres;
    }
}

Lens cascade_around(const Sphere& sphere, const glm::dmat3& axes, const Bounds& scene, uint32_t size) {
    const uint32_t texels_per_step = size / kStepsAcross;
    const double focal_length = (size - texels_per_step - 2 * kShadowBorder) / (2 * sphere.radius);
    const double step = texels_per_step / focal_length;
    const double half_width = size / (2 * focal_length);
    Lens lens{.position = axes * (glm::round(sphere.center * axes / step) * step),
              .axes = axes,
              .size = glm::uvec2(size),
              .focal_length = focal_length,
              .principal_point = glm::dvec2(size / 2.0)};
    // Whatever lies toward the light casts, however far out of view it is.
    lens.near = -round_up_to_power(std::max(-1.01 * lens.distances_to(scene).x, half_width), 2);
    lens.depth_range = half_width - lens.near;
    return lens;
}

}  // namespace

std::vector<Lens> cascade_lenses(const glm::dvec3& direction, const CascadeTarget& target, uint32_t size,
                                 uint32_t most) {
    const glm::dmat3 axes = axes_facing(direction);
    const Sphere whole{target.scene.center(), half_side_around(target.scene, axes)};
    std::vector<Lens> lenses;
    for (const Sphere& sphere :
         target.camera.depth_range > 0 ? std::vector{around_parallel_view(target)} : around_perspective_view(target)) {
        // A cascade nearly as large as the scene adds little to one that holds all of it.
        const bool holds_all = 1.25 * sphere.radius >= whole.radius;
        lenses.push_back(cascade_around(holds_all ? whole : sphere, axes, target.scene, size));
        if (holds_all) break;
    }
    if (lenses.size() > most) lenses.erase(lenses.begin(), lenses.end() - most);
    return lenses;
}

Receivers receivers_of(const Lens& cascade, const Lens* finer, const CascadeTarget& target) {
    const Lens& camera = target.camera;
    const glm::dmat4 to_screen = cascade.to_screen(cascade.position), from_screen = glm::inverse(to_screen);
    // Metres, for the filter's width and the rounding of depths.
    const double slack = 2 * kShadowBorder / cascade.focal_length + 1e-6 * cascade.depth_range;
    // A point is lifted off its surface by the error of its detail level, which covers most pixels in the corners.
    const bool is_parallel = camera.depth_range > 0;
    const double corner = is_parallel ? 0 : glm::length(camera.half_extent());
    const glm::dvec2 half =
        camera.half_extent() + (1 + camera.detail_error * (1 + corner * corner)) / camera.focal_lengths();
    const glm::dvec2 slopes = is_parallel ? glm::dvec2(0) : half + target.eye_shear;
    const glm::dvec2 offsets = is_parallel ? half : glm::dvec2(target.eye_offset);

    Receivers receivers{.finer_half_side = -1};
    for (int side = 0; side < 4; ++side) {
        const int axis = side / 2;
        const glm::dvec3 inward = camera.forward() * slopes[axis] + camera.axes[axis] * (side % 2 == 0 ? 1.0 : -1.0);
        const double at_origin = glm::dot(inward, cascade.position - camera.position) + offsets[axis];
        receivers.sides[side] = glm::dvec4(inward, at_origin + slack * glm::length(inward)) * from_screen;
        if (std::abs(receivers.sides[side].z) < slack * 1e-6) receivers.sides[side].z = float(slack * 1e-6);
    }
    if (!finer) return receivers;
    const double served = (finer->size.x / 2.0 - kShadowBorder) * (1 - kCascadeFade) / finer->focal_length - slack;
    const glm::dvec3 far_end =
        to_screen * glm::dvec4(finer->position - cascade.position + finer->forward() * served, 1);
    receivers.finer_center = far_end;
    receivers.finer_half_side = float(served * cascade.focal_length);
    receivers.finer_depth = float(far_end.z);
    return receivers;
}

bool needs_cube(const Light& light) {
    return light.type == LightType::point || light.outer_angle > kWidestSingleSpot;
}

std::vector<Lens> local_light_lenses(const Light& light, const Bounds& scene, uint32_t size) {
    constexpr double near_share = 0x1p-20;
    const double farthest = round_up_to_power(farthest_distance(scene, light.position), 2);
    const double reach = light.range > 0 ? std::min<double>(light.range, farthest) : farthest;
    const auto facing = [&](const glm::dvec3& direction, double slope) {
        return Lens{.position = light.position,
                    .axes = axes_facing(direction),
                    .size = glm::uvec2(size),
                    .focal_length = (size / 2.0 - kShadowBorder) / slope,
                    .principal_point = glm::dvec2(size / 2.0),
                    .near = reach * near_share,
                    .reach = reach};
    };
    if (!needs_cube(light)) return {facing(light.direction, std::tan(glm::radians(std::max(light.outer_angle, 0.1f))))};
    std::vector<Lens> faces(6);
    for (int face = 0; face < 6; ++face) faces[face] = facing(glm::dmat3(face % 2 == 0 ? 1 : -1)[face / 2], 1);
    return faces;
}

}  // namespace dewdrop::render
