// The flight of particles on the CPU.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include <dewdrop/rays.hpp>
#include <dewdrop/terrain.hpp>

#include "shading/camera_model.hpp"
#include "shading/particles/emitter_record.hpp"
#include "shading/terrain_cover.h"

namespace dewdrop::trace::flight {

using namespace shading;
using glm::abs, glm::cos, glm::exp, glm::findMSB, glm::floor, glm::fract, glm::pow, glm::sin, glm::sqrt;

/// An emitter in its surroundings. Points are relative to the camera.
struct EmitterHandle {
    const GpuEmitter* at;
    const GpuWaypoint* path;
    const precise::CameraModel* camera;
    const Terrain* terrain;     ///< These two may be null.
    const RayCaster* surfaces;  ///< For collisions with what the camera sees.
};

inline GpuWaypoint waypoint_of(const EmitterHandle& emitter, uint32_t index) {
    return emitter.path[index];
}

inline vec3 in_world(const EmitterHandle& emitter, const vec3& point) {
    return emitter.camera->position + glm::dvec3(point);
}

inline mat3 rotation_matrix(const vec4& turn) {
    return glm::mat3_cast(glm::quat(turn.w, turn.x, turn.y, turn.z));
}

float depth_below_ground(const EmitterHandle& emitter, const vec3& point);
bool is_inside_something(const EmitterHandle& emitter, const vec3& point, float thickness);
vec3 normal_of_obstacle(const EmitterHandle& emitter, const vec3& inside, float thickness);

#include "shading/particles/flight.h"

}  // namespace dewdrop::trace::flight
