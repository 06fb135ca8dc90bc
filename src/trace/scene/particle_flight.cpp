#include "trace/scene/particle_flight.hpp"

namespace dewdrop::trace::flight {
namespace {

/// Of the surface that hides a point from the camera, if that is at most `thickness` behind it.
std::optional<vec3> normal_of_cover(const EmitterHandle& emitter, const glm::dvec3& point, double thickness) {
    if (!emitter.surfaces || emitter.at->collision != kCollideWithDepth) return std::nullopt;
    const precise::CameraModel& camera = *emitter.camera;
    const glm::dvec3 sight = camera.type == kParallelCamera ? camera.axes[2] * glm::dot(point, camera.axes[2]) : point;
    const double distance = glm::length(sight);
    const std::optional<RayHit> hit =
        emitter.surfaces->closest_hit({camera.position + point - sight, sight, 0, distance});
    if (!hit) return std::nullopt;
    const double slant = glm::dot(glm::dvec3(hit->normal), sight) / distance, past = distance - hit->distance;
    if (past >= 4 * thickness || past * std::abs(slant) >= thickness) return std::nullopt;
    return slant > 0 ? -hit->normal : hit->normal;
}

}  // namespace

float depth_below_ground(const EmitterHandle& emitter, const vec3& point) {
    const glm::dvec3 world = emitter.camera->position + glm::dvec3(point);
    const Terrain* ground = emitter.terrain;
    if (!ground || !(std::abs(world.x) <= ground->size.x / 2 && std::abs(world.z) <= ground->size.y / 2)) return -1e30f;
    return float(height_at(*ground, world.x, world.z) - world.y);
}

bool is_inside_something(const EmitterHandle& emitter, const vec3& point, float thickness) {
    return depth_below_ground(emitter, point) > 0 || normal_of_cover(emitter, point, thickness);
}

vec3 normal_of_obstacle(const EmitterHandle& emitter, const vec3& inside, float thickness) {
    if (depth_below_ground(emitter, inside) <= 0)
        return normal_of_cover(emitter, inside, thickness).value_or(vec3(0, 1, 0));
    const Terrain& ground = *emitter.terrain;
    const glm::dvec3 world = emitter.camera->position + glm::dvec3(inside);
    const glm::dvec2 step = ground.size / glm::dvec2(ground.samples - 1U);
    const auto slope = [&](double x, double z) {
        return (height_at(ground, world.x + x, world.z + z) - height_at(ground, world.x - x, world.z - z)) /
               (2 * (x + z));
    };
    return glm::normalize(glm::dvec3(-slope(step.x, 0), 1, -slope(0, step.y)));
}

}  // namespace dewdrop::trace::flight
