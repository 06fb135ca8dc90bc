#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics {

namespace {

/// Where a line first comes within `radius` of the origin, or -1.
double entry_distance(const dvec3& start, const dvec3& direction, double radius) {
    const double speed_squared = length_squared(direction);
    if (speed_squared == 0) return -1;
    const double nearest = -dot(start, direction) / speed_squared;
    const double slack = radius * radius - length_squared(start + direction * nearest);
    return slack < 0 ? -1 : nearest - std::sqrt(slack / speed_squared);
}

bool cast_at_round(RayProbe& ray, const Convex& part) {
    const dvec3 start(ray.origin);
    const dvec3 direction(ray.direction);
    const double half_length = part.half_size.y;
    const auto from_core = [&](const dvec3& point) {
        return point - dvec3(0, std::clamp(point.y, -half_length, half_length), 0);
    };
    if (length(from_core(start)) < part.radius) return false;

    const dvec3 level(1, 0, 1);
    double tube = entry_distance(start * level, direction * level, part.radius);
    if (std::abs(start.y + direction.y * tube) > half_length) tube = -1;
    const dvec3 cap(0, half_length, 0);
    bool hit = false;
    for (const double distance : {tube, entry_distance(start - cap, direction, part.radius),
                                  entry_distance(start + cap, direction, part.radius)}) {
        if (distance < 0 || distance > ray.reach) continue;
        ray.reach = static_cast<float>(distance);
        ray.normal = normalize(from_core(start + direction * distance));
        hit = true;
    }
    return hit;
}

bool cast_at_cylinder(RayProbe& ray, const Convex& part) {
    const dvec3 start(ray.origin);
    const dvec3 direction(ray.direction);
    const dvec3 level(1, 0, 1);
    const double radius = part.half_size.x, half_length = part.half_size.y;
    const auto hit = [&](double distance, const dvec3& normal) {
        if (distance < 0 || distance > ray.reach) return false;
        ray.reach = static_cast<float>(distance);
        ray.normal = normalize(normal);
        return true;
    };
    if (std::abs(start.y) >= half_length && start.y * direction.y < 0) {
        const double to_end = (std::abs(start.y) - half_length) / std::abs(direction.y);
        if (length((start + direction * to_end) * level) <= radius) return hit(to_end, {0, start.y, 0});
    }
    const double to_side = entry_distance(start * level, direction * level, radius);
    const dvec3 on_side = start + direction * to_side;
    return std::abs(on_side.y) <= half_length && hit(to_side, on_side * level);
}

bool cast_at_polyhedron(RayProbe& ray, const Convex& part) {
    float enter = -1;
    float leave = ray.reach;
    vec3 entry_normal(0);
    const auto cut = [&](const vec3& normal, float offset) {
        const float height = dot(normal, ray.origin) - offset;
        const float descent = -dot(normal, ray.direction);
        if (descent > 0 && height / descent > enter) {
            enter = height / descent;
            entry_normal = normal;
        }
        if (descent < 0) leave = std::min(leave, height / descent);
        if (descent == 0 && height > 0) leave = -1;
    };
    if (part.hull) {
        for (const Hull::Face& face : part.hull->faces) cut(face.normal, face.offset);
    } else {
        for (int axis = 0; axis < 3; ++axis) {
            cut(mat3(1)[axis], part.half_size[axis]);
            cut(-mat3(1)[axis], part.half_size[axis]);
        }
    }
    if (enter < 0 || enter > leave) return false;
    ray.reach = enter;
    ray.normal = entry_normal;
    return true;
}

}  // namespace

bool ShapeData::cast(RayProbe& ray) const {
    if (surface) return surface->cast(ray);
    bool hit = false;
    for (const Convex& part : parts) {
        RayProbe local{part.place.unapply(ray.origin), ray.direction * part.place.axes, ray.reach};
        const auto cast_at = part.is_round()                     ? cast_at_round
                             : part.kind == ConvexKind::cylinder ? cast_at_cylinder
                                                                 : cast_at_polyhedron;
        if (!cast_at(local, part)) continue;
        ray.reach = local.reach;
        ray.normal = part.place.axes * local.normal;
        hit = true;
    }
    return hit;
}

}  // namespace dewdrop::physics
