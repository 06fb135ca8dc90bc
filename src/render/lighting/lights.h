// Lights, and the clusters that say which of them reach each part of the view.
#ifndef DEWDROP_RENDER_LIGHTS_H
#define DEWDROP_RENDER_LIGHTS_H

#include "render/shadows/shadow_map.h"
#include "shading/punctual_light.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using shading::PunctualLight;
#endif

// GpuLight::flags.
const uint kFlatLight = 1;        // It stands for a rectangle or a disc.
const uint kSharpEdgedLight = 2;  // Its highlight has its shape; otherwise its size only widens that.
const uint kSoftShadows = 4;

struct GpuLight {
    PunctualLight source;  // Relative to the camera's origin.
    float radius;          // Metres, or for a directional light the sine of half its angle.
    uint flags;
    uint first_map;
    uint map_count;
};

CONST_ARRAY(Lights, GpuLight, 16);

// A cluster is a tile of the screen and a slice of distance. It has a bit for each light with a range, in chunks of 32
// words. A summary word for each chunk says which of its words are not zero; the others are never written.
const uint kLightSlices = 32;
const uint kLightsPerChunk = 32 * 32;
const uint kClusteringGroupSize = 256;

struct LightClusters {
    ConstVec4s spheres;  // Around what each light with a range reaches.
    Uints summaries;
    Uints words;
    uint light_count;
    uint chunk_count;
    uint tile_shift;
    uint tile_columns;
    vec2 slicing;  // A slice is log2(distance) * x + y.
};

struct LightSet {
    Lights lights;  // Those with a range, then the other point and spot lights, then the directional ones.
    ShadowMaps shadow_maps;
    ConstFloats shadow_texels;
    LightClusters clusters;
    uint local_count;
    uint count;
};

struct ClusteringParameters {
    View view;
    LightClusters clusters;
};

#ifndef __cplusplus
uint light_slice(LightClusters clusters, float distance_ahead) {
    return uint(clamp(log2(max(distance_ahead, 1e-30)) * clusters.slicing.x + clusters.slicing.y, 0, kLightSlices - 1));
}

// Counts in summaries.
uint first_chunk(LightClusters clusters, uvec2 tile, uint slice) {
    return ((tile.y * clusters.tile_columns + tile.x) * kLightSlices + slice) * clusters.chunk_count;
}
#endif

SHARED_END

#endif
