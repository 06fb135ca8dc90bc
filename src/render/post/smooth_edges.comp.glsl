// Anti-aliasing for a single sample. Follows each step of a jagged edge to its ends, and gives a pixel as much of its
// neighbour as the straight line through those ends would cover.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(SmoothParameters);

const float kLeastContrast = 0.04;
const float kLeastRelativeContrast = 0.1;
const int kLongestSearch = 16;
// How much of its neighbour a pixel takes if it is unlike all those around it.
const float kSpeckSoftening = 0.35;

uint word_at(ivec2 pixel) {
    return parameters.from.at[pixel_index(parameters.size, clamp(pixel, ivec2(0), ivec2(parameters.size) - 1))];
}

// Roughly linear, and multiplied by alpha.
vec4 color_at(ivec2 pixel) {
    const vec4 bytes = unpackUnorm4x8(word_at(pixel));
    return vec4(bytes.rgb * bytes.rgb, 1) * bytes.a;
}

float tone_at(ivec2 pixel) {
    // One multiplication adds up red, blue and twice green, and twice alpha.
    const uint word = word_at(pixel);
    return float(((word & 0x00ff00ffu) + (word >> 7 & 0x01fe01feu)) * 0x00010001u >> 16) / (4 * 255);
}

// The distance to where the step ends, and how the tone across the edge has changed there.
vec2 follow_edge(ivec2 pixel, ivec2 along, ivec2 across, float middle, float tolerance) {
    for (int count = 1; count <= kLongestSearch; count += 1 + count / 4) {
        const float change = (tone_at(pixel + count * along) + tone_at(pixel + count * along + across)) / 2 - middle;
        if (abs(change) > tolerance) return vec2(count - 0.5 - count / 5 * 0.5, change);
    }
    return vec2(2 * kLongestSearch, 0);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, parameters.size))) return;
    const uint index = pixel_index(parameters.size, pixel);
    mat3 tones;  // By column, then row.
    [[unroll]] for (int tap = 1; tap < 9; tap += 2) tones[tap % 3][tap / 3] =
        tone_at(pixel + ivec2(tap % 3, tap / 3) - 1);
    const float own = tones[1][1] = tone_at(pixel);
    const vec4 sides = vec4(tones[0][1], tones[2][1], tones[1][0], tones[1][2]);
    const float highest = max(own, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    const float contrast = highest - min(own, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if (contrast < max(kLeastContrast, kLeastRelativeContrast * (highest - 0.5))) {
        parameters.to.at[index] = parameters.from.at[index];
        return;
    }

    [[unroll]] for (int corner = 0; corner < 4; ++corner) tones[corner % 2 * 2][corner / 2 * 2] =
        tone_at(pixel + 2 * ivec2(corner % 2, corner / 2) - 1);
    const vec3 bend = vec3(1, -2, 1);
    const bool is_level = dot(abs(bend * tones), abs(bend)) >= dot(abs(tones * bend), abs(bend));
    const vec2 rises = (is_level ? sides.zw : sides.xy) - own;
    const bool before = abs(rises.x) >= abs(rises.y);
    const float rise = before ? rises.x : rises.y;
    const ivec2 along = is_level ? ivec2(1, 0) : ivec2(0, 1), across = before ? -along.yx : along.yx;

    const vec2 one = follow_edge(pixel, along, across, own + rise / 2, abs(rise) / 4);
    const vec2 other = follow_edge(pixel, -along, across, own + rise / 2, abs(rise) / 4);
    const vec2 nearer = one.x < other.x ? one : other;
    const float covered = nearer.y * rise > 0 ? 0.5 - nearer.x / (one.x + other.x) : 0;
    const float speck = smoothstep(0.4, 1, abs(dot(sides, vec4(0.25)) - own) / contrast);

    const vec4 color = mix(color_at(pixel), color_at(pixel + across), max(covered, kSpeckSoftening * speck));
    parameters.to.at[index] = packUnorm4x8(vec4(sqrt(color.rgb / max(color.a, 1e-6)), color.a));
}
