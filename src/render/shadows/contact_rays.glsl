// A shadow map cannot tell apart surfaces within a few of its texels, so light would leak along the corners of a room
// with thin walls. Where a kernel is built WITH_CONTACT_RAYS, a short ray settles such points.
#ifndef DEWDROP_RENDER_CONTACT_RAYS_GLSL
#define DEWDROP_RENDER_CONTACT_RAYS_GLSL

#include "render/frame.glsl"
#include "render/lighting/shaded_point.glsl"

// What a shadow map says of a point.
struct ShadowSample {
    float arriving;          // The share of the light.
    float contact_distance;  // Metres toward the light within which it may have missed a caster, or 0.
};

#ifdef WITH_CONTACT_RAYS

layout(constant_id = 2) const bool kHasTlas = true;
layout(constant_id = 3) const uint kStackSize = 32u;

#define RAY_STOPS_AT(hit, is_cut_out) \
    (parameters.contacts.is_opaque.at[parameters.contacts.trees.instances.at[hit.instance].batch] != 0u)
#define RAY_STACK_SIZE kStackSize
#define RAY_HAS_TLAS kHasTlas
#include "accel/gpu/trace_ray.glsl"

// Nearer to grazing than this cosine, rays would show the facets of a smooth mesh.
const float kLeastContactCosine = 0.1;
// The share of its length by which a ray starts off the surface.
const float kContactLift = 0.005;

float resolve_contact(const ShadowSample shadow, const ShadedPoint point, vec3 to_light) {
    if (shadow.arriving == 0 || shadow.contact_distance == 0 || point.subsurface > 0 ||
        dot(point.face_normal, to_light) < kLeastContactCosine)
        return shadow.arriving;
    const vec3 origin = point.position + parameters.contacts.offset +
                        point.face_normal * (kContactLift * shadow.contact_distance + point.error);
    // Rays may see a coarser stand-in than was drawn. If that hides the point from the viewer too, the map is right.
    [[dont_unroll]] for (uint ray = 0u; ray < 2u; ++ray) {
        const vec3 direction = ray == 0u ? to_light : point.to_viewer;
        if (trace_ray(parameters.contacts.trees, origin, direction, 0, shadow.contact_distance, true).triangle ==
            kNoIndex)
            return ray == 0u ? shadow.arriving : 0;
    }
    return shadow.arriving;
}

#else

float resolve_contact(const ShadowSample shadow, const ShadedPoint point, vec3 to_light) {
    return shadow.arriving;
}

#endif

#endif
