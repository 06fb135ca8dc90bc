// A Terrain as shaders see it.
#ifndef DEWDROP_GPU_SCENE_TERRAIN_H
#define DEWDROP_GPU_SCENE_TERRAIN_H

#include "shading/material.h"

SHARED_BEGIN(dewdrop::gpu_scene)
#ifdef __cplusplus
using namespace dewdrop::gpu;
using namespace dewdrop::shading;
#endif

// The rasteriser takes a patch for a meshlet, and a block of patches for a copy of a mesh. At level L, a patch's cells
// are 2^L samples wide.
const uint kPatchShift = 3;
const uint kPatchCells = 1u << kPatchShift;
const uint kPatchVertices = (kPatchCells + 1u) * (kPatchCells + 1u);
const uint kPatchTriangles = 2u * kPatchCells * kPatchCells;
const uint kBlockShift = 4;
const uint kBlockPatches = 1u << (2u * kBlockShift);
const uint kMostTerrainLevels = 12;

struct GpuTerrainLayer {
    MaterialAddress material;
    float tiles_per_metre;
    uint mask;  // A texture's slot.
    vec3 height;
    uint mask_channel;  // Above 3 if there is no mask.
    vec3 slope;
    uint padding;
};

CONST_ARRAY(TerrainLayers, GpuTerrainLayer, 16);

// Enough to find the height anywhere.
struct GpuHeights {
    ConstFloats samples;  // No address if there is no terrain.
    uvec2 last;           // One less than the number of samples each way.
    vec2 spacing;         // Metres.
};

struct GpuTerrain {
    GpuHeights heights;
    ConstVec2s ranges;  // The lowest and highest point of every patch, level by level.
    ConstUints blocks;  // Each has its level in the top byte, then twelve bits each for its row and column.
    TerrainLayers layers;
    vec2 whole_range;
    uint top_level;  // It has one patch.
    uint layer_count;
    // How far each level may be from the full heights, in metres. Each is at least twice the one before.
    float errors[kMostTerrainLevels];
    uint first_ranges[kMostTerrainLevels];
};

CONST_ARRAY(TerrainAddress, GpuTerrain, 16);

// How many patches of a level cover the terrain each way.
SHARED_FUNCTION uvec2 patches_across(uvec2 last, uint level) {
    return ((last - 1u) >> (level + kPatchShift)) + 1u;
}

SHARED_END

#endif
