// What the stages of the rasteriser hand to one another.
#ifndef DEWDROP_RENDER_RASTER_H
#define DEWDROP_RENDER_RASTER_H

#include "render/view.h"

SHARED_BEGIN(dewdrop::render)

// What a covered pixel does to the target.
const uint kTargetVisibility = 0;  // Keeps the nearest visibility word.
const uint kTargetShadow = 1;      // Keeps the nearest depth.
const uint kTargetLayers = 2;      // Adds the word to the pixel's list, if it is in front of the opaque surface.

// Which depth pyramids hide things.
const uint kOcclusionNone = 0;
const uint kOcclusionOld = 1;       // Draws what the older pyramid shows.
const uint kOcclusionRevealed = 2;  // Draws what the older one hid and the current one shows.
const uint kOcclusionCurrent = 3;

const uint kCullGroupSize = 64;
const uint kMeshletsPerGroup = 4;  // Each visible meshlet gets a subgroup.

// Groups are dispatched in rows of this many, since a device may allow only 65,535 in one dimension.
const uint kGroupsPerRow = 1024;
const uint kMostGroups = kGroupsPerRow * 65535;

// The pyramid's texels cover 4, 8, 16, 32 and 64 pixels each way, and hold the farthest encoded depth.
const uint kPyramidLevels = 5;
const uint kPyramidFirstShift = 2;
const uint kPyramidTileSize = 64;

// A queue whose entries each stand for several items of work counts both in one word, entries above items. One atomic
// addition then gives an entry its place and its first item, and the first items come out sorted.
const uint kItemBits = 36;
const uint64_t kItemMask = (uint64_t(1) << kItemBits) - uint64_t(1);
const uint kMostItems = 1u << 31;

struct DrawArguments {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

// Zero before a pass. The counts go on rising when a queue is full, which tells the host how large to make it.
struct RasterCounters {
    uint64_t ranges;           // And their meshlets.
    uint64_t large_triangles;  // And their tiles.
    uint64_t triangles;        // In the meshlets that were drawn.
    uint64_t hardware_triangles[2];
    uint meshlets;
    uint layers;
    uvec3 range_groups;
    uvec3 meshlet_groups;
    uvec3 large_groups;
    DrawArguments draws[2];  // With back faces culled, and without.
    uint padding;
};

// Meshlets of one instance that remain to be tested.
struct MeshletRange {
    uint draw;
    uint copy;
    uint first_meshlet;
    uint view;  // The top bit says that the older pyramid showed the instance.
};

struct VisibleMeshlet {
    uint draw;
    uint copy;
    uint meshlet;
    uint view;
};

// Clockwise on the screen. Corners are in 1/256 pixel, from the centre of the top left pixel.
struct LargeTriangle {
    ivec2 corners[3];
    uint64_t id;
    vec3 depths;
    uint view;  // The top bit says that the material has holes.
};

const uint kViewFlag = 1u << 31;

// A node of a pixel's list of see-through surfaces.
struct Layer {
    uint64_t word;
    uint next;  // One more than its index; 0 ends the list.
    uint padding;
};

ARRAY(CounterAddress, RasterCounters, 8);
ARRAY(MeshletRanges, MeshletRange, 16);
ARRAY(VisibleMeshlets, VisibleMeshlet, 16);
CONST_ARRAY(ConstVisibleMeshlets, VisibleMeshlet, 16);
ARRAY(LargeTriangles, LargeTriangle, 16);
ARRAY(Layers, Layer, 16);

struct RasterParameters {
    Geometry geometry;
    Views views;
    CounterAddress counters;

    MeshletRanges ranges;
    Uints range_starts;
    VisibleMeshlets meshlets;
    LargeTriangles large_triangles;
    Uints large_starts;
    Uints hardware_indices[2];
    Uints hardware_starts;  // Per visible meshlet, the number of its first triangle in its draw.
    Layers layers;

    Uint64s visibility;
    Uints texels;  // Shadow depths, or the heads of the pixels' lists.
    ConstUints old_pyramid;
    ConstUints pyramid;

    uint range_capacity;
    uint meshlet_capacity;
    uint large_capacity;
    uint layer_capacity;
    uvec2 hardware_capacity;  // Triangles.
    uvec2 viewport;           // The largest view's size.

    uint first_instance;
    uint instance_count;
    uint view_count;
    uint culling;
    uint occlusion;
    float footprint;  // Width in pixels of the filter for alpha textures.
    float far_depth;  // Fragments with less depth are beyond the camera's far plane.
    uint padding;
};

struct PyramidParameters {
    ConstUint64s visibility;
    Uints pyramid;
    uvec2 size;
    uint depth_mask;
};

// Where a level starts in a pyramid over `tiles` tiles. Rows are padded to whole tiles.
SHARED_FUNCTION uint pyramid_level_start(uvec2 tiles, uint level) {
    const uint texels_in_first = (kPyramidTileSize * kPyramidTileSize) >> (2u * kPyramidFirstShift);
    return tiles.x * tiles.y * ((4u * texels_in_first - ((4u * texels_in_first) >> (2u * level))) / 3u);
}

SHARED_END

#endif
