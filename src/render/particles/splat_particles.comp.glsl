// One thread per additive particle adds it straight to the sums. The subgroup shares the work of a large one.
#version 460
#extension GL_GOOGLE_include_directive : require
#define OWN_GROUP_SIZE
#include "render/particles/sprite.glsl"

layout(local_size_x = kSplatGroupSize) in;

const int kLargestOwnArea = 36;

void splat(Sprite sprite, ivec4 pixels, uint number, int first, int step) {
    const int width = pixels.z - pixels.x + 1;
    for (ivec2 pixel = pixels.xy + ivec2(first, 0);; pixel.x += step) {
        while (pixel.x > pixels.z) pixel += ivec2(-width, 1);
        if (pixel.y > pixels.w) return;
        const vec2 place = place_in_sprite(sprite.axes, sprite.center, pixel);
        if (max(abs(place.x), abs(place.y)) >= 1) continue;
        const uint index = pixel_index(parameters.view.size, pixel);
        // Rounding up or down at random keeps the light of particles that are each too faint for a step.
        const float dither = float((number * 0x9e3779b9u + index * 0x85ebca6bu) >> 8) * exp2(-24.0);
        const uvec3 steps = uvec3(
            sprite_fragment(sprite, place, obstacles_at(index)).rgb * parameters.particles.steps_per_radiance + dither);
        if (steps.xy != uvec2(0)) atomicAdd(parameters.particles.sums.at[2u * index], packUint2x32(steps.xy));
        if (steps.z != 0u) atomicAdd(parameters.particles.sums.at[2u * index + 1u], uint64_t(steps.z));
    }
}

Sprite sprite_of_lane(Sprite mine, uint lane) {
    const vec4 rest = subgroupShuffle(vec4(mine.distance_ahead, mine.softness, mine.phase, mine.variant), lane);
    return Sprite(subgroupShuffle(mine.color, lane), subgroupShuffle(mine.axes, lane),
                  subgroupShuffle(mine.center, lane), rest.x, rest.y, rest.z, rest.w, subgroupShuffle(mine.level, lane),
                  subgroupShuffle(mine.emitter, lane));
}

void main() {
    const uint number = LINEAR_GROUP * kSplatGroupSize + gl_LocalInvocationIndex;
    ProjectedParticle found = project_particle(number);
    count_living(found.is_alive);
    found.sprite.color.rgb *= clear_share(found.position, direction_or(parameters.view.eye - found.position, vec3(0)));
    const ivec2 span = found.pixels.zw - found.pixels.xy + 1;
    const bool is_large = span.x * span.y > kLargestOwnArea;
    if (found.is_seen && !is_large) splat(found.sprite, found.pixels, number, 0, 1);

    const uvec4 lanes = subgroupBallot(found.is_seen && is_large);
    [[unroll]] for (uint word = 0; 32u * word < kSubgroupSize; ++word) {
        for (uint bits = lanes[word]; bits != 0u; bits &= bits - 1u) {
            const uint lane = 32u * word + findLSB(bits);
            splat(sprite_of_lane(found.sprite, lane), subgroupShuffle(found.pixels, lane),
                  subgroupShuffle(number, lane), int(gl_SubgroupInvocationID), int(kSubgroupSize));
        }
    }
}
