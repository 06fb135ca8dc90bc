// What a point reflects of one light.
#ifndef DEWDROP_RENDER_LIGHT_RESPONSE_GLSL
#define DEWDROP_RENDER_LIGHT_RESPONSE_GLSL

#include "render/lighting/lights.h"
#include "render/lighting/shaded_point.glsl"
#include "shading/particles/emitter.h"

// A light with no size needs some roughness to show in a mirror at all.
const float kLeastHighlightAlpha = 0.002;

// A kernel may first define this as a constant, and is then far smaller if it is false.
#ifndef HAS_SIZED_LIGHTS
#define HAS_SIZED_LIGHTS true
#endif

bool has_flag(const GpuLight light, uint flag) {
    return HAS_SIZED_LIGHTS && (light.flags & flag) != 0u;
}

struct DirectLight {
    Reflected reflected;
    float arriving;    // Irradiance, summed over the channels,
    float unshadowed;  // and what it would be with no shadows.
};

float diffuse_response(float cosine, float subsurface) {
    const float wrapped = max(cosine + kWrap, 0) / ((1 + kWrap) * (1 + kWrap));
    return mix(max(cosine, 0), mix(wrapped, max(-cosine, 0), kShareThrough), subsurface);
}

// Turns `to_light` to the point of a round light that is nearest to the mirror direction (Karis 2013). That flattens
// the top of the highlight, so it returns the factor that keeps its energy.
float aim_at_nearest_point(ShadedPoint point, float alpha, float sine, inout vec3 to_light) {
    const vec3 mirrored = reflect(-point.to_viewer, point.normal);
    const vec3 aside = mirrored / max(dot(mirrored, to_light), 1e-3) - to_light;
    const float tangent = sine * inversesqrt(1 - sine * sine);
    const vec3 nearest = normalize(to_light + aside * min(tangent / max(length(aside), 1e-9), 1));
    if (dot(nearest, point.normal) > 0) to_light = nearest;
    const float widths = 0.5 * sine / alpha;
    return 1 / (1 + widths * (0.5 * kPi + widths));
}

// `strength` scales the light's intensity, and `arriving` is the share of that which no shadow stops. `sine` is of half
// the angle that it fills.
void add_light(inout DirectLight sum, ShadedPoint point, float alpha, const GpuLight light, vec3 to_light, float sine,
               float strength, float arriving) {
    const vec3 intensity = light.source.intensity;
    const float cosine = dot(point.normal, to_light);
    const float response = strength * (point.is_in_air ? kResponseInAir : diffuse_response(cosine, point.subsurface));
    sum.unshadowed += response * dot(intensity, vec3(1));
    sum.arriving += response * arriving * dot(intensity, vec3(1));
    sum.reflected.diffuse += intensity * (response * arriving);
    sum.reflected.specular +=
        intensity * (strength * arriving) * finish_response(point, to_light, max(sine / 2, kLeastHighlightAlpha));
    if (cosine * arriving <= 0 || point.is_in_air) return;
    if (has_flag(light, kSharpEdgedLight)) {
        strength *= aim_at_nearest_point(point, alpha, sine, to_light);
    } else if (sine > 0) {
        alpha = min(length(vec2(alpha, sine / 2)), 1);  // A halfway vector turns half as far as the light does.
    }
    sum.reflected.specular +=
        intensity * (strength * arriving * dot(point.normal, to_light)) *
        specular_brdf(point.lobes, alpha, angles_between(point.normal, point.to_viewer, to_light));
}

bool can_light(ShadedPoint point, vec3 to_light) {
    return point.is_in_air || point.subsurface > 0 || is_backlit(point) || dot(point.normal, to_light) > 0;
}

float half_angle_sine(const GpuLight light, float inverse_distance) {
    return HAS_SIZED_LIGHTS ? min(light.radius * inverse_distance, 0.99) : 0;
}

// This is attenuation(), but for a flat light, whose ramp is a cosine and which fades as a disc does on its axis.
// `ramp` is cone_ramp() over the distance.
float local_strength(const GpuLight light, float ramp, float squared, float inverse_distance) {
    const float fade =
        has_flag(light, kFlatLight) ? 1 / (inverse_distance * (squared + light.radius * light.radius)) : ramp;
    return range_fade(light.source, squared) * ramp * fade;
}

#endif
