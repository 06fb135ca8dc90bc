// Gathering the light that falls on points of a real-time view.
//
// Each request's rays go on to the first rough surface, which takes light from a lamp and all the rest from a radiance
// cache. The cache is made within the wave: a few of the rays that end in each cell go on as whole paths, its trainers.
#ifndef DEWDROP_TRACE_GPU_GATHER_H
#define DEWDROP_TRACE_GPU_GATHER_H

#include "trace/gpu/cells.h"

#ifdef __cplusplus
namespace dewdrop::trace {
using gpu::Uints, gpu::Uvec4s, gpu::Vec4s;
}
#endif

SHARED_BEGIN(dewdrop::trace)

const uint kWaveGroupSize = 256U;

// The first four channels are the radiance that a white surface would send back through one lobe. Direct light comes
// straight from emissive surfaces, rectangles and discs, and for the specular lobe from the sky too: it has less noise,
// and needs less blur. Lamps are in no channel until they have bounced. The last number is the variance of the
// channel's brightness, which is never 0.
const uint kIndirectDiffuse = 0U;
const uint kIndirectSpecular = 1U;
const uint kDirectDiffuse = 2U;
const uint kDirectSpecular = 3U;
const uint kDiffuseSlope = 4U;  ///< How the diffuse channels' brightness changes as the normal tilts.
const uint kGatherChannels = 5U;
const float kLeastVariance = 1e-30f;

// What a request is for. The first fills the channels of the lobes that it has rays for, and the others one radiance.
const uint kForChannels = 0U;
const uint kForMirror = 1U;
const uint kThroughGlass = 2U;  ///< It has one specular ray. Its last number is 0 if there was no solid glass.
const uint kInAir = 3U;         ///< Its diffuse rays face the six sides of a cube in turn.

struct GatherRequest {
    vec2 place;      ///< Pixels.
    float distance;  ///< Metres along the view axis. If the camera's ray hits something first, that is taken instead.
    uint kind;
    uint face_normal;  ///< These two are octahedral, and toward the viewer.
    uint normal;
    float roughness;
    float subsurface;
    uint diffuse_rays;
    uint specular_rays;
    uint first_sample;  ///< Of one Sobol sequence that all share, so that neighbours can look in different directions.
    uint key;           ///< Seeds what comes after its rays.
    uint target;        ///< In Gather::channels or Gather::radiances.
    uint first_ray;     ///< Set by add_request().
    uint grain;  ///< If it is not 0, the specular lobe is anisotropic: a direction in 24 bits, and a strength in 8.
    float sheen_roughness;  ///< Above 0, the diffuse rays are those of a sheen.
};

struct GatherRay {
    vec3 weight;    ///< Of the cache's light.
    uint cell;      ///< Its slot in the cache, or kNone.
    vec3 position;  ///< Where it met that cell,
    uint cell_kind;
    uvec2 source;  ///< A Sampler.
    uint priority;
    uint directions;  ///< Its own and its shadow ray's, in eight bits for each axis of the octahedron.
};

struct GatherCounts {
    uvec3 request_groups;
    uint requests;
    uvec3 trainer_groups;
    uint trainers;
    uint rays;
};

ARRAY(GatherRequests, GatherRequest, 8);
ARRAY(GatherRays, GatherRay, 16);
ARRAY(GatherCountsAddress, GatherCounts, 4);

struct RequestQueue {
    GatherRequests requests;
    GatherCountsAddress counts;
};

/// What the caller of a gather chooses.
struct GatherSettings {
    Vec4s channels;
    Vec4s radiances;
    vec3 sun;  ///< The environment within `sun_cosine` of this is taken for a lamp.
    float sun_cosine;
    vec3 sun_irradiance;
    float trainer_share;  ///< Of the rays that end in a cell; each has one at least.
    float blur;           ///< From 1 down to 0; scales the cells, and how much glints of lamps are spread.
    uint round;           ///< Channels become the mean of this gather and those before it, back to round 0.
};

struct Gather {
    GatherSettings settings;
    RequestQueue queue;
    GatherRays rays;  ///< No address if the wave is not a gather.
    CellTable cache;
    Uvec4s cache_sums;  ///< For each slot, its trainers' radiance in fixed point, then the bits of the brightest.
    Uints trainers;     ///< Their rays.
    Uints going_on;     ///< The paths of this step that the cache did not end.
    uint last_cached_step;
    uint padding;
};

// Each ray has four places in the wave, for light that
const uint kBouncedPlace = 0U;  ///< it finds after bouncing again,
const uint kFoundPlace = 1U;    ///< it hits directly,
const uint kSampledPlace = 2U;  ///< its shadow ray brings,
const uint kTrainerPlace = 3U;  ///< and it finds as a trainer.
const uint kPlacesPerRay = 4U;

SHARED_END

#endif
