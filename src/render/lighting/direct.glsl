// Light from the scene's lights.
#ifndef DEWDROP_RENDER_DIRECT_GLSL
#define DEWDROP_RENDER_DIRECT_GLSL

#include "render/shadows/shadow.glsl"

// A light with no size needs some roughness to show in a mirror at all.
const float kLeastAlpha = 0.002;

struct DirectLight {
    Reflected reflected;
    float arriving;    // Irradiance, summed over the channels,
    float unshadowed;  // and what it would be with no shadows.
};

float diffuse_response(float cosine, float subsurface) {
    const float wrapped = max(cosine + kWrap, 0) / ((1 + kWrap) * (1 + kWrap));
    return mix(max(cosine, 0), mix(wrapped, max(-cosine, 0), kShareThrough), subsurface);
}

void add_light(inout DirectLight sum, uint index, ShadedPoint point) {
    const GpuLight light = parameters.lights.lights.at[index];
    vec3 to_light = -light.direction;
    float strength = 1;
    if (light.type != kLightDirectional) {
        to_light = light.position - point.position;
        const float squared = max(dot(to_light, to_light), 1e-20);
        const float reached = squared * light.inverse_range_squared;
        if (reached >= 1) return;
        to_light *= inversesqrt(squared);
        const float fade = clamp(light.cone.y - dot(light.direction, to_light) * light.cone.x, 0, 1);
        strength = (1 - reached * reached) * fade * fade / squared;
    }
    const float cosine = dot(point.normal, to_light);
    const float response = diffuse_response(cosine, point.subsurface);
    if (response * strength <= 0) return;

    const float brightness = response * dot(light.intensity, vec3(1));
    sum.unshadowed += strength * brightness;
    if (light.map_count > 0u) strength *= light_arriving(light, point, to_light);
    sum.arriving += strength * brightness;
    sum.reflected.diffuse += light.intensity * (strength * response);
    if (cosine * strength <= 0) return;

    const float alpha = point.roughness * point.roughness;
    const float widened = clamp(sqrt(alpha * alpha + light.added_alpha_squared), kLeastAlpha, 1);
    sum.reflected.specular += light.intensity * (strength * cosine) *
                              specular_brdf(point.lobes, widened, point.normal, point.to_viewer, to_light);
}

DirectLight direct_light(ShadedPoint point, uvec2 pixel) {
    LightClusters clusters = parameters.lights.clusters;
    const uint slice = light_slice(clusters, distance_ahead_of(parameters.view, point.position));
    const uint chunks = first_chunk(clusters, pixel >> clusters.tile_shift, slice);

    // One loop walks the cluster's bits and then the lights that reach everywhere, so the shading is compiled once.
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
        if (index >= parameters.lights.count) break;
        bits &= bits - 1u;
        add_light(sum, index, point);
    }
    sum.reflected.diffuse *= point.lobes.base / kPi;
    return sum;
}

#endif
