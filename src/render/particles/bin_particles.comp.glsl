// One thread per particle. The first time, each subgroup counts the tiles that its particles touch; once those counts
// are summed, it writes an entry for each. Entries thus start in the same order in every run.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#define OWN_GROUP_SIZE
#include "render/particles/sprite.glsl"

layout(local_size_x_id = 4) in;  // One subgroup.
layout(constant_id = 2) const bool kWritesEntries = false;

// Of the table's rows before `row`.
uint64_t total_before(uint row) {
    uint64_t sum = 0ul;
    for (uint earlier = gl_SubgroupInvocationID; earlier < row; earlier += kSubgroupSize)
        sum += parameters.particles.entry_counts.row_totals.at[earlier];
    return subgroupAdd(sum);
}

void main() {
    ScanTable table = parameters.particles.entry_counts;
    if (LINEAR_GROUP >= kScanRows * table.row_length) return;
    const uint number = LINEAR_GROUP * kSubgroupSize + gl_SubgroupInvocationID;
    const ProjectedParticle found = project_particle(number);
    const uvec4 tiles = uvec4(found.pixels) / kParticleTile;
    const uvec2 span = found.is_seen ? tiles.zw - tiles.xy + 1u : uvec2(0);
    if (!kWritesEntries) {
        count_living(found.is_alive);
        const uint count = subgroupAdd(span.x * span.y);
        if (subgroupElect()) table.numbers.at[LINEAR_GROUP] = count;
        return;
    }

    if (LINEAR_GROUP == 0u)
        parameters.particles.counters.at[0].entries = uint(min(total_before(kScanRows), kLargestSum));
    const uint64_t first = total_before(LINEAR_GROUP / table.row_length) + table.numbers.at[LINEAR_GROUP] +
                           subgroupExclusiveAdd(span.x * span.y);
    if (!found.is_seen || first + span.x * span.y > parameters.particles.capacity) return;
    const float share = clamp(log2(found.sprite.distance_ahead) * parameters.particles.distance_scale.x +
                                  parameters.particles.distance_scale.y,
                              0, 0.99999);
    const uint bits = parameters.particles.distance_bits;
    const uint columns = (parameters.view.size.x + kParticleTile - 1u) / kParticleTile;
    uint entry = uint(first);
    for (uint y = tiles.y; y <= tiles.w; ++y) {
        for (uint x = tiles.x; x <= tiles.z; ++x)
            parameters.particles.entries.at[entry++] =
                uvec2((y * columns + x) << bits | uint(share * (1u << bits)), number);
    }
}
