// Finding the cell that holds a point of a surface; see cells.h.
#ifndef DEWDROP_TRACE_GPU_CELLS_GLSL
#define DEWDROP_TRACE_GPU_CELLS_GLSL

#include "trace/gpu/cells.h"

const uint kNoSlot = ~0u;

// Cells at level N are the root of 2 to the N metres wide.
int cell_level(float least_width) {
    return int(ceil(2 * log2(clamp(least_width, 1e-9, 1e9))));
}

float cell_width(int level) {
    return exp2(0.5 * level);
}

// Returns how far across its cell the point is.
vec3 find_cell(const CellTable table, vec3 position, int level, out ivec3 cell) {
    const float off_round_numbers = 0.37;  // Where floors and walls tend to be.
    const bool is_odd = (level & 1) != 0;
    const float per_metre = ldexp(1.0, -(level >> 1));
    const vec3 origin = (is_odd ? table.origin_high[1] : table.origin_high[0]) * per_metre;
    const vec3 rest = is_odd ? table.origin_low[1] + position * sqrt(0.5) : table.origin_low[0] + position;
    const vec3 place = fract(origin) + rest * per_metre + off_round_numbers;
    cell = ivec3(i64vec3(floor(origin))) + ivec3(floor(place));
    return fract(place);
}

// A level and a rough direction, in the lowest 17 bits. The two sides of a wall never share one.
uint cell_kind(int level, vec3 normal, float fineness) {
    const uvec3 steps = uvec3(round(normal * fineness) + 3);
    return uint(level + 128) | steps.x << 8 | steps.y << 11 | steps.z << 14;
}

int level_of_kind(uint kind) {
    return int(kind & 255u) - 128;
}

// PCG4D (Jarzynski and Olano 2020). It is never 0.
uint64_t cell_key(ivec3 cell, uint kind) {
    uvec4 bits = uvec4(cell, kind) * 1664525u + 1013904223u;
    [[unroll]] for (int turn = 0; turn < 2; ++turn) {
        bits.x += bits.y * bits.w;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits.w += bits.y * bits.z;
        bits ^= bits >> 16;
    }
    return packUint2x32(uvec2(bits.x ^ bits.z, bits.y ^ bits.w | 1u));
}

uint first_slot(const CellTable table, uint64_t key) {
    return uint((key & 0xfffffffful) * table.capacity >> 32);
}

uint next_slot(const CellTable table, uint slot) {
    return slot + 1u == table.capacity ? 0u : slot + 1u;
}

// Makes the cell if need be, and returns its slot.
uint join_cell(const CellTable table, uint64_t key, uint priority) {
    uint slot = first_slot(table, key);
    for (;; slot = next_slot(table, slot)) {
        uint64_t held = table.cells.at[slot].key;
        if (held == 0ul) held = atomicCompSwap(table.cells.at[slot].key, 0ul, key);
        if (held == 0ul || held == key) break;
    }
    if (table.cells.at[slot].best < priority) atomicMax(table.cells.at[slot].best, priority);
    return slot;
}

// kNoSlot if nothing joined it.
uint slot_of_cell(const CellTable table, uint64_t key) {
    for (uint slot = first_slot(table, key);; slot = next_slot(table, slot)) {
        const uint64_t held = table.cells.at[slot].key;
        if (held == key || held == 0ul) return held == key ? slot : kNoSlot;
    }
}

#endif
