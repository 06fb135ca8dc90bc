// Asks for the light in the air, for particles.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/frame.glsl"
#include "trace/gpu/add_request.glsl"

void main() {
    uvec2 place;
    uint index;
    if (!find_pixel(uvec2(kAirColumns, kAirRows * kAirSlices), place, index)) return;
    const vec2 pixel = (vec2(place.x, place.y % kAirRows) + 0.5) / vec2(kAirColumns, kAirRows) * parameters.view.size;
    const float ahead = ldexp(parameters.gathered.farthest_air, -int(place.y / kAirRows));
    const uint any_normal = pack_direction(vec3(0, 1, 0), 16);
    // All look the same ways, so that they differ only as the light does.
    add_request(parameters.sites.queue, GatherRequest(pixel, ahead, kInAir, any_normal, any_normal, 1, 0,
                                                      parameters.gathered.air_rays, 0u, 0u, index, index, 0u, 0u, 0));
}
