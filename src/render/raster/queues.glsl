// Handing work from one stage to the next. Each subgroup makes one atomic addition for all of its lanes.
#ifndef DEWDROP_RENDER_QUEUES_GLSL
#define DEWDROP_RENDER_QUEUES_GLSL

#include "render/raster/stage.glsl"

#define COUNTERS parameters.counters.at[0]

// Raises the indirect dispatch `groups` to cover the items before `end`, given that those before `start` are covered.
#define COVER_ITEMS(groups, start, end, items_per_group)                                          \
    {                                                                                             \
        const uint needed = min(((end) + (items_per_group)-1u) / (items_per_group), kMostGroups); \
        const uint had = ((start) + (items_per_group)-1u) / (items_per_group);                    \
        if (had < kGroupsPerRow) atomicMax(groups.x, min(needed, kGroupsPerRow));                 \
        const uint rows = (needed + kGroupsPerRow - 1u) / kGroupsPerRow;                          \
        if (rows * kGroupsPerRow >= had + kGroupsPerRow) atomicMax(groups.y, rows);               \
        if (had == 0u) groups.z = 1u;                                                             \
    }

// However many groups there are, they share out the items.
#define FOR_EACH_GROUP(group, items, items_per_group)                                           \
    for (uint group = LINEAR_GROUP; group < (items + (items_per_group)-1u) / (items_per_group); \
         group += gl_NumWorkGroups.x * gl_NumWorkGroups.y)

// Sets `entry` and `first_item` for an entry of `items` items in the queue counted by `counter`.
#define RESERVE_ENTRY(counter, groups, items_per_group, items, entry, first_item)                           \
    {                                                                                                       \
        const uvec4 lanes = subgroupBallot(true);                                                           \
        const uint total = subgroupAdd(items);                                                              \
        uint64_t before = 0ul;                                                                              \
        if (subgroupElect()) {                                                                              \
            before = atomicAdd(counter, uint64_t(subgroupBallotBitCount(lanes)) << kItemBits | total);      \
            if ((before & kItemMask) < kMostItems)                                                          \
                COVER_ITEMS(groups, uint(before), uint(before) + total, items_per_group);                   \
        }                                                                                                   \
        entry = subgroupBroadcastFirst(uint(before >> kItemBits)) + subgroupBallotExclusiveBitCount(lanes); \
        first_item = subgroupBroadcastFirst(uint(before)) + subgroupExclusiveAdd(items);                    \
    }

// Finds the entry that an item belongs to. There is none past the end, nor in a queue that overflowed: the host then
// enlarges it and draws the frame again.
bool find_entry(uint64_t counter, uint capacity, Uints starts, uint item, out uint entry) {
    const uint count = uint(counter >> kItemBits);
    entry = 0;
    if (count > capacity || (counter & kItemMask) > kMostItems || item >= uint(counter)) return false;
    for (uint step = 1u << findMSB(count); step > 0u; step >>= 1) {
        const uint later = min(entry + step, count - 1u);
        if (starts.at[later] <= item) entry = later;
    }
    return true;
}

void push_range(MeshletRange range, uint meshlet_count) {
    uint entry, first_item;
    RESERVE_ENTRY(COUNTERS.ranges, COUNTERS.range_groups, kCullGroupSize, meshlet_count, entry, first_item);
    if (entry >= parameters.range_capacity) return;
    parameters.ranges.at[entry] = range;
    parameters.range_starts.at[entry] = first_item;
}

const uint kTilesPerGroup = kSubgroupSize * kMeshletsPerGroup;

void push_large_triangle(LargeTriangle triangle, uint tile_count) {
    uint entry, first_item;
    RESERVE_ENTRY(COUNTERS.large_triangles, COUNTERS.large_groups, kTilesPerGroup, tile_count, entry, first_item);
    if (entry >= parameters.large_capacity) return;
    parameters.large_triangles.at[entry] = triangle;
    parameters.large_starts.at[entry] = first_item;
}

void push_meshlet(VisibleMeshlet meshlet, uint triangle_count) {
    const uvec4 lanes = subgroupBallot(true);
    const uint triangles = subgroupAdd(triangle_count);
    uint before = 0;
    if (subgroupElect()) {
        before = atomicAdd(COUNTERS.meshlets, subgroupBallotBitCount(lanes));
        atomicAdd(COUNTERS.triangles, uint64_t(triangles));
        if (before < parameters.meshlet_capacity) {
            COVER_ITEMS(COUNTERS.meshlet_groups, before, before + subgroupBallotBitCount(lanes), kMeshletsPerGroup);
        }
    }
    const uint entry = subgroupBroadcastFirst(before) + subgroupBallotExclusiveBitCount(lanes);
    if (entry < parameters.meshlet_capacity) parameters.meshlets.at[entry] = meshlet;
}

// The visible meshlet that this subgroup is to draw.
bool find_meshlet(uint group, out uint entry) {
    entry = group * kMeshletsPerGroup + gl_SubgroupID;
    return entry < min(COUNTERS.meshlets, parameters.meshlet_capacity);
}

#endif
