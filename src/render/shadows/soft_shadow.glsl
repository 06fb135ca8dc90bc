// Shadows that soften with distance, for lights with a size: percentage-closer soft shadows (Fernando 2005).
#ifndef DEWDROP_RENDER_SOFT_SHADOW_GLSL
#define DEWDROP_RENDER_SOFT_SHADOW_GLSL

#include "render/frame.glsl"
#include "render/lighting/light_response.glsl"
#include "render/shadows/shadow.glsl"

const int kSearchTaps = 16;
const int kPenumbraTaps = 32;
// Casters are looked for over at most a share of a cascade's width that grows with the light's angle, or over this many
// radii of a local light.
const vec2 kCascadeSearch = vec2(0.05, 0.25);
const float kWidestLocalSearch = 3;

// A point, and the plane around it in which taps lie.
struct TapPlane {
    vec3 position;
    mat2x3 axes;  // A metre along either is a metre as the light sees it.
    uint map;     // The one that holds the point.
    float texel;  // Metres.
    float distance_to_light;
};

// Metres by which the nearest caster is closer to the light than a place in the plane; 0 or less if it is lit.
float caster_height(const GpuLight light, const bool parallel, const TapPlane plane, vec2 offset) {
    const vec3 position = plane.position + plane.axes * offset;
    const uint index =
        parallel || light.map_count == 1u ? plane.map : light.first_map + cube_face(position - light.source.position);
    const ShadowMap map = parameters.lights.shadow_maps.at[index];
    const vec3 place = (position - map.eye) * axes_of(map);
    const vec2 middle = place.xy * map.focal_length / (parallel ? 1 : max(place.z, 1e-20)) + 0.5 * map.size;
    const uvec2 texel = uvec2(clamp(middle, 0, map.size - 1.0));
    const float depth = parameters.lights.shadow_texels.at[map.first_texel + texel.y * map.size + texel.x];
    if (depth == 0) return 0;
    return parallel ? place.z - map.near - (1 - depth) * map.depth_range
                    : (1 - map.near / (depth * place.z)) * length(place);
}

// Metres from the middle of the penumbra of a caster at this height to its edge.
float penumbra_radius(const GpuLight light, const bool parallel, const TapPlane plane, float height) {
    return light.radius * height *
           (parallel ? inversesqrt(1 - light.radius * light.radius)
                     : 1 / max(plane.distance_to_light - height, 1e-3 * plane.distance_to_light));
}

