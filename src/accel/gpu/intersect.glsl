// A ray against one node of a compressed tree, and against one triangle.
#ifndef DEWDROP_ACCEL_INTERSECT_GLSL
#define DEWDROP_ACCEL_INTERSECT_GLSL

#include "accel/gpu/tree_format.h"

float max_of(vec3 values) {
    return max(values.x, max(values.y, values.z));
}

// A ray in one tree's space.
struct BoxRay {
    vec3 origin;
    vec3 inverse;  // Of the direction; always finite.
    vec3 slack;    // Added to each side of each box, in lengths of the direction.
};

// `padding` is the slack in the tree's units.
BoxRay make_box_ray(vec3 origin, vec3 direction, vec3 padding) {
    const float kLeastSlope = exp2(-50.0);
    const vec3 per_unit = 1 / max(abs(direction), max_of(abs(direction)) * kLeastSlope);
    return BoxRay(origin, mix(per_unit, -per_unit, lessThan(direction, vec3(0))), padding * per_unit);
}

// A ray in the world.
struct TriangleRay {
    vec3 origin;
    vec3 shear_x;  // These take a point to where it lies across the ray,
    vec3 shear_y;
    vec3 shear_z;  // and along it.
};

TriangleRay make_triangle_ray(vec3 origin, vec3 direction) {
    const vec3 lengths = abs(direction);
    const float longest = max_of(lengths);
    const vec3 z = lengths.x == longest ? vec3(1, 0, 0) : lengths.y == longest ? vec3(0, 1, 0) : vec3(0, 0, 1);
    precise const vec3 along = z * (1 / dot(z, direction));
    precise const vec3 shear_x = z.zxy - along * dot(z.zxy, direction);
    precise const vec3 shear_y = z.yzx - along * dot(z.yzx, direction);
    return TriangleRay(origin, shear_x, shear_y, along);
}

// To within rounding. Working it out again saves a ray three registers.
vec3 direction_of(const TriangleRay ray) {
    return cross(ray.shear_x, ray.shear_y) / (ray.shear_z.x + ray.shear_z.y + ray.shear_z.z);
}

// Four bytes as floats, each kByteBias too large. Going through halves avoids the slow integer conversion.
const float kByteBias = 1024;
vec4 biased_bytes(uint word) {
    const vec2 even = unpackHalf2x16(word & 0x00ff00ffu | 0x64006400u);
    const vec2 odd = unpackHalf2x16(word >> 8 & 0x00ff00ffu | 0x64006400u);
    return vec4(even.x, odd.x, even.y, odd.y);
}

vec3 grid_steps(uvec4 first_row, uvec4 second_row) {
    return uintBitsToFloat(uvec3(first_row.w & 0xffff0000u, first_row.w << 16, second_row.x));
}

// The part of the node's contents that the ray meets between `near` and `far`.
uint intersect_node(const uvec4 rows[kNodeRows], const BoxRay ray, float near, float far) {
    const vec3 per_step = grid_steps(rows[0], rows[1]) * ray.inverse;
    const vec3 to_corner = (uintBitsToFloat(rows[0].xyz) - ray.origin) * ray.inverse;
    const float kNodeRounding = exp2(-21.0);
    const vec3 margin = (abs(to_corner) + abs(per_step) * kByteBias) * kNodeRounding + ray.slack;
    const vec3 enter_base = to_corner - per_step * kByteBias - margin;
    const vec3 leave_base = to_corner - per_step * kByteBias + margin;

    uint met = 0u;
    [[unroll]] for (uint word = 0u; word < 2u; ++word) {
        vec4 enter = vec4(near);
        vec4 leave = vec4(far);
        [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
            const uvec2 sides = uvec2(rows[2u + axis][word], rows[2u + axis][2u + word]);
            const uvec2 in_order = ray.inverse[axis] < 0 ? sides.yx : sides;
            enter = max(enter, biased_bytes(in_order.x) * per_step[axis] + enter_base[axis]);
            leave = min(leave, biased_bytes(in_order.y) * per_step[axis] + leave_base[axis]);
        }
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            const uint child = 4u * word + i;
            // No two children share a bit, and on NVIDIA's cards a sum is quicker here than an OR.
            if (enter[i] <= leave[i]) met += 1u << kChildNodeShift + child | 7u << kLeafTriangles * child;
        }
    }
    return met & rows[1].w;
}

// Of the children that are set, the one that lies most toward where the ray comes from.
uint nearest_child(uint children, const BoxRay ray) {
    const uvec3 near_halves = mix(uvec3(0x55, 0x33, 0x0f), uvec3(0xaa, 0xcc, 0xf0), lessThan(ray.inverse, vec3(0)));
    [[unroll]] for (int axis = 2; axis >= 0; --axis) {
        children = (children & near_halves[axis]) != 0u ? children & near_halves[axis] : children;
    }
    return children;
}

// Rounds in the same way wherever it is used, so a vertex lands in one place for all of its triangles.
float exact_dot(vec3 a, vec3 b) {
    precise const float sum = fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
    return sum;
}

// With no fused operations, which differ between devices, so that the host gets the same bits for a merged tree.
vec3 point_in_world(const vec4 to_world[3], vec3 point) {
    precise vec3 placed;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        const vec4 row = to_world[axis];
        placed[axis] = (row.x * point.x + row.y * point.y) + (row.z * point.z + row.w);
    }
    return placed;
}

// The watertight test of Woop, Benthin and Wald (2013). Gives the distance and two weights, or a distance of -1.
vec3 intersect_triangle(const mat3 corners, const TriangleRay ray) {
    precise const vec3 a = corners[0] - ray.origin;
    precise const vec3 b = corners[1] - ray.origin;
    precise const vec3 c = corners[2] - ray.origin;
    const vec3 x = vec3(exact_dot(a, ray.shear_x), exact_dot(b, ray.shear_x), exact_dot(c, ray.shear_x));
    const vec3 y = vec3(exact_dot(a, ray.shear_y), exact_dot(b, ray.shear_y), exact_dot(c, ray.shear_y));
    precise const vec3 weights = x.zxy * y.yzx - y.zxy * x.yzx;
    precise const float total = weights.x + weights.y + weights.z;
    if ((max_of(weights) > 0 && max_of(-weights) > 0) || total == 0) return vec3(-1);
    const vec3 z = vec3(exact_dot(a, ray.shear_z), exact_dot(b, ray.shear_z), exact_dot(c, ray.shear_z));
    precise const vec3 found = vec3(exact_dot(weights, z), weights.yz) / total;
    return found;
}

#endif
