// The half-size map of ambient occlusion.
#ifndef DEWDROP_RENDER_OCCLUSION_GLSL
#define DEWDROP_RENDER_OCCLUSION_GLSL

#include "render/frame.glsl"

const uint kOcclusionNormalBits = 16;

vec3 occlusion_point(ivec2 texel, float distance_ahead) {
    return point_along(pixel_ray(parameters.view, 2 * texel + 0.5), distance_ahead);
}

// How well a texel can stand for a point: 1 if it lies in the point's plane, falling to 0 a few pixels from it.
float likeness(ivec2 texel, vec3 position, vec3 normal, float pixels) {
    const float ahead = parameters.occlusion.distances.at[pixel_index(parameters.occlusion.size, texel)];
    const float tolerance = pixels * metres_per_pixel(parameters.view, distance_ahead_of(parameters.view, position));
    return ahead > 0 ? max(1 - abs(dot(occlusion_point(texel, ahead) - position, normal)) / tolerance, 0) : 0;
}

// The share of ambient light that reaches the opaque surface at a pixel.
float screen_access(uvec2 pixel, Hit hit) {
    if (!IS_SET(parameters.occlusion.access)) return 1;
    vec2 sum = vec2(0);
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 texel = ivec2(min((pixel + uvec2(corner & 1, corner >> 1)) / 2u, parameters.occlusion.size - 1u));
        const float weight = likeness(texel, hit.position, hit.face_normal, 3) + 1e-3;
        sum += weight * vec2(parameters.occlusion.access.at[pixel_index(parameters.occlusion.size, texel)], 1);
    }
    return sum.x / sum.y;
}

#endif
