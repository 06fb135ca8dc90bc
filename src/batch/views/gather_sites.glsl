// With global illumination, each pixel has a site from which paths gather diffuse and specular light.
#ifndef DEWDROP_BATCH_GATHER_SITES_GLSL
#define DEWDROP_BATCH_GATHER_SITES_GLSL

#include "batch/rays/kernel.glsl"
#include "render/surfaces/logluv.h"

// A lobe this rough takes the diffuse light, and needs no path of its own.
const float kRoughestTraced = 0.55;
// How far a neighbour may lie off a site's plane and still share its light, for each pixel between them.
const float kPlaneTolerance = 0.5;
// A reflection is blurred over this many radians for each unit of its lobe's alpha.
const float kSpecularSpread = 0.7;

struct GatherSite {
    bool exists;
    vec3 position;  // Clear of the surface.
    vec3 normal;
    float roughness;
    vec3 face_normal;
    vec3 to_viewer;
    vec3 diffuse_weight;  // What the two kinds of light are multiplied by on their way to the pixel.
    vec3 specular_weight;
};

GatherSite no_site() {
    return GatherSite(false, vec3(0), vec3(0, 0, 1), 1, vec3(0, 0, 1), vec3(0, 0, 1), vec3(0), vec3(0));
}

// The filter reads only the first half.
void store_site(uint index, const GatherSite own) {
    const uint roughness = own.exists ? 1u + uint(own.roughness * 254 + 0.5) : 0u;
    parameters.images.site_places.at[index] =
        uvec4(floatBitsToUint(own.position), roughness << 24 | pack_direction(own.normal, 12u));
    parameters.images.site_responses.at[index] =
        uvec4(pack_direction(own.face_normal, 16u), pack_direction(own.to_viewer, 16u),
              encode_logluv(own.diffuse_weight), encode_logluv(own.specular_weight));
}

GatherSite load_site(uint index) {
    const uvec4 place = parameters.images.site_places.at[index], response = parameters.images.site_responses.at[index];
    return GatherSite(place.w >> 24 != 0u, uintBitsToFloat(place.xyz), unpack_direction(place.w, 12u),
                      ((place.w >> 24) - 1.0) / 254, unpack_direction(response.x, 16u),
                      unpack_direction(response.y, 16u), decode_logluv(response.z), decode_logluv(response.w));
}

// The pixels over which its reflection may be blurred.
float specular_spread(const GatherSite own, const CameraModel camera) {
    const float pixels_per_radian = camera.type == kParallelCamera ? parameters.size.y : camera.focal_length.y;
    return kSpecularSpread * own.roughness * own.roughness * pixels_per_radian;
}

// From 0 to 1, how much of the same two sites reflect.
float specular_likeness(const GatherSite own, const GatherSite other) {
    const float alpha = own.roughness * own.roughness;
    const float turned = (1 - dot(own.normal, other.normal)) / max(alpha * alpha, 1e-8);
    return max(1 - turned - 8 * abs(other.roughness - own.roughness), 0);
}

// A lobe's radiance, in floats that have the whole range and are quick to read: two of 16 bits, and one of 32.
uvec2 pack_light(vec3 radiance) {
    const uvec2 rounded = floatBitsToUint(radiance.rb) + 0x8000u;
    return uvec2(rounded.x & 0xffff0000u | rounded.y >> 16, floatBitsToUint(radiance.g));
}

vec3 unpack_light(uvec2 light) {
    return uintBitsToFloat(uvec3(light.x & 0xffff0000u, light.y, light.x << 16));
}

// Of this sample, multiplied by alpha.
vec4 radiance_at(uint index) {
    vec4 radiance = parameters.images.radiances.at[index];
    if (!IS_SET(parameters.images.gathered)) return radiance;
    const GatherSite own = load_site(index);
    const uvec4 light = parameters.images.gathered.at[index];
    radiance.rgb += own.diffuse_weight * unpack_light(light.xy) + own.specular_weight * unpack_light(light.zw);
    return min(radiance, kBrightest);
}

#endif
