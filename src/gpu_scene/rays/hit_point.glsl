// From a ray's hit to the attributes there.
#ifndef DEWDROP_GPU_SCENE_HIT_POINT_GLSL
#define DEWDROP_GPU_SCENE_HIT_POINT_GLSL

#include "accel/gpu/intersect.glsl"
#include "gpu_scene/octahedral.glsl"
#include "gpu_scene/rays/rays.h"
#include "shading/evaluate_material.h"

struct HitTriangle {
    RayInstance instance;
    RayBatch batch;
    uint copy;
    uvec3 vertices;
    uvec3 posed_vertices;
    vec3 weights;
};

HitTriangle find_triangle(const RayWorld world, const RayHit hit) {
    HitTriangle triangle;
    triangle.instance = world.trees.instances.at[hit.instance];
    triangle.batch = world.batches.at[triangle.instance.batch];
    triangle.copy = hit.instance - triangle.batch.first_instance;
    triangle.vertices = triangle.batch.corners.at[hit.triangle];
    triangle.posed_vertices = triangle.vertices + triangle.instance.pose * triangle.batch.vertex_count;
    triangle.weights = vec3(1 - hit.u - hit.v, hit.u, hit.v);
    return triangle;
}

// With the same bits as rays were tested against.
mat3 world_corners(HitTriangle triangle) {
    mat3 corners;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        const vec3 position = triangle.batch.positions.at[triangle.posed_vertices[corner]];
        corners[corner] = point_in_world(triangle.instance.to_world, position);
    }
    return corners;
}

// An instance's axes, shrunk or grown to about unit size so that their products neither overflow nor vanish.
mat3 axes_of(const RayInstance instance) {
    const mat3 rows = mat3(instance.to_world[0].xyz, instance.to_world[1].xyz, instance.to_world[2].xyz);
    return transpose(rows) / max(max_of(max(abs(rows[0]), max(abs(rows[1]), abs(rows[2])))), 1e-37);
}

vec3 blended_direction(ConstUints packed, HitTriangle triangle) {
    vec3 sum = vec3(0);
    [[unroll]] for (int corner = 0; corner < 3; ++corner) sum +=
        triangle.weights[corner] * decode_octahedral(unpackSnorm2x16(packed.at[triangle.posed_vertices[corner]]));
    return sum;
}

// In the world and of any length; zero if the mesh has no normals.
vec3 smooth_normal(HitTriangle triangle) {
    if (!IS_SET(triangle.batch.normals)) return vec3(0);
    const mat3 axes = axes_of(triangle.instance);
    const vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) *
                        blended_direction(triangle.batch.normals, triangle);
    return triangle.instance.is_mirrored != 0u ? -turned : turned;
}

vec2 blended_uvs(ConstVec2s uvs, HitTriangle triangle) {
    if (!IS_SET(uvs)) return vec2(0);
    const vec2 first = uvs.at[triangle.vertices.x];
    return first + mat2(uvs.at[triangle.vertices.y] - first, uvs.at[triangle.vertices.z] - first) * triangle.weights.yz;
}

// For evaluate_material(), once the caller has set its normal. It reads the sharpest mipmaps.
SurfacePoint surface_point(HitTriangle triangle) {
    RayBatch batch = triangle.batch;
    SurfacePoint point = SurfacePoint(vec4(0), vec4(0), vec4(0), vec4(1), vec3(0), vec4(0));
    if (USED_MAPS != 0u)
        point.uvs = vec4(blended_uvs(batch.first_uvs, triangle), blended_uvs(batch.second_uvs, triangle));
    if (IS_SET(batch.colors)) {
        point.color = vec4(0);
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            const uvec2 halves = batch.colors.at[triangle.vertices[corner]];
            point.color += triangle.weights[corner] * vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
        }
    }
    if (IS_SET(batch.characters)) point.color.rgb *= batch.characters.at[kCharacterRows * triangle.copy + kTintRow].rgb;
    if (USED_MAPS != 0u && IS_SET(batch.tangents)) {
        const vec3 tangent = axes_of(triangle.instance) * blended_direction(batch.tangents, triangle);
        const uint flips = batch.tangents.at[triangle.posed_vertices.x] ^ triangle.instance.is_mirrored;
        point.tangent = vec4(tangent * inversesqrt(max(dot(tangent, tangent), 1e-30)), (flips & 1u) != 0u ? -1 : 1);
    }
    return point;
}

#endif
