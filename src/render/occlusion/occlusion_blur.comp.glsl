// Averages the occlusion map over one period of its noise, keeping to each surface.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/occlusion/occlusion.glsl"

float blurred_access(ivec2 texel, vec3 position, vec3 normal) {
    const Plane plane = plane_through(position, normal, 4);
    vec2 sum = vec2(0);
    // Five wide with half weights at the ends, which centres a box of four on the texel.
    for (int y = -2; y <= 2; ++y) {
        [[unroll]] for (int x = -2; x <= 2; ++x) {
            const ivec2 tap = clamp(texel + ivec2(x, y), ivec2(0), ivec2(parameters.occlusion.size) - 1);
            const float weight = likeness(tap, plane) * (abs(x) == 2 ? 0.5 : 1) * (abs(y) == 2 ? 0.5 : 1);
            const float access = parameters.occlusion.noisy.at[pixel_index(parameters.occlusion.size, tap)];
            if (weight > 0) sum += weight * vec2(access, 1);
        }
    }
    return sum.y > 0 ? sum.x / sum.y : 1;
}

void main() {
    uvec2 texel;
    uint index;
    if (!find_pixel(parameters.occlusion.size, texel, index)) return;
    const float ahead = parameters.occlusion.distances.at[index];
    float access = 1;
    if (ahead > 0) {
        access = blurred_access(ivec2(texel), occlusion_point(ivec2(texel), ahead), occlusion_normal(index));
    }
    parameters.occlusion.access.at[index] = access;
}
