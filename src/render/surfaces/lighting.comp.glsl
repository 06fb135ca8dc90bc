// From the G-buffer to radiance.
#version 460
#extension GL_GOOGLE_include_directive : require
layout(constant_id = 4) const bool kHasSizedLights = true;
#define HAS_SIZED_LIGHTS kHasSizedLights

#include "render/environment/environment.glsl"
#include "render/lighting/direct.glsl"
#include "render/surfaces/gbuffer.glsl"

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const Ray ray = pixel_ray(parameters.view, pixel + 0.5);
    const float ahead = parameters.gbuffer.distances.at[index];
    vec4 color;
    if (ahead == 0) {
        color = background_along(ray.direction);
    } else {
        const Hit hit = load_surface(index, point_along(ray, ahead));
        const Reflected direct = direct_light(shaded_point(hit, -normalize(ray.direction)), pixel).reflected;
        color = vec4(decode_logluv(parameters.gbuffer.global_lights.at[index]) + direct.diffuse * hit.surface.color +
                         direct.specular,
                     1);
        color.rgb = through_haze(color.rgb, hit.position, -normalize(ray.direction));
    }
    parameters.color.at[index] = min(color, kBrightest);
}
