// A surface in four words, lowest bits first:
//   x  colour 8+8+8, specular 8
//   y  shading normal 12+12, roughness 8
//   z  reflectance 8+8+8, metalness 8
//   w  true normal 10+10, error of the detail level 4, subsurface 8
// and its Finish in six, of which only the first is written if it has none:
//   coat normal 12+12, coat 8            sheen 8+8+8, its roughness 8    grain 12+12, anisotropy 8
//   backlight colour 8+8+8, share 8      coat roughness 16, film 16      film's index and thickness, as halves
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

// No direction packs to this.
const uint kNoFinish = ~0u;

void store_finish(Surface surface, uint index) {
    Uvec3s words = parameters.gbuffer.finishes;
    if (!IS_SET(words)) return;
    const Finish finish = surface.finish;
    if (!kSceneHasFinishes || !has_lobes(finish)) {
        words.at[2u * index].x = kNoFinish;
        return;
    }
    words.at[2u * index] =
        uvec3(pack_direction(finish.coat_normal, 12) | top_byte(finish.coat),
              packUnorm4x8(vec4(sqrt(finish.sheen), finish.sheen_roughness)),
              pack_direction(frame_along(surface.normal, finish.grain)[0], 12) | top_byte(finish.anisotropy));
    words.at[2u * index + 1u] = uvec3(packUnorm4x8(vec4(sqrt(finish.backlight_color), finish.backlight)),
                                      packUnorm2x16(vec2(finish.coat_roughness, finish.film)),
                                      packHalf2x16(vec2(finish.film_ior, finish.film_thickness)));
}

Finish load_finish(vec3 normal, uint index) {
    if (!kSceneHasFinishes) return no_finish(normal);
    const uvec3 first = parameters.gbuffer.finishes.at[2u * index];
    if (first.x == kNoFinish) return no_finish(normal);
    const uvec3 second = parameters.gbuffer.finishes.at[2u * index + 1u];
    const vec4 sheen = unpackUnorm4x8(first.y), backlight = unpackUnorm4x8(second.x);
    const vec2 shares = unpackUnorm2x16(second.y), film = unpackHalf2x16(second.z);
    return Finish(unpack_direction(first.x, 12), unpackUnorm4x8(first.x).a, shares.x, sheen.rgb * sheen.rgb, sheen.a,
                  unpack_direction(first.z, 12), unpackUnorm4x8(first.z).a, shares.y, film.x, film.y,
                  backlight.rgb * backlight.rgb, backlight.a, 0);
}

// Sets what direct light depends on, but for the finish.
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
    hit.surface.transmission = 0;
    hit.surface.finish = no_finish(hit.surface.normal);
    return hit;
}

// With its finish. The kernel needs gbuffer_features().
Hit load_surface(uint index, vec3 position) {
    Hit hit = unpack_surface(parameters.gbuffer.surfaces.at[index], position);
    hit.surface.finish = load_finish(hit.surface.normal, index);
    return hit;
}

#endif
