// The kinds of ray that are sent through a world.
#ifndef DEWDROP_BATCH_CASTING_GLSL
#define DEWDROP_BATCH_CASTING_GLSL

#include "batch/rays/triangle.glsl"

// What the ray that is on its way passes through.
struct RayFilter {
    bool is_shadow;
    bool culls_back_faces;
    vec3 direction;
    float crossed;      // See-through surfaces are behind it up to this distance.
    float least_alpha;  // Or it passes.
    float arriving;     // For a shadow, the least share that any surface has let through.
};

RayFilter ray_filter;

bool is_culled(BodyTriangle triangle, vec3 direction) {
    return triangle.own.winding != 0 && dot(triangle.front, direction) > 0;
}

bool is_see_through(MaterialAddress material) {
    return (material.at[0].flags & kMaterialBlended) != 0u || material.at[0].factors.transmission > 0;
}

bool stops_at(const RayHit hit, bool is_cut_out) {
    const bool may_pass = kHasCutOuts && is_cut_out;
    if (!may_pass && !ray_filter.culls_back_faces) return true;
    BodyTriangle triangle = triangle_of(hit);
    if (ray_filter.culls_back_faces && is_culled(triangle, ray_filter.direction)) return false;
    if (!may_pass) return true;
    const Surface surface = surface_of(triangle, triangle.front, mat2x3(0), 1);
    if (ray_filter.is_shadow) {
        ray_filter.arriving = min(ray_filter.arriving, 1 - shadow_opacity(surface, vec4(surface.color, surface.alpha)));
        return ray_filter.arriving <= 0;
    }
    return surface.alpha >= ray_filter.least_alpha &&
           (hit.distance > ray_filter.crossed || !is_see_through(material_of(triangle)));
}

layout(constant_id = 2) const uint kStackSize = 80u;

#define RAY_STOPS_AT stops_at
#define RAY_STACK_SIZE kStackSize
#define RAY_TLAS_NUMBER this_slot
#define RAY_MERGED_INSTANCE parameters.scene.scenery
#include "accel/gpu/trace_ray.glsl"

const float kEndless = 1e30;
// Anything fainter is a hole.
const float kFaintestAlpha = 1.0 / 1024;

RayTrees world_trees() {
    RayTrees trees = RayTrees(ConstUvec4s(0ul), parameters.placed.forest, instances_in(parameters.placed.instances));
    if (parameters.scene.scenery != kNoIndex)
        trees.merged =
            parameters.scene.levels.at[trees.instances.at[parameters.scene.scenery & ~kCutOutTag].batch].tree;
    return trees;
}

RayHit cast_ray(vec3 origin, float near, float far) {
    return trace_ray(world_trees(), origin, ray_filter.direction, near, far, ray_filter.is_shadow);
}

// The share of light that gets through.
float cast_shadow(vec3 origin, vec3 direction, float far) {
    ray_filter = RayFilter(true, false, direction, 0, 0, 1);
    return cast_ray(origin, 0, far).triangle == kNoIndex ? ray_filter.arriving : 0;
}

// A ray that may go on through see-through surfaces.
struct RaySegment {
    vec3 origin;
    vec3 direction;
    float near;
    float far;
    float crossed;
};

RayHit cast_segment(const RaySegment segment, bool culls_back_faces, float least_alpha) {
    ray_filter = RayFilter(false, culls_back_faces, segment.direction, segment.crossed, least_alpha, 1);
    return cast_ray(segment.origin, segment.near, segment.far);
}

// It starts again from a little before the surface, so that it still meets the table on which a glass stands.
RaySegment continued(const RaySegment segment, BodyTriangle triangle, float away, vec3 direction) {
    const float margin = 2 * triangle.clearance / max(abs(dot(triangle.front, direction)), 0.01);
    return RaySegment(triangle.position - direction * margin, direction, 0, segment.far - away, 2 * margin);
}

#endif
