// Light from the scene's lights.
#ifndef DEWDROP_RENDER_DIRECT_GLSL
#define DEWDROP_RENDER_DIRECT_GLSL

#include "render/shadows/shadow.glsl"

// A light with no size needs some roughness to show in a mirror at all.
const float kLeastAlpha = 0.002;

// The mean cosine over the lit side of a ball.
const float kResponseInAir = 0.5;

struct DirectLight {
    Reflected reflected;
    float arriving;    // Irradiance, summed over the channels,
    float unshadowed;  // and what it would be with no shadows.
};

float diffuse_response(float cosine, float subsurface) {
    const float wrapped = max(cosine + kWrap, 0) / ((1 + kWrap) * (1 + kWrap));
    return mix(max(cosine, 0), mix(wrapped, max(-cosine, 0), kShareThrough), subsurface);
}

// `strength` scales the light's intensity, and `arriving` is the share of that which no shadow stops.
void add_light(inout DirectLight sum, ShadedPoint point, float alpha, vec3 intensity, vec3 to_light, float strength,
               float arriving) {
    const float cosine = dot(point.normal, to_light);
    const float response = strength * (point.is_in_air ? kResponseInAir : diffuse_response(cosine, point.subsurface));
    sum.unshadowed += response * dot(intensity, vec3(1));
    sum.arriving += response * arriving * dot(intensity, vec3(1));
    sum.reflected.diffuse += intensity * (response * arriving);
    if (cosine * arriving <= 0 || point.is_in_air) return;
    sum.reflected.specular += intensity * (strength * arriving * cosine) *
                              specular_brdf(point.lobes, alpha, point.normal, point.to_viewer, to_light);
}

bool can_light(ShadedPoint point, vec3 to_light) {
    return point.is_in_air || point.subsurface > 0 || dot(point.normal, to_light) > 0;
}

void add_local_light(inout DirectLight sum, uint index, ShadedPoint point, float alpha) {
    const vec3 offset = parameters.lights.lights.at[index].position - point.position;
    const float squared = max(dot(offset, offset), 1e-20);
    const float reached = squared * parameters.lights.lights.at[index].inverse_range_squared;
    if (reached >= 1 || !can_light(point, offset)) return;

    const GpuLight light = parameters.lights.lights.at[index];
    const float inverse_distance = inversesqrt(squared);
    const vec3 to_light = offset * inverse_distance;
    const float fade = inverse_distance * clamp(light.cone.y - dot(light.direction, to_light) * light.cone.x, 0, 1);
    if (fade == 0) return;
    const float strength = (1 - reached * reached) * fade * (light.is_flat != 0u ? inverse_distance : fade);
    add_light(sum, point, alpha, light.intensity, to_light, strength,
              light.map_count > 0u ? local_light_arriving(light, point, to_light) : 1);
}

void add_directional_light(inout DirectLight sum, uint index, ShadedPoint point, float alpha) {
    const GpuLight light = parameters.lights.lights.at[index];
    if (!can_light(point, -light.direction)) return;
    add_light(sum, point, min(sqrt(alpha * alpha + light.added_alpha_squared), 1), light.intensity, -light.direction, 1,
              light.map_count > 0u ? directional_light_arriving(light, point) : 1);
}

DirectLight direct_light(ShadedPoint point, uvec2 pixel) {
    LightClusters clusters = parameters.lights.clusters;
    const uint slice = light_slice(clusters, distance_ahead_of(parameters.view, point.position));
    const uint chunks = first_chunk(clusters, pixel >> clusters.tile_shift, slice);

    const float alpha = max(point.roughness * point.roughness, kLeastAlpha);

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
