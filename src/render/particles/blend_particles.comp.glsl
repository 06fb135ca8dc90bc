// One group per tile blends its particles, nearest first. Its threads each work out one sprite for all to share.
#version 460
#extension GL_GOOGLE_include_directive : require
#define OWN_GROUP_SIZE
#include "render/particles/sprite.glsl"
#include "render/post/picture.glsl"

layout(local_size_x = kParticleTile, local_size_y = kParticleTile) in;

const uint kBatch = kParticleTile * kParticleTile;
const float kLeastTransmittance = 1.0 / 1024;

shared Sprite sprites[kBatch];
shared uint last_open_batch;

// The first entry of a tile, or of the next one that has any.
uint first_entry_of(uint tile, uint count) {
    uint before = 0;
    for (uint step = 1u << findMSB(count); step > 0u; step >>= 1) {
        if (before + step <= count &&
            parameters.particles.entries.at[before + step - 1u].x >> parameters.particles.distance_bits < tile)
            before += step;
    }
    return before;
}

void main() {
    const uint count = parameters.particles.counters.at[0].entries;
    if (count == 0u || count > parameters.particles.capacity) return;
    const uint start = first_entry_of(LINEAR_GROUP, count), end = first_entry_of(LINEAR_GROUP + 1u, count);
    if (start == end) return;
    uvec2 pixel;
    uint index;
    const bool is_on_screen = find_pixel(parameters.view.size, pixel, index);
    const Obstacles obstacles = obstacles_at(is_on_screen ? index : 0u);

    vec3 radiance = vec3(0);
    float transmittance = is_on_screen ? 1 : 0;
    last_open_batch = start;
    barrier();
    for (uint first = start; first < end && last_open_batch == first; first += kBatch) {
        if (first + gl_LocalInvocationIndex < end) {
            ProjectedParticle found =
                project_particle(parameters.particles.entries.at[first + gl_LocalInvocationIndex].y);
            if (found.is_seen)
                light_sprite(found.sprite, found.position);
            else
                found.sprite = Sprite(vec4(0), vec4(1e9), vec2(-1), 0, 1, 0, 0, 0, 0u);
            sprites[gl_LocalInvocationIndex] = found.sprite;
        }
        barrier();
        for (uint slot = 0; slot < min(end - first, kBatch) && transmittance > kLeastTransmittance; ++slot) {
            const vec2 place = place_in_sprite(sprites[slot].axes, sprites[slot].center, ivec2(pixel));
            if (max(abs(place.x), abs(place.y)) >= 1) continue;
            const vec4 fragment = sprite_fragment(sprites[slot], place, obstacles);
            radiance += transmittance * fragment.rgb;
            transmittance *= 1 - fragment.a * parameters.particles.emitters.at[sprites[slot].emitter].hiding;
        }
        if (transmittance > kLeastTransmittance) last_open_batch = first + kBatch;
        barrier();
    }
    if (!is_on_screen) return;
    const vec4 behind = parameters.color.at[index];
    parameters.color.at[index] =
        with_visible_glow(vec4(radiance + transmittance * behind.rgb, 1 - transmittance * (1 - behind.a)));
}
