// How much of a light reaches a point. Every bias is measured in the map's own texels, so none depends on scale.
#ifndef DEWDROP_RENDER_SHADOW_GLSL
#define DEWDROP_RENDER_SHADOW_GLSL

#include "render/shadows/contact_rays.glsl"

// Texels by which a point is lifted off its surface.
const float kNormalOffset = 1;
// A tap is lit if it is behind the receiver's plane, or behind a cone of this slope around the point. The cone keeps a
// lit wall from shading the floor at its foot.
const float kConeSlope = 2.5;
// The receiver's plane is never taken as steeper than this, in depth per width.
const float kSteepestPlane = 60;
// A caster that rises off the receiver by fewer texels than this may be a wall that it touches.
const float kContactTexels = 12;

// A box three texels wide, which takes 4x4 taps. `place` and `normal` are in the map's axes.
ShadowSample filter_shadow(ShadowMap map, const bool parallel, vec3 place, vec3 normal, float penetration) {
    const float metres_per_texel = (parallel ? 1 : place.z) / map.focal_length;
    const float depth = parallel ? 1 - (place.z - map.near) / map.depth_range : map.near / place.z;
    const float depth_per_metre = parallel ? 1 / map.depth_range : depth / place.z;
    const float depth_per_texel = depth_per_metre * metres_per_texel;
    const float facing = min(parallel ? normal.z : dot(normal, place) / place.z, -1 / kSteepestPlane);
    const vec2 gradient = normal.xy * (depth_per_texel / facing);

    const vec2 middle = clamp(place.xy / metres_per_texel + 0.5 * map.size, 2, map.size - 2.0);
    const vec2 first = floor(middle - 1.5);
    const vec2 fraction = middle - 1.5 - first;
    const vec4 x_offsets = vec4(-1, 0, 1, 2) - fraction.x, y_offsets = vec4(-1, 0, 1, 2) - fraction.y;
    const vec4 x_weights = vec4(1 - fraction.x, 1, 1, fraction.x), y_weights = vec4(1 - fraction.y, 1, 1, fraction.y);
    const float reference = depth * (1 + 1e-6) + (parallel ? 2e-7 : 0);
    const float sharpness = 1 / max(penetration * depth_per_metre, 1e-30);

    const vec4 x_plane = reference + gradient.x * x_offsets;
    const vec4 x_cone = reference + kConeSlope * depth_per_texel * abs(x_offsets);
    const vec4 y_cone = reference + kConeSlope * depth_per_texel * abs(y_offsets);

    ConstFloats taps = ConstFloats(uint64_t(parameters.lights.shadow_texels) +
                                   4ul * (map.first_texel + uint(first.y) * map.size + uint(first.x)));
    const float lift = kNormalOffset / -facing;  // Texels along the light.
    const vec2 contact_heights = vec2(-0.5 * lift, kContactTexels + lift) * depth_per_texel;
    float blocked = 0;
    bool has_contact = false;
    [[unroll]] for (int y = 0; y < 4; ++y) {
        ConstFloats row = ConstFloats(uint64_t(taps) + 4u * y * map.size);
        const vec4 stored = vec4(row.at[0], row.at[1], row.at[2], row.at[3]);
        const vec4 plane = x_plane + gradient.y * y_offsets[y], limit = max(plane, max(x_cone, y_cone[y]));
        const vec4 inside = min(stored - plane - contact_heights.x, contact_heights.y - (stored - plane));
        has_contact = has_contact || any(greaterThan(inside, vec4(0)));
        blocked += y_weights[y] * dot(x_weights, clamp((stored - limit) * sharpness, 0, 1));
    }
    return ShadowSample(max(1 - blocked / 9, 0), has_contact ? 2 * (kContactTexels + lift) * metres_per_texel : 0);
}

// The faces of a cube are in the order +X, -X, +Y, -Y, +Z, -Z.
uint cube_face(vec3 direction) {
    const vec3 size = abs(direction);
    const uint axis = size.x >= max(size.y, size.z) ? 0u : size.y >= size.z ? 1u : 2u;
    return 2u * axis + ((axis == 0u ? direction.x : axis == 1u ? direction.y : direction.z) < 0 ? 1u : 0u);
}

// The map's axes, as columns.
mat3 axes_of(ShadowMap map) {
    return mat3(map.right, map.down, cross(map.right, map.down));
}

// Light that comes through a thin surface is looked up on its far side. Where it grazes, the point turns to face
// the light, so that no edge shows between the two sides.
vec3 lit_side(ShadedPoint point, vec3 to_light) {
    if (point.is_in_air) return to_light;
    if (is_backlit(point) && dot(point.face_normal, to_light) < 0) return -point.face_normal;
    if (point.subsurface == 0) return point.face_normal;
    const float cosine = dot(point.normal, to_light);
    return mix(to_light, sign(cosine) * point.face_normal, smoothstep(0, kWrap * point.subsurface, abs(cosine)));
}

// What the map does not hold is lit.
ShadowSample local_light_shadow(GpuLight light, ShadedPoint point, vec3 to_light) {
    const ShadowMap map =
        parameters.lights.shadow_maps.at[light.first_map + (light.map_count > 1u ? cube_face(-to_light) : 0u)];
    const mat3 axes = axes_of(map);
    const vec3 place = (point.position - light.source.position) * axes, normal = lit_side(point, to_light) * axes;
    const vec3 lifted = place + normal * (kNormalOffset * place.z / map.focal_length + point.error);
    if (!(lifted.z > 0 && max(abs(place.x), abs(place.y)) * map.focal_length < 0.5 * map.size * place.z))
        return ShadowSample(1, 0);
    return filter_shadow(map, false, lifted, normal, point.subsurface * kPenetration);
}

// 1 in the middle, and 0 at the edge. `place` is in the map's axes.
float depth_inside_cascade(ShadowMap map, vec3 place) {
    return 1 - max(max(abs(place.x), abs(place.y)), place.z) * map.focal_length / (0.5 * map.size - kShadowBorder + 1);
}

// Tries the cascades from the finest. What none of them holds is lit.
ShadowSample directional_light_shadow(GpuLight light, ShadedPoint point) {
    const uint last = light.first_map + light.map_count - 1u;
    const mat3 axes = axes_of(parameters.lights.shadow_maps.at[last]);
    const vec3 normal = lit_side(point, -light.source.direction) * axes;
    float arriving = 0, contact_distance = 0, undecided = 1;
    for (uint index = light.first_map; index <= last && undecided > 0; ++index) {
        const ShadowMap map = parameters.lights.shadow_maps.at[index];
        const vec3 lifted =
            (point.position - map.eye) * axes + normal * (kNormalOffset / map.focal_length + point.error);
        const float inside = depth_inside_cascade(map, lifted);
        if (!(inside > 0)) continue;

        const float share = index == last ? 1 : min(inside / kCascadeFade, 1);
        const ShadowSample shadow = filter_shadow(map, true, lifted, normal, point.subsurface * kPenetration);
        arriving += undecided * share * shadow.arriving;
        contact_distance = max(contact_distance, shadow.contact_distance);
        undecided *= 1 - share;
    }
    return ShadowSample(arriving + undecided, contact_distance);
}

#endif
