// A point that a ray has reached, ready to be lit.
#ifndef DEWDROP_BATCH_INTERACTION_GLSL
#define DEWDROP_BATCH_INTERACTION_GLSL

#include "batch/rays/casting.glsl"
#include "render/lighting/shaded_point.glsl"

// What a ray needs to leave it. The normals are on the side of the ray that came.
struct SurfaceFrame {
    vec3 position;
    vec3 face_normal;
    vec3 smooth_normal;
    float bulge;  // Metres by which the surface that the normals describe stands above the triangle.
    float clearance;
};

struct Interaction {
    Hit hit;
    SurfaceFrame frame;
};

mat3 corner_normals(BodyTriangle triangle) {
    mat3 normals = mat3(triangle.front, triangle.front, triangle.front);
    if (!IS_SET(triangle.attributes.batch.normals)) return normals;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        HitTriangle vertex = triangle.attributes;
        vertex.weights = mat3(1)[corner];
        normals[corner] = direction_or(smooth_normal(vertex), triangle.front);
    }
    return normals;
}

SurfaceFrame surface_frame_of(BodyTriangle triangle, mat3 normals, vec3 direction) {
    const float side = dot(triangle.front, direction) > 0 ? -1 : 1;
    const vec3 weights = triangle.attributes.weights;
    float bulge = 0;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) bulge +=
        weights[corner] * max(side * dot(triangle.corners[corner] - triangle.position, normals[corner]), 0);
    return SurfaceFrame(triangle.position, triangle.front * side,
                        direction_or(normals * weights, triangle.front) * side, bulge, triangle.clearance);
}

// `filter_offsets` span the texture filter, across the ray.
Interaction interaction_of(BodyTriangle triangle, vec3 direction, mat2x3 filter_offsets) {
    const bool from_behind = dot(triangle.front, direction) > 0;
    const float side = from_behind ? -1 : 1;
    const mat3 normals = corner_normals(triangle);
    const SurfaceFrame frame = surface_frame_of(triangle, normals, direction);
    const mat2x3 steps = weight_steps(triangle, direction, filter_offsets);
    const mat2x3 turns = mat2x3(normals[1] - normals[0], normals[2] - normals[0]) * mat2(steps[0].yz, steps[1].yz);
    const float normal_variance = (dot(turns[0], turns[0]) + dot(turns[1], turns[1])) / 12;
    Surface surface = surface_of(triangle, frame.smooth_normal * side, steps, side);
    surface.normal *= side;
    surface.finish.coat_normal *= side;
    surface.roughness = with_curvature(surface.roughness, normal_variance);
    surface.finish.coat_roughness = with_curvature(surface.finish.coat_roughness, normal_variance);
    return Interaction(Hit(surface, triangle.position, frame.face_normal, 0, from_behind), frame);
}

// Where a ray starts. Near the edge of a coarse mesh's own shadow, that is on the smooth surface (Hanika 2021).
vec3 ray_origin(const SurfaceFrame from, vec3 direction) {
    const float grazing_cosine = 0.1, rise = dot(direction, from.face_normal);
    if (rise < 0 && dot(direction, from.smooth_normal) <= 0) return from.position - from.face_normal * from.clearance;
    return from.position + from.face_normal * from.clearance +
           from.smooth_normal * (from.bulge * clamp(1 - rise / grazing_cosine, 0, 1));
}

// The share of the light from behind that glass passes on, where it covers.
vec3 transmitted_share(const Interaction interaction, ShadedPoint point) {
    return interaction.hit.surface.transmission * point.lobes.base * interaction.hit.surface.color;
}

#endif
