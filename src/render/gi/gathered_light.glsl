// Reading what global illumination has gathered.
#ifndef DEWDROP_RENDER_GI_GATHERED_LIGHT_GLSL
#define DEWDROP_RENDER_GI_GATHERED_LIGHT_GLSL

#include "render/frame.glsl"
#include "render/lighting/shaded_point.glsl"
#include "render/surfaces/logluv.h"

// From the radiance that a white surface has through each lobe.
// `matte` is through a finish's backlight, or else through its sheen.
Reflected reflect_gathered(const ShadedPoint point, vec3 diffuse, vec3 specular, vec3 matte, vec3 coat) {
    Reflected reflected = Reflected(diffuse * point.lobes.base, specular * point.lobes.specular_albedo);
    if (shows_finish(point)) {
        reflected.specular += specular * point.finish.brushed.albedo + coat * point.finish.coat.albedo +
                              matte * point.finish.backlight +
                              (is_backlit(point) ? diffuse : matte) * point.finish.sheen.albedo;
    }
    return reflected;
}

// A finish takes the light of its base.
Reflected reflect_gathered(const ShadedPoint point, uvec2 packed) {
    const vec3 diffuse = decode_logluv(packed.x), specular = decode_logluv(packed.y);
    return reflect_gathered(point, diffuse, specular, diffuse, specular);
}

// What a pixel's own ray found; the last number is 0 if it had none. With few samples, one that stands out from all its
// neighbours is taken for noise, and a rougher surface is blurred a little.
vec4 own_ray_light(uvec2 pixel, float roughness) {
    const vec4 own = parameters.gathered.radiances.at[kAirProbes + pixel_index(parameters.view.size, pixel)];
    if (own.w == 0) return own;
    vec3 low = vec3(1e30), high = vec3(0);
    vec4 sum = own;
    [[dont_unroll]] for (int tap = 5; tap < 13; ++tap) {
        const ivec2 step = ivec2(tap % 3, tap % 9 / 3) - 1;
        const uvec2 other = pixel + step;
        if (any(greaterThanEqual(other, parameters.view.size))) continue;
        const vec4 found = parameters.gathered.radiances.at[kAirProbes + pixel_index(parameters.view.size, other)];
        if (found.w == 0) continue;
        low = min(low, found.rgb);
        high = max(high, found.rgb);
        sum += found * (step.x != 0 && step.y != 0 ? 0.25 : 0.5);
    }
    if (sum.w == 1) return own;
    const vec3 smoothed = mix(clamp(own.rgb, low, high), sum.rgb / sum.w, smoothstep(0.02, 0.12, roughness));
    return vec4(mix(own.rgb, smoothed, parameters.gathered.smoothing), 1);
}

// The mean radiance around a point.
vec3 gathered_in_air(vec2 pixel, float ahead) {
    const vec3 last = vec3(kAirColumns, kAirRows, kAirSlices) - 1;
    const vec3 place = clamp(vec3(pixel / parameters.view.size * (last.xy + 1) - 0.5,
                                  log2(parameters.gathered.farthest_air / max(ahead, 1e-20))),
                             vec3(0), last - 1e-3);
    vec3 sum = vec3(0);
    [[unroll]] for (uint corner = 0u; corner < 8u; ++corner) {
        const uvec3 probe = uvec3(place) + (uvec3(corner, corner >> 1, corner >> 2) & 1u);
        const vec3 nearness = 1 - abs(place - probe);
        sum += nearness.x * nearness.y * nearness.z *
               parameters.gathered.radiances.at[(probe.z * kAirRows + probe.y) * kAirColumns + probe.x].rgb;
    }
    return sum;
}

#endif
