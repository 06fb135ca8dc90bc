// What the kernels that build a TLAS and refit a BLAS are given.
#ifndef DEWDROP_ACCEL_BUILDING_H
#define DEWDROP_ACCEL_BUILDING_H

#include "accel/gpu/tree_format.h"
#include "gpu/sort/sort.h"

SHARED_BEGIN(dewdrop::accel)

const uint kBuildGroupSize = 64U;
const uint kMostTlasLevels = 16U;

// Empty if `low` is above `high`.
struct NodeBox {
    vec3 low;
    uint parent;  // A node's index; kNoIndex at the root.
    vec3 high;
    uint children_left;  // Child nodes that are not yet fitted.
};

// In a forest, the top bit of a code sets apart the items that are far larger than the spread of the others.
const int kLargeItemBit = 31;

// An instance on its way into a TLAS.
struct TlasItem {
    uvec4 rows[kNodeRows];
    vec3 low;   // Its box in the world. With `low` above `high`, no ray meets it.
    uint code;  // In a forest, what it is sorted by.
    vec3 high;
    uint padding;
};

// Sorted items from `begin` up to `end`, which are to go below a node.
struct TlasTask {
    uint node;
    uint begin;
    uint end;
};

struct TlasCounters {
    // Around the items' centres, in integers that are ordered as the floats are. The low corner's bits are flipped, so
    // that both start at 0 and rise.
    uint flipped_low[3];
    uint high[3];
    uint items;
    uint nodes;
    uint tasks[kMostTlasLevels];  // By level.
};

ARRAY(TlasItems, TlasItem, 16);
ARRAY(TlasTasks, TlasTask, 4);
ARRAY(TlasCounterAddress, TlasCounters, 4);
#ifdef __cplusplus
using NodeBoxes = Address;
#else
// One invocation reads what another of the same dispatch wrote.
layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer NodeBoxes {
    NodeBox at[];
};
#endif

struct TlasParameters {
    TlasItems items;
    SortEntries order;  // Each item's Morton code and index.
    TlasCounterAddress counters;
    TlasTasks tasks;
    TlasTasks next_tasks;
    NodeBoxes boxes;
    Uvec4s tree;
    uint item_count;  // In each tree.
    uint tree_count;
    uint is_forest;
    uint level;
    uint most_in_child;  // Items that the levels below this one have room for.
};

// One tree's shape, fitted to a mesh in each of several poses.
struct RefitParameters {
    ConstUvec4s shape;  // A tree whose boxes and vertices are not read.
    ConstUints parents;
    ConstUvec3s corners;
    ConstVec3s positions;  // Pose after pose, as are these three.
    Uvec4s trees;
    NodeBoxes boxes;
    Uints arrivals;  // For each node, its children that are fitted.
    uint node_count;
    uint row_count;
    uint vertex_count;
    uint pose_count;
};

SHARED_END

#endif
