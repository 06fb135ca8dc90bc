// A ray against one node of the compressed tree, and against one triangle.
#include "trace/gpu/tree_format.h"

// A ray in one shape's space.
struct ShapeRay {
    vec3 origin;
    vec3 inverse;  // Of the direction; always finite.
    vec3 shear_x;  // These take a point to where it lies across the ray,
    vec3 shear_y;
    vec3 shear_z;  // and along it.
};

ShapeRay make_shape_ray(vec3 origin, vec3 direction) {
    const vec3 lengths = abs(direction);
    const float longest = largest(lengths);
    const float kLeastSlope = exp2(-50.0);
    const vec3 inverse = mix(vec3(1), vec3(-1), lessThan(direction, vec3(0))) / max(lengths, longest * kLeastSlope);
    const vec3 z = lengths.x == longest ? vec3(1, 0, 0) : lengths.y == longest ? vec3(0, 1, 0) : vec3(0, 0, 1);
    const vec3 along = z * inverse;
    return ShapeRay(origin, inverse, z.zxy - along * dot(z.zxy, direction), z.yzx - along * dot(z.yzx, direction),
                    along);
}

// Four bytes as floats, each kByteBias too large. Going through halves avoids the slow integer conversion.
const float kByteBias = 1024;
vec4 biased_bytes(uint word) {
    const vec2 even = unpackHalf2x16(word & 0x00ff00ffu | 0x64006400u);
    const vec2 odd = unpackHalf2x16(word >> 8 & 0x00ff00ffu | 0x64006400u);
    return vec4(even.x, odd.x, even.y, odd.y);
}

// The part of the node's contents that the ray meets between `near` and `far`.
uint intersect_node(const uvec4 rows[kNodeRows], const ShapeRay ray, float near, float far) {
    const vec3 per_step = uintBitsToFloat(uvec3(rows[0].w & 0xffff0000u, rows[0].w << 16, rows[1].x)) * ray.inverse;
    const vec3 to_corner = (uintBitsToFloat(rows[0].xyz) - ray.origin) * ray.inverse;
    const float kRoundingMargin = exp2(-21.0);
    const vec3 margin = (abs(to_corner) + abs(per_step) * kByteBias) * kRoundingMargin;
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
            met |= enter[i] <= leave[i] ? 1u << kChildNodeShift + child | 7u << kLeafTriangles * child : 0u;
        }
    }
    return met & rows[1].w;
}

// Of the children that are set, the one that lies most toward where the ray comes from.
uint nearest_child(uint children, const ShapeRay ray) {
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

// The watertight test of Woop, Benthin and Wald (2013). Gives the distance and two weights, or a distance of -1.
vec3 intersect_triangle(const uvec4 rows[kTriangleRows], const ShapeRay ray) {
    precise const vec3 a = uintBitsToFloat(rows[0].xyz) - ray.origin;
    precise const vec3 b = uintBitsToFloat(rows[1].xyz) - ray.origin;
    precise const vec3 c = uintBitsToFloat(rows[2].xyz) - ray.origin;
    const vec3 x = vec3(exact_dot(a, ray.shear_x), exact_dot(b, ray.shear_x), exact_dot(c, ray.shear_x));
    const vec3 y = vec3(exact_dot(a, ray.shear_y), exact_dot(b, ray.shear_y), exact_dot(c, ray.shear_y));
    precise const vec3 weights = x.zxy * y.yzx - y.zxy * x.yzx;
    const float total = weights.x + weights.y + weights.z;
    if ((largest(weights) > 0 && largest(-weights) > 0) || total == 0) return vec3(-1);
    const vec3 z = vec3(dot(a, ray.shear_z), dot(b, ray.shear_z), dot(c, ray.shear_z));
    return vec3(dot(weights, z), weights.yz) / total;
}
