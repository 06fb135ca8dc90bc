// Light from the scene's lights.
#ifndef DEWDROP_RENDER_DIRECT_GLSL
#define DEWDROP_RENDER_DIRECT_GLSL

#include "render/shadows/soft_shadow.glsl"

// A light with no size needs some roughness to show in a mirror at all.
const float kLeastHighlightAlpha = 0.002;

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
    if ((light.flags & kSharpEdgedLight) != 0u) {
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

void add_local_light(inout DirectLight sum, uint index, ShadedPoint point, float alpha) {
    const vec3 offset = parameters.lights.lights.at[index].source.position - point.position;
    const float squared = max(dot(offset, offset), 1e-20);
    const float reached = squared * parameters.lights.lights.at[index].source.inverse_range_squared;
    if (reached >= 1 || !can_light(point, offset)) return;

    const GpuLight light = parameters.lights.lights.at[index];
    const float inverse_distance = inversesqrt(squared);
    const vec3 to_light = offset * inverse_distance;
    const float ramp = inverse_distance * cone_ramp(light.source, to_light);
    if (ramp == 0) return;
    // This is attenuation(), but for a flat light, whose ramp is a cosine and which fades as a disc does on its axis.
    const float fade =
        (light.flags & kFlatLight) != 0u ? 1 / (inverse_distance * (squared + light.radius * light.radius)) : ramp;
    add_light(sum, point, alpha, light, to_light, min(light.radius * inverse_distance, 0.99),
              range_fade(light.source, squared) * ramp * fade, light_arriving(light, false, point, to_light));
}

void add_directional_light(inout DirectLight sum, uint index, ShadedPoint point, float alpha) {
    const GpuLight light = parameters.lights.lights.at[index];
    const vec3 to_light = -light.source.direction;
    if (!can_light(point, to_light)) return;
    add_light(sum, point, alpha, light, to_light, light.radius, 1, light_arriving(light, true, point, to_light));
}

DirectLight direct_light(ShadedPoint point, uvec2 pixel) {
    LightClusters clusters = parameters.lights.clusters;
    const uint slice = light_slice(clusters, distance_ahead_of(parameters.view, point.position));
    const uint chunks = first_chunk(clusters, pixel >> clusters.tile_shift, slice);

    const float alpha = max(point.roughness * point.roughness, kLeastHighlightAlpha);

    // One loop walks the cluster's bits and then the lights with no range, so the shading is compiled once.
    DirectLight sum = DirectLight(Reflected(vec3(0), vec3(0)), 0, 0);
    uint next_chunk = 0, summary = 0, word = 0, bits = 0, next_endless = clusters.light_count;
    for (;;) {
        if (bits == 0u) {
            while (summary == 0u && next_chunk < clusters.chunk_count)
                summary = clusters.summaries.at[chunks + next_chunk++];
            if (summary != 0u) {
                word = 32u * (next_chunk - 1u) + findLSB(summary);
                summary &= summary - 1u;
                bits = clusters.words.at[32u * chunks + word];
            }
        }
        const uint index = bits != 0u ? 32u * word + findLSB(bits) : next_endless++;
        if (index >= parameters.lights.local_count) break;
        bits &= bits - 1u;
        add_local_light(sum, index, point, alpha);
    }
    for (uint index = parameters.lights.local_count; index < parameters.lights.count; ++index)
        add_directional_light(sum, index, point, alpha);
    sum.reflected.diffuse *= point.lobes.base / kPi;
    return sum;
}

#endif
