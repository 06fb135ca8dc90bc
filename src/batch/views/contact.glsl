// A point that a ray has reached, ready to be lit.
#ifndef DEWDROP_BATCH_CONTACT_GLSL
#define DEWDROP_BATCH_CONTACT_GLSL

#include "batch/rays/casting.glsl"
#include "render/lighting/shaded_point.glsl"

struct Contact {
    Hit hit;
    vec3 smooth_normal;  // On the ray's side, as are the hit's.
    float bulge;         // Metres by which the surface that the normals describe stands above the triangle.
    float clearance;
};

// `filter_offsets` span the texture filter, across the ray.
Contact contact_of(BodyTriangle triangle, vec3 direction, mat2x3 filter_offsets) {
    const bool from_behind = dot(triangle.front, direction) > 0;
    const float side = from_behind ? -1 : 1;
    const mat2x3 steps = weight_steps(triangle, direction, filter_offsets);
    const vec3 weights = triangle.attributes.weights;
    vec3 normal = triangle.front;
    float bulge = 0, normal_variance = 0;
    if (IS_SET(triangle.attributes.batch.normals)) {
        mat3 normals;
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            HitTriangle vertex = triangle.attributes;
            vertex.weights = mat3(1)[corner];
            normals[corner] = direction_or(smooth_normal(vertex), triangle.front);
            bulge +=
                weights[corner] * max(side * dot(triangle.corners[corner] - triangle.position, normals[corner]), 0);
        }
        normal = direction_or(normals * weights, triangle.front);
        const mat2x3 turns = normals * steps;
        normal_variance = (dot(turns[0], turns[0]) + dot(turns[1], turns[1])) / 12;
    }
    Surface surface = surface_of(triangle, normal, steps, side);
    surface.normal *= side;
    surface.finish.coat_normal *= side;
    surface.roughness = with_curvature(surface.roughness, normal_variance);
    surface.finish.coat_roughness = with_curvature(surface.finish.coat_roughness, normal_variance);
    return Contact(Hit(surface, triangle.position, triangle.front * side, 0, from_behind), normal * side, bulge,
                   triangle.clearance);
}

// Where a ray starts. Near the edge of a coarse mesh's own shadow, that is on the smooth surface (Hanika 2021).
vec3 leaving_point(const Contact contact, vec3 direction) {
    const float grazing_cosine = 0.1, rise = dot(direction, contact.hit.face_normal);
    if (rise < 0 && dot(direction, contact.smooth_normal) <= 0)
        return contact.hit.position - contact.hit.face_normal * contact.clearance;
    return contact.hit.position + contact.hit.face_normal * contact.clearance +
           contact.smooth_normal * (contact.bulge * clamp(1 - rise / grazing_cosine, 0, 1));
}

// The share of the light from behind that glass passes on, where it covers.
vec3 transmitted_share(const Contact contact, ShadedPoint point) {
    return contact.hit.surface.transmission * point.lobes.base * contact.hit.surface.color;
}

#endif
