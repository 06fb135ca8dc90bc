// One thread per item checks it, or else puts it in its field. Nothing is put there once any array has shown a fault.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/state/fields.h"

layout(local_size_x = kItemGroupSize) in;
layout(constant_id = 1) const bool kOnlyChecks = false;
PARAMETERS(CopyParameters);

// Enough for a matrix that was printed with three decimals.
const float kRotationTolerance = 0.01;

// As two floats to be added, since a device need not have doubles.
vec2 split_double(uvec2 words) {
    const int exponent = int(words.y >> 20 & 0x7ffu) - 1023;
    if (exponent > 126) return vec2(2 * kLargestNumber);
    if (exponent < -75) return vec2(0);
    const uint high = 1u << 23 | (words.y & 0xfffffu) << 3 | words.x >> 29;
    return ldexp(vec2(high, words.x & 0x1fffffffu), ivec2(exponent - 23, exponent - 52)) * (int(words.y) < 0 ? -1 : 1);
}

vec2 read_number(uint index) {
    ConstUints words = parameters.source;
    if (parameters.type == kUint8) return vec2(words.at[index / 4u] >> index % 4u * 8u & 0xffu, 0);
    if (parameters.type == kInt32) return vec2(int(words.at[index]), 0);
    if (parameters.type == kFloat32) {
        const uint bits = words.at[index];
        return vec2((bits & 0x7f800000u) == 0x7f800000u ? 2 * kLargestNumber : uintBitsToFloat(bits), 0);
    }
    const uvec2 pair = uvec2(words.at[2u * index], words.at[2u * index + 1u]);
    return parameters.type == kInt64 ? vec2(int64_t(packUint2x32(pair)), 0) : split_double(pair);
}

bool is_rotation(mat3 axes) {
    const mat3 error = transpose(axes) * axes - mat3(1);
    return all(lessThan(abs(error[0]) + abs(error[1]) + abs(error[2]), vec3(kRotationTolerance))) &&
           determinant(axes) > 0;
}

mat3 rotation_of(vec4 quaternion) {
    const vec4 q = normalize(quaternion);
    const mat3 turn = mat3(0, q.z, -q.y, -q.z, 0, q.x, q.y, -q.x, 0);
    return mat3(1) + 2 * (q.w * turn + turn * turn);
}

// An item, in the order in which it is kept.
struct Converted {
    mat3 axes;
    vec4 rest;
    bool has_axes;
    bool is_sound;
};

// Of a matrix that is given row by row, in rows of `row_length`.
mat3 axes_in(const vec2 numbers[16], uint row_length) {
    mat3 axes;
    for (uint entry = 0u; entry < 9u; ++entry)
        axes[entry % 3u][entry / 3u] = numbers[entry / 3u * row_length + entry % 3u].x;
    return axes;
}

vec3 point_of(vec2 x, vec2 y, vec2 z) {
    precise const vec3 point = (vec3(x.x, y.x, z.x) - parameters.origin) + vec3(x.y, y.y, z.y);
    return point;
}

Converted convert(const vec2 numbers[16]) {
    const vec4 first = vec4(numbers[0].x, numbers[1].x, numbers[2].x, numbers[3].x);
    Converted item = Converted(mat3(1), first, false, true);
    const uint meaning = parameters.meaning;
    if (meaning == kPoint) {
        item.rest.xyz = point_of(numbers[0], numbers[1], numbers[2]);
    } else if (meaning == kDirection) {
        item.is_sound = dot(first.xyz, first.xyz) > 1e-30;
        item.rest.xyz = normalize(first.xyz);
    } else if (meaning == kColor) {
        item.is_sound = all(greaterThanEqual(first.xyz, vec3(0)));
    } else if (meaning == kIndex) {
        item.is_sound = first.x == floor(first.x) && first.x >= -1 && first.x < parameters.choices;
    } else if (meaning == kCalibration) {
        item.is_sound = min(first.x, first.y) > 1e-6;
        item.rest.zw += 0.5;
    } else if (meaning == kQuaternion) {
        item = Converted(rotation_of(first), vec4(0), true, dot(first, first) > 1e-30);
    } else if (meaning == kRotationMatrix) {
        item = Converted(axes_in(numbers, 3u), vec4(0), true, is_rotation(axes_in(numbers, 3u)));
    } else if (meaning == kPoseMatrix) {
        // A matrix that is given column by column has its position in the last row.
        const vec4 last_row = vec4(numbers[12].x, numbers[13].x, numbers[14].x, numbers[15].x);
        item =
            Converted(axes_in(numbers, 4u), vec4(point_of(numbers[3], numbers[7], numbers[11]), -1), true,
                      is_rotation(axes_in(numbers, 4u)) && distance(last_row, vec4(0, 0, 0, 1)) < kRotationTolerance);
    }
    return item;
}

void main() {
    const uint index = LINEAR_GROUP * kItemGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.rows * parameters.items) return;
    const uint row = index / parameters.items, column = index % parameters.items;
    const uint first_number = (parameters.is_broadcast != 0u ? column : index) * parameters.given_numbers;
    vec2 numbers[16];
    bool is_in_range = true;
    for (uint place = 0u; place < 16u; ++place) {
        numbers[place] = place < parameters.given_numbers ? read_number(first_number + place) : vec2(0);
        is_in_range = is_in_range && abs(numbers[place].x) <= kLargestNumber;
    }
    const Converted item = convert(numbers);
    if (kOnlyChecks) {
        if (!is_in_range || !item.is_sound)
            atomicMin(parameters.fault.at[0], packUint2x32(uvec2(2u * index + uint(is_in_range), parameters.field)));
        return;
    }
    if (parameters.fault.at[0] != kNoFault) return;
    const uint world = IS_SET(parameters.worlds) ? parameters.worlds.at[row] : row;
    const uint first_float = (world * parameters.items + column) * parameters.kept_floats;
    const uint axis_floats = item.has_axes ? 9u : 0u;
    for (uint place = 0u; place < parameters.kept_floats; ++place) {
        parameters.target.at[first_float + place] =
            place < axis_floats ? item.axes[place / 3u][place % 3u] : item.rest[place - axis_floats];
    }
}
