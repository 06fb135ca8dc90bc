// Emitters as shaders see them. No particle is stored: each is worked out from its number whenever it is needed.
#ifndef DEWDROP_RENDER_PARTICLES_H
#define DEWDROP_RENDER_PARTICLES_H

#include "render/sort/sort.h"
#include "render/terrain/terrain.h"

SHARED_BEGIN(dewdrop::render)

// The values of EmitterShape and ParticleCollision.
const uint kShapeSphere = 1;
const uint kShapeBox = 2;
const uint kShapeCone = 3;
const uint kCollideWithDepth = 2;

const uint kCurveKeys = 8;
const uint kParticleTile = 16;  // Pixels along the side of a tile whose particles are sorted together.
const uint kSplatGroupSize = 128;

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

// The living are counted in this many places, far enough apart not to wait for each other.
const uint kAliveCounters = 64;
const uint kAliveStride = 8;

struct ParticleCounters {
    uint alive[kAliveCounters * kAliveStride];
    uint entries;
};

ARRAY(ParticleCounterAddress, ParticleCounters, 4);

struct ParticleSet {
    Emitters emitters;  // Those being drawn.
    ParticleCounterAddress counters;
    GpuHeights ground;
    uint emitter_count;
    uint capacity;  // Of `entries`.

    // Additive light is summed in whole numbers, which add up the same in any order: red below green, then blue.
    Uint64s sums;
    float steps_per_radiance;

    // An entry's key is a tile above a distance, and its value is a particle.
    uint distance_bits;
    vec2 distance_scale;     // A share of the range of keys is log2(distance) * x + y.
    ScanTable entry_counts;  // By subgroup of particles.
    SortEntries entries;
};

SHARED_END

#endif
