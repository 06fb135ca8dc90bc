// One group per tile and chunk of lights sets the bits of all the tile's slices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/lighting/lights.h"
#include "render/view.glsl"

layout(local_size_x = kClusteringGroupSize) in;
PARAMETERS(ClusteringParameters);

shared uint words[kLightSlices][32];
shared uint summaries[kLightSlices];

// The first and last slice in which a sphere may meet the tile; the first is the greater if there is none.
uvec2 slices_reached(vec4 sphere) {
    const uint side = 1u << parameters.clusters.tile_shift;
    const Ray ray = pixel_ray(parameters.view, (gl_WorkGroupID.xy + 0.5) * side);
    const float ahead = distance_ahead_of(parameters.view, sphere.xyz);
    const float pixels_to_corner = sqrt(0.5) * (side + 2);  // With room for jitter.
    const float radius = sphere.w + pixels_to_corner * metres_per_pixel(parameters.view, ahead + sphere.w);

    const float length_squared = dot(ray.direction, ray.direction);
    const float closest = dot(sphere.xyz - ray.origin, ray.direction) / length_squared;
    const vec3 gap = sphere.xyz - point_along(ray, closest);
    const float half_chord_squared = (radius * radius - dot(gap, gap)) / length_squared;
    if (half_chord_squared < 0) return uvec2(1, 0);
    const float first = max(closest - sqrt(half_chord_squared), ahead - sphere.w);
    const float last = min(closest + sqrt(half_chord_squared), ahead + sphere.w);
    return last < max(first, 0)
               ? uvec2(1, 0)
               : uvec2(light_slice(parameters.clusters, first), light_slice(parameters.clusters, last));
}

void main() {
    const uint thread = gl_LocalInvocationIndex, chunk = gl_WorkGroupID.z;
    for (uint index = thread; index < kLightSlices * 32u; index += kClusteringGroupSize)
        words[index / 32u][index % 32u] = 0u;
    if (thread < kLightSlices) summaries[thread] = 0u;
    barrier();

    const uint count = min(parameters.clusters.light_count - chunk * kLightsPerChunk, kLightsPerChunk);
    for (uint light = thread; light < count; light += kClusteringGroupSize) {
        const uvec2 slices = slices_reached(parameters.clusters.spheres.at[chunk * kLightsPerChunk + light]);
        for (uint slice = slices.x; slice <= slices.y; ++slice) {
            if (atomicOr(words[slice][light / 32u], 1u << light % 32u) == 0u)
                atomicOr(summaries[slice], 1u << light / 32u);
        }
    }
    barrier();

    for (uint index = thread; index < kLightSlices * 32u; index += kClusteringGroupSize) {
        const uint slice = index / 32u, word = index % 32u;
        const uint place = first_chunk(parameters.clusters, gl_WorkGroupID.xy, slice) + chunk;
        if (word == 0u) parameters.clusters.summaries.at[place] = summaries[slice];
        if (words[slice][word] != 0u) parameters.clusters.words.at[32u * place + word] = words[slice][word];
    }
}