// Returns false if no map holds the point.
bool find_tap_plane(const GpuLight light, const bool parallel, const ShadedPoint point, vec3 to_light,
                    out TapPlane plane) {
    plane.distance_to_light = distance(point.position, light.source.position);
    plane.map = light.first_map + (parallel || light.map_count == 1u ? 0u : cube_face(-to_light));
    ShadowMap map = parameters.lights.shadow_maps.at[plane.map];
    while (parallel && depth_inside_cascade(map, (point.position - map.eye) * axes_of(map)) < kCascadeFade) {
        if (plane.map + 1u == light.first_map + light.map_count) break;
        map = parameters.lights.shadow_maps.at[++plane.map];
    }
    const vec3 place = (point.position - map.eye) * axes_of(map);
    plane.texel = (parallel ? 1 : place.z) / map.focal_length;

    const vec3 normal = lit_side(point, to_light);
    const vec3 across = normalize(cross(to_light, abs(to_light.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    const mat2x3 flat_axes = mat2x3(across, cross(to_light, across));
    plane.axes =
        flat_axes - outerProduct(to_light, normal * flat_axes / max(dot(normal, to_light), 1 / kSteepestPlane));
    plane.position = point.position + normal * (kNormalOffset * plane.texel + point.error);
    return parallel ? depth_inside_cascade(map, place) > 0 : place.z > 0;
}

// Vogel's spiral. Neighbouring pixels and a frame's samples each start it at another turn, by the R2 sequence.
vec2 first_tap_direction() {
    const float turns = fract(dot(gl_GlobalInvocationID.xy, vec2(0.7548777, 0.5698403)) +
                              0.618034 * (parameters.sample_number & 1023u));
    return vec2(cos(2 * kPi * turns), sin(2 * kPi * turns));
}
const mat2 kGoldenTurn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// The mean over the casters that hide some of the light; 0 if none does. Taps crowd the middle, to find thin ones.
float find_penumbra(const GpuLight light, const bool parallel, const TapPlane plane) {
    const ShadowMap map = parameters.lights.shadow_maps.at[plane.map];
    const float widest =
        parallel ? min(penumbra_radius(light, true, plane, map.depth_range),
                       clamp(1.5 * light.radius, kCascadeSearch.x, kCascadeSearch.y) * map.size * plane.texel)
                 : kWidestLocalSearch * light.radius;
    if (widest < plane.texel) return 0;
    vec2 direction = first_tap_direction(), sum = vec2(0);
    [[dont_unroll]] for (int tap = 0; tap < kSearchTaps; ++tap, direction = kGoldenTurn * direction) {
        const float reach = widest * pow(tap / (kSearchTaps - 1.0) + 1e-9, 1.5);
        const float height = caster_height(light, parallel, plane, direction * reach);
        const float radius = penumbra_radius(light, parallel, plane, height);
        if (height > plane.texel && radius > 0.7 * reach) sum += vec2(min(radius, 1.5 * widest), 1);
    }
    return sum.x / max(sum.y, 1);
}

ShadowSample filter_penumbra(const GpuLight light, const bool parallel, const TapPlane plane, float radius,
                             float penetration) {
    vec2 direction = first_tap_direction();
    // Beyond a caster whose own penumbra is two texels, one ray cannot speak for the whole light.
    const float contact_distance =
        min(2 * kContactTexels * radius, 2 * plane.texel * (parallel ? 1 : plane.distance_to_light) / light.radius);
    float blocked = 0;
    bool has_contact = false;
    [[dont_unroll]] for (int tap = 0; tap < kPenumbraTaps; ++tap, direction = kGoldenTurn * direction) {
        const float reach = radius * sqrt((tap + 0.5) / kPenumbraTaps);
        // What rises less steeply than this is taken for a lit wall that the plane runs into.
        const float height = caster_height(light, parallel, plane, direction * reach) - reach;
        blocked += clamp(height / max(penetration, 1e-30), 0, 1);
        has_contact = has_contact || (height + reach > 0 && height < contact_distance);
    }
    return ShadowSample(1 - blocked / kPenumbraTaps, has_contact ? contact_distance : 0);
}

// The share of a light that no shadow stops.
float light_arriving(const GpuLight light, const bool parallel, const ShadedPoint point, vec3 to_light) {
    if (light.map_count == 0u) return 1;
    ShadowSample shadow = ShadowSample(0, 0);
    float softness = 0;
    TapPlane plane;
    if (has_flag(light, kSoftShadows) && !point.is_in_air && find_tap_plane(light, parallel, point, to_light, plane)) {
        const float radius = find_penumbra(light, parallel, plane);
        // The hard filter is as wide as a penumbra of under two texels.
        softness = clamp(radius / plane.texel - 1.5, 0, 1);
        if (softness > 0) shadow = filter_penumbra(light, parallel, plane, radius, point.subsurface * kPenetration);
    }
    if (softness < 1) {
        const ShadowSample hard =
            parallel ? directional_light_shadow(light, point) : local_light_shadow(light, point, to_light);
        shadow = ShadowSample(mix(hard.arriving, shadow.arriving, softness),
                              max(hard.contact_distance, shadow.contact_distance));
    }
    if (!parallel)
        shadow.contact_distance = min(shadow.contact_distance, 0.5 * distance(point.position, light.source.position));
    return resolve_contact(shadow, point, to_light);
}

#endif
