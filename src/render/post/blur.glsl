// How far each pixel is spread.
#include "render/post/blur.h"
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
layout(constant_id = 1) const bool kIsMotion = false;
PARAMETERS(BlurParameters);

uvec2 tile_counts() {
    return (parameters.source.size + kBlurTile - 1u) / kBlurTile;
}

// Metres to the nearest surface, which may be see-through.
float distance_at(uint index) {
    const float opaque = parameters.distances.at[index];
    return min(opaque > 0 ? opaque : 1e30, IS_SET(parameters.fronts) ? parameters.fronts.at[index].x : 1e30);
}

// Half of its streak, or in x the radius of its disc. Both are in pixels.
vec2 spread_at(uint index) {
    const vec2 spread =
        kIsMotion ? parameters.motion.at[index]
                  : vec2(parameters.radius_at_infinity * abs(1 - parameters.focus_distance / distance_at(index)), 0);
    const float reach = length(spread), most = kBlurTile * kBlurTileReach;
    return reach < 1e15 ? spread * (most / max(reach, most)) : vec2(0);
}

vec2 wider_of(vec2 one, vec2 other) {
    return dot(one, one) >= dot(other, other) ? one : other;
}
