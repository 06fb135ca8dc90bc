// What a ray for labels sees, on either processor.
#ifndef DEWDROP_TRACE_LABELS_SIGHT_H
#define DEWDROP_TRACE_LABELS_SIGHT_H

#include "shading/camera_model.h"
#include "shading/label_alpha.h"
#include "trace/labels/outline.h"
#include "trace/transport/contact.h"

SHARED_BEGIN(dewdrop::trace)

struct SightLine {
    vec3 origin;
    float near;
    vec3 direction;
    float far;
};

/// Outside the lens's image circle it ends before it starts.
SHARED_FUNCTION SightLine sight_line(IN(CameraModel) camera, vec2 place) {
    CameraRay ray = ray_through_pixel(camera, place);
    float per_metre = clip_distance_per_metre(camera, ray.direction);
    SightLine line = {ray.origin, camera.near / per_metre, ray.direction,
                      camera.far > 0.0f ? camera.far / per_metre : kFarthest};
    if (!ray.is_in_image) line.far = 0.0f;
    return line;
}

SHARED_FUNCTION bool shows_in_labels(IN(SceneView) scene, IN(Intersection) hit, vec3 direction) {
    Placement placement = placement_of(scene, hit);
    uint flags = scene.optics.at[placement.material].flags;
    if ((flags & kDoubleSided) == 0U && dot(triangle_point(scene, hit, placement.flags).front, direction) >= 0.0f)
        return false;
    if ((flags & kCutOut) == 0U) return true;
    float coverage = coverage_at(scene.materials, placement.material, extras_at(scene, hit, placement));
    return shaded_coverage(hit, direction, coverage) >= kLeastLabelledAlpha;
}

SHARED_END

#endif
