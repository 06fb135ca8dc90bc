// The half-size map of ambient occlusion.
#ifndef DEWDROP_RENDER_OCCLUSION_GLSL
#define DEWDROP_RENDER_OCCLUSION_GLSL

#include "render/frame.glsl"

// Ten bits for each axis.
uint pack_occlusion_normal(vec3 normal) {
    const uvec3 steps = uvec3(normal * 511 + 511.5);
    return steps.x | steps.y << 10 | steps.z << 20;
}

vec3 occlusion_normal(uint index) {
    const uint packed = parameters.occlusion.normals.at[index];
    return (uvec3(packed, packed >> 10, packed >> 20) & 1023u) / 511.0 - 1;
}

uvec2 pixel_of_texel(uvec2 texel) {
    return min(2u * texel + parameters.occlusion.corner, parameters.view.size - 1u);
}

vec3 occlusion_point(ivec2 texel, float distance_ahead) {
    return point_along(pixel_ray(parameters.view, pixel_of_texel(texel) + 0.5), distance_ahead);
}

// A surface's plane, for testing texels against. Heights above it are in units of the tolerance.
struct Plane {
    vec3 normal;
    vec3 slope;  // Times (x, y, 1) of a texel: how a height grows with distance in perspective, or where it starts.
    float constant;
};

Plane plane_through(vec3 position, vec3 normal, float tolerance_in_pixels) {
    const vec3 scaled = normal / (tolerance_in_pixels *
                                  metres_per_pixel(parameters.view, distance_ahead_of(parameters.view, position)));
    const vec2 per_pixel = vec2(dot(scaled, parameters.view.right), dot(scaled, parameters.view.down));
    const vec3 slope =
        vec3(2 * per_pixel, dot(scaled, parameters.view.corner) + dot(per_pixel, parameters.occlusion.corner + 0.5));
    const float at_eye = dot(scaled, parameters.view.eye - position);
    return is_parallel(parameters.view)
               ? Plane(normal, slope + vec3(0, 0, at_eye), dot(scaled, parameters.view.forward))
               : Plane(normal, slope, at_eye);
}

// How well a texel can stand for a point: 1 if it lies in the point's plane and faces its way, falling to 0.
float likeness(ivec2 texel, Plane plane) {
    const uint index = pixel_index(parameters.occlusion.size, texel);
    const float ahead = parameters.occlusion.distances.at[index];
    const float facing = clamp(2 * dot(occlusion_normal(index), plane.normal) - 0.6, 0, 1);
    const float along = dot(plane.slope, vec3(texel, 1));
    const float height = is_parallel(parameters.view) ? along + plane.constant * ahead : along * ahead + plane.constant;
    return ahead > 0 ? facing * max(1 - abs(height), 0) : 0;
}

// The share of ambient light that reaches the opaque surface at a pixel.
float screen_access(uvec2 pixel, Hit hit) {
    if (!IS_SET(parameters.occlusion.access)) return 1;
    const Plane plane = plane_through(hit.position, hit.face_normal, 3);
    vec2 sum = vec2(0);
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 beside = ivec2(pixel - parameters.occlusion.corner) + ivec2(corner & 1, corner >> 1);
        const ivec2 texel = clamp(beside >> 1, ivec2(0), ivec2(parameters.occlusion.size) - 1);
        const float weight = likeness(texel, plane) + 1e-3;
        sum += weight * vec2(parameters.occlusion.access.at[pixel_index(parameters.occlusion.size, texel)], 1);
    }
    return sum.x / sum.y;
}

#endif
