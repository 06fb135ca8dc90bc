// Blends each pixel with where it was in the picture before, held to the range of its present neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"
#include "render/post/temporal.h"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(TemporalParameters);

const float kNewShare = 0.1;

vec4 catmull_rom_weights(float t) {
    return vec4(t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1)) / 2;
}

// Cubic, since history that is read bilinearly blurs a little more in every frame.
vec4 read_history(vec2 place, float gain) {
    const ivec2 first = ivec2(floor(place - 0.5));
    const vec4 across = catmull_rom_weights(place.x - 0.5 - first.x),
               down = catmull_rom_weights(place.y - 0.5 - first.y);
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        sum += across[tap % 4] * down[tap / 4] *
               squeeze(picture_texel(parameters.history, first + ivec2(tap % 4, tap / 4) - 1), gain);
    }
    return sum;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, parameters.current.size))) return;
    const uint index = pixel_index(parameters.current.size, pixel);
    const vec2 before = pixel + 0.5 - parameters.motion.at[index];
    vec4 result = parameters.current.texels.at[index];
    if (IS_SET(parameters.history.texels) && before == clamp(before, vec2(0), parameters.history.size)) {
        const float gain = gain_of(parameters.exposure);
        vec4 low = vec4(1), high = vec4(0);
        [[unroll]] for (int tap = 0; tap < 9; ++tap) {
            const vec4 neighbor = squeeze(picture_texel(parameters.current, pixel + ivec2(tap % 3, tap / 3) - 1), gain);
            low = min(low, neighbor);
            high = max(high, neighbor);
        }
        result = unsqueeze(mix(clamp(read_history(before, gain), low, high), squeeze(result, gain), kNewShare), gain);
    }
    parameters.result.at[index] = result;
}
