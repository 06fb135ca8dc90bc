// From a placed BLAS to what a TLAS is built from.
#ifndef DEWDROP_GPU_SCENE_TLAS_ITEM_GLSL
#define DEWDROP_GPU_SCENE_TLAS_ITEM_GLSL

#include "accel/gpu/building.h"
#include "accel/gpu/intersect.glsl"
#include "gpu_scene/posture.glsl"

// Several times the rounding error of a float.
const float kRounding = exp2(-20.0);

mat3 magnitudes_of(mat3 matrix) {
    return mat3(abs(matrix[0]), abs(matrix[1]), abs(matrix[2]));
}

// `scale` is the greatest along any axis.
TlasItem make_item(uint tagged, mat3 linear, float scale, vec3 position, ConstUvec4s tree) {
    TlasItem item;
    const uvec4 root = tree.at[0], links = tree.at[1];
    const vec3 half_size = 127.5 * grid_steps(root, links), center = uintBitsToFloat(root.xyz) + half_size;
    const vec3 mesh_reach = abs(center) + half_size;
    float world_error = kRounding * max_of(magnitudes_of(linear) * mesh_reach + abs(position));
    const vec3 middle = linear * center + position;
    const vec3 reach = magnitudes_of(linear) * half_size + 2 * world_error;

    // A copy that is squashed flat has no inverse, so boxes are tested in a slightly thicker one, and grown to match.
    mat3 axes = linear / max(scale, 1e-37);
    const mat3 cofactors = cofactors_of(axes);
    const float area =
        sqrt(dot(cofactors[0], cofactors[0]) + dot(cofactors[1], cofactors[1]) + dot(cofactors[2], cofactors[2]));
    const float kLeastThickness = exp2(-10.0);
    const float volume = dot(axes[0], cofactors[0]);
    if (abs(volume) < kLeastThickness * area * area) {
        const mat3 thickening = cofactors * (volume < 0 ? -kLeastThickness : kLeastThickness);
        axes += thickening;
        world_error += scale * max_of(magnitudes_of(thickening) * mesh_reach);
    }
    const mat3 inverse_rows = cofactors_of(axes);
    const float thickened_volume = dot(axes[0], inverse_rows[0]);
    const float shear = length(axes[0]) * length(axes[1]) * length(axes[2]) / abs(thickened_volume);

    const bool is_met = links.w != 0u && abs(thickened_volume * scale) > 1e-36;
    item.low = is_met ? middle - reach : vec3(3e38);
    item.high = is_met ? middle + reach : vec3(-3e38);
    item.rows[0] = uvec4(tagged, unpackUint2x32(uint64_t(tree)), floatBitsToUint(world_error));
    item.rows[1] = uvec4(kInstanceMark, floatBitsToUint(is_met ? kRounding * shear * max_of(mesh_reach) : 0), 0, 0);
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        const vec3 row = is_met ? inverse_rows[axis] / (thickened_volume * scale) : mat3(1)[axis];
        item.rows[2 + axis] = floatBitsToUint(vec4(row, position[axis]));
    }
    return item;
}

#endif
