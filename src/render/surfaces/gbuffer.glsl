// A surface in four words, lowest bits first:
//   x  colour 8+8+8, specular 8
//   y  shading normal 12+12, roughness 8
//   z  reflectance 8+8+8, metalness 8
//   w  true normal 10+10, error of the detail level 4, subsurface 8
// Colours are stored as their square roots.
#ifndef DEWDROP_RENDER_GBUFFER_GLSL
#define DEWDROP_RENDER_GBUFFER_GLSL

#include "render/frame.glsl"
#include "render/surfaces/logluv.h"

uint top_byte(float value) {
    return packUnorm4x8(vec4(0, 0, 0, value));
}

// Metres for each step of the stored error.
float error_step(vec3 position) {
    return (parameters.view.detail_at_eye +
            parameters.view.detail_per_metre * distance(position, parameters.view.eye)) /
           15;
}

uvec4 pack_surface(Hit hit) {
    const Surface surface = hit.surface;
    const uint error = uint(min(hit.error / max(error_step(hit.position), 1e-30) + 0.5, 15));
    return uvec4(packUnorm4x8(vec4(sqrt(max(surface.color, 0)), surface.specular)),
                 pack_direction(surface.normal, 12) | top_byte(surface.roughness),
                 packUnorm4x8(vec4(sqrt(max(surface.reflectance, 0)), surface.metallic)),
                 pack_direction(hit.face_normal, 10) | error << 20 | top_byte(surface.subsurface));
}

// Sets what direct light depends on.
Hit unpack_surface(uvec4 words, vec3 position) {
    const vec4 color = unpackUnorm4x8(words.x), reflectance = unpackUnorm4x8(words.z);
    Hit hit;
    hit.position = position;
    hit.face_normal = unpack_direction(words.w, 10);
    hit.error = (words.w >> 20 & 15u) * error_step(position);
    hit.surface.color = color.rgb * color.rgb;
    hit.surface.specular = color.a;
    hit.surface.normal = unpack_direction(words.y, 12);
    hit.surface.roughness = unpackUnorm4x8(words.y).a;
    hit.surface.reflectance = reflectance.rgb * reflectance.rgb;
    hit.surface.metallic = reflectance.a;
    hit.surface.subsurface = unpackUnorm4x8(words.w).a;
    return hit;
}

#endif
