// Unit vectors as points of the square from -1 to 1.
#ifndef DEWDROP_GPU_SCENE_OCTAHEDRAL_GLSL
#define DEWDROP_GPU_SCENE_OCTAHEDRAL_GLSL

vec2 sign_or_one(vec2 value) {
    return mix(vec2(1), vec2(-1), lessThan(value, vec2(0)));
}

vec2 encode_octahedral(vec3 direction) {
    const vec2 flat_point = direction.xy / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return direction.z >= 0 ? flat_point : (1 - abs(flat_point.yx)) * sign_or_one(flat_point);
}

vec3 decode_octahedral(vec2 point) {
    const float z = 1 - abs(point.x) - abs(point.y);
    return normalize(vec3(point - sign_or_one(point) * max(-z, 0), z));
}

// In the lowest 2 * `bits` bits. The axes are exact.
uint pack_direction(vec3 direction, uint bits) {
    const float half_range = (1u << (bits - 1u)) - 1u;
    const uvec2 steps = uvec2((encode_octahedral(direction) + 1) * half_range + 0.5);
    return steps.x | steps.y << bits;
}

vec3 unpack_direction(uint packed, uint bits) {
    const float half_range = (1u << (bits - 1u)) - 1u;
    return decode_octahedral((uvec2(packed, packed >> bits) & ((1u << bits) - 1u)) / half_range - 1);
}

#endif
