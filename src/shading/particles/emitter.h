// An Emitter as shaders and the tracers see it.
#ifndef DEWDROP_SHADING_PARTICLES_EMITTER_H
#define DEWDROP_SHADING_PARTICLES_EMITTER_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::shading)

// The values of EmitterShape and ParticleCollision.
const uint kShapeSphere = 1;
const uint kShapeBox = 2;
const uint kShapeCone = 3;
const uint kCollideWithDepth = 2;

const uint kCurveKeys = 8;

// How much of a lamp's light a particle takes: the mean cosine over the lit side of a ball.
const float kResponseInAir = 0.5f;

struct GpuWaypoint {
    vec3 position;  // Relative to the camera's origin.
    float age;      // Seconds before now.
    vec4 rotation;
};

CONST_ARRAY(Waypoints, GpuWaypoint, 16);

// See Emitter and Births.
struct GpuEmitter {
    Waypoints path;  // The newest first.
    uint64_t newest;
    uint waypoint_count;
    uint first_particle;  // Counting through the emitters that are sorted.
    uint count;
    uint group_size;
    float newest_age;
    float interval;
    uint seed;
    uint shape;

    vec3 extent;   // Half a box's edges, or the radius.
    float spread;  // Radians.
    vec3 velocity;
    float speed_variation;
    vec3 force;  // Gravity, and drag times wind.
    float drag;
    float life;
    float life_variation;
    float turbulence;
    float turbulence_scale;
    float eddy_phase;
    uint collision;
    float bounce;
    float size_variation;

    float streak;
    float spin;  // Radians per second.
    float billow;
    float hiding;  // 1 for alpha blending, 0 for additive.
    uint lit;
    uint texture;
    uvec2 flipbook;
    uvec3 key_counts;    // Of sizes, colours and opacities.
    float frame_texels;  // Across one frame of the texture.
    float sizes[kCurveKeys];
    float opacities[kCurveKeys];
    vec3 colors[kCurveKeys];
};

const uint kEmitterBytes = 336;

CONST_ARRAY(Emitters, GpuEmitter, 16);

SHARED_END

#endif
