// Blends each pixel with where it was in the picture before, held to the spread of its present neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"
#include "render/post/temporal.h"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(TemporalParameters);

const float kNewShare = 0.1;
// History is dropped as the motion there differs by between these many pixels from the pixel's own: something else was
// in that place, and would be left behind as a fringe.
const vec2 kMotionMismatch = vec2(0.25, 1.5);
// Standard deviations of the neighbours within which history may lie, at rest and from a pixel a frame on.
const vec2 kAllowedSpread = vec2(3, 0.75);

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
    const vec2 motion = parameters.motion.at[index], before = pixel + 0.5 - motion;
    vec4 result = parameters.current.texels.at[index];
    if (IS_SET(parameters.history.texels) && before == clamp(before, vec2(0), parameters.history.size - 1e-3)) {
        const float gain = gain_of(parameters.exposure);
        vec4 low = vec4(1), high = vec4(0), mean = vec4(0), mean_square = vec4(0);
        [[unroll]] for (int tap = 0; tap < 9; ++tap) {
            const vec4 neighbor = squeeze(picture_texel(parameters.current, pixel + ivec2(tap % 3, tap / 3) - 1), gain);
            low = min(low, neighbor);
            high = max(high, neighbor);
            mean += neighbor / 9;
            mean_square += neighbor * neighbor / 9;
        }
        const vec4 now = squeeze(result, gain);
        const float speed = min(length(motion), 1);
        const vec4 spread = mix(kAllowedSpread.x, kAllowedSpread.y, speed) * sqrt(max(mean_square - mean * mean, 0));
        const vec4 history =
            clamp(read_history(before, gain), min(max(low, mean - spread), now), max(min(high, mean + spread), now));

        // A change of the camera's own speed is no mismatch until it is large beside that speed.
        const vec2 old_motion = parameters.history_motion.at[pixel_index(parameters.history.size, uvec2(before))];
        const float mismatch = distance(motion, old_motion) - 0.25 * min(length(motion), length(old_motion));
        const float share = mix(kNewShare * (1 + speed), 1, smoothstep(kMotionMismatch.x, kMotionMismatch.y, mismatch));
        result = unsqueeze(mix(history, now, share), gain);
    }
    parameters.result.at[index] = result;
    parameters.result_motion.at[index] = motion;
}
