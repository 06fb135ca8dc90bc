// The particles being drawn. No particle is stored: each is worked out from its number whenever it is needed.
#ifndef DEWDROP_RENDER_PARTICLES_H
#define DEWDROP_RENDER_PARTICLES_H

#include "gpu/sort/sort.h"
#include "gpu_scene/terrain/terrain.h"
#include "render/view.h"
#include "shading/particles/emitter.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using shading::Emitters, shading::GpuEmitter;
#endif

const uint kParticleTile = 16;  // Pixels along the side of a tile whose particles are sorted together.
const uint kSplatGroupSize = 128;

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
