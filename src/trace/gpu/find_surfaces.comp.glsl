// Casts a ray for labels: to the nearest surface, or through them all for the outlines of what is hidden too.
#version 460
#extension GL_GOOGLE_include_directive : require
layout(constant_id = 3) const uint kUsedMaps = 0u;
#define USED_MAPS kUsedMaps

#include "trace/gpu/find_surfaces.h"

layout(local_size_x = kFindGroupSize) in;
PARAMETERS(FindParameters);

#include "trace/labels/sight.h"

layout(constant_id = 1) const bool kHasTlas = true;
layout(constant_id = 2) const uint kStackSize = 32u;

uvec2 own_pixel;
vec3 own_direction;
uint nearest_surface;

void add_to_outline(uint surface) {
    const uint index = parameters.outline_of.at[surface];
    const Outline outline = parameters.outlines.at[index];
    if (parameters.task == kTaskMark) {
        const uvec2 place = mark_place(outline, own_pixel);
        atomicOr(parameters.marks.at[place.x], (kMarkWhole | (surface == nearest_surface ? kMarkVisible : 0u))
                                                   << place.y);
        return;
    }
    // Few pixels widen a box, so most need no atomic.
    if (own_pixel.x < outline.low.x) atomicMin(parameters.outlines.at[index].low.x, own_pixel.x);
    if (own_pixel.y < outline.low.y) atomicMin(parameters.outlines.at[index].low.y, own_pixel.y);
    if (own_pixel.x > outline.high.x) atomicMax(parameters.outlines.at[index].high.x, own_pixel.x);
    if (own_pixel.y > outline.high.y) atomicMax(parameters.outlines.at[index].high.y, own_pixel.y);
}

bool ends_sight(const RayHit hit, bool is_cut_out) {
    if (!shows_in_labels(parameters.scene, Intersection(hit.distance, hit.u, hit.v, hit.triangle, hit.instance),
                         own_direction))
        return false;
    if (parameters.task != kTaskLook) add_to_outline(hit.instance);
    return parameters.task == kTaskLook;
}

#define RAY_STOPS_AT ends_sight
#define RAY_STACK_SIZE kStackSize
#define RAY_HAS_TLAS kHasTlas
#include "accel/gpu/trace_ray.glsl"

void main() {
    const uint index = LINEAR_GROUP * kFindGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.count) return;
    if (parameters.task != kTaskLook) {
        nearest_surface = parameters.hits.at[index].instance;
        if (nearest_surface == kNone) return;
    }
    own_pixel = uvec2(index % parameters.settings.width, index / parameters.settings.width);
    const SightLine line = sight_line(parameters.settings.camera,
                                      IS_SET(parameters.places) ? parameters.places.at[index] : own_pixel + 0.5);
    own_direction = line.direction;
    const RayHit hit = trace_ray(parameters.world.trees, line.origin, line.direction, line.near, line.far, false);
    if (parameters.task == kTaskLook)
        parameters.hits.at[index] = Intersection(hit.distance, hit.u, hit.v, hit.triangle, hit.instance);
}
