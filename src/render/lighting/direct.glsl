// Light from the scene's lights.
#ifndef DEWDROP_RENDER_DIRECT_GLSL
#define DEWDROP_RENDER_DIRECT_GLSL

#include "render/frame.glsl"
#include "render/lighting/light_response.glsl"
#include "render/shadows/soft_shadow.glsl"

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
    add_light(sum, point, alpha, light, to_light, half_angle_sine(light, inverse_distance),
              local_strength(light, ramp, squared, inverse_distance), light_arriving(light, false, point, to_light));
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
