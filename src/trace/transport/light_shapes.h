// Lights with a size: choosing a point on one, and finding where a ray meets one.
#ifndef DEWDROP_TRACE_TRANSPORT_LIGHT_SHAPES_H
#define DEWDROP_TRACE_TRANSPORT_LIGHT_SHAPES_H

#include "trace/transport/scene_view.h"

SHARED_BEGIN(dewdrop::trace)

/// A narrower cone than this would be lost in the rounding of its directions.
const float kLeastSineSquared = 1e-8f;

/// See sample_cone.
SHARED_FUNCTION float cone_height(float sine_squared) {
    return sine_squared / (1.0f + sqrt(1.0f - sine_squared));
}

SHARED_FUNCTION vec3 direction_in_cone(vec3 axis, float sine_squared, vec2 u) {
    return basis_around(axis) * sample_cone(u, cone_height(sine_squared));
}

SHARED_FUNCTION bool is_in_cone(vec3 axis, float height, vec3 direction) {
    // Half the squared chord is one less the cosine, and keeps its digits in a narrow cone.
    return 0.5f * dot(direction - axis, direction - axis) <= height;
}

/// For a direction chosen evenly in a cone of even radiance, which gives `irradiance` to a surface that faces it.
SHARED_FUNCTION LightSample sample_in_cone(vec3 direction, float metres, vec3 irradiance, float sine_squared) {
    float height = cone_height(sine_squared);
    LightSample result = {direction, metres, irradiance * (2.0f * height / sine_squared), 1.0f / (2.0f * kPi * height)};
    return result;
}

/// Of the cone that a ball fills. Seen from inside, it shrinks until the point is just outside.
SHARED_FUNCTION float ball_sine_squared(IN(LightShape) ball, vec3 to_center) {
    return clamp(square(ball.half_width.x) / max(dot(to_center, to_center), 1e-24f), kLeastSineSquared, 0.98f);
}

SHARED_FUNCTION LightSample sample_on_ball(IN(PunctualLight) light, vec3 to_center, float sine_squared,
                                           vec3 direction) {
    float gap = max(length(to_center), 1e-12f);
    vec3 axis = to_center * (1.0f / gap);
    vec3 aside = cross(axis, direction);
    float to_surface = gap * (dot(axis, direction) - root_or_zero(sine_squared - dot(aside, aside)));
    return sample_in_cone(direction, to_surface * kShortOfLight, light.intensity * attenuation(light, axis, gap * gap),
                          sine_squared);
}

SHARED_FUNCTION float panel_area(IN(LightShape) panel) {
    return length(panel.half_width) * length(panel.half_height) * (panel.kind == kDisc ? kPi : 4.0f);
}

/// From its centre, evenly over its area.
SHARED_FUNCTION vec3 place_on_panel(IN(LightShape) panel, vec2 u) {
    vec2 place = panel.kind == kDisc ? sample_disc(u) : 2.0f * u - 1.0f;
    return panel.half_width * place.x + panel.half_height * place.y;
}

SHARED_FUNCTION LightSample sample_on_panel(IN(PunctualLight) light, IN(LightShape) panel, vec3 offset) {
    LightSample result = sample_on_triangle(offset, light.direction, panel_area(panel), false);
    result.weight *= light.intensity * range_fade(light, dot(offset, offset));
    return result;
}

SHARED_FUNCTION LightSample sample_shape(IN(PunctualLight) light, IN(LightShape) shape, vec3 position, vec2 u) {
    vec3 to_center = light.position - position;
    if (shape.kind != kBall) return sample_on_panel(light, shape, to_center + place_on_panel(shape, u));
    float sine_squared = ball_sine_squared(shape, to_center);
    vec3 direction = direction_in_cone(direction_or(to_center, vec3(0.0f, 1.0f, 0.0f)), sine_squared, u);
    return sample_on_ball(light, to_center, sine_squared, direction);
}

/// What sample_shape() gives when it chooses `direction`. The density is 0 if it never does.
SHARED_FUNCTION LightSample shape_toward(IN(PunctualLight) light, IN(LightShape) shape, vec3 position, vec3 direction) {
    LightSample missed = {direction, 0.0f, vec3(0.0f), 0.0f};
    vec3 to_center = light.position - position;
    if (shape.kind == kBall) {
        float sine_squared = ball_sine_squared(shape, to_center);
        if (!is_in_cone(direction_or(to_center, vec3(0.0f, 1.0f, 0.0f)), cone_height(sine_squared), direction))
            return missed;
        return sample_on_ball(light, to_center, sine_squared, direction);
    }
    float approach = dot(direction, light.direction);
    if (approach >= 0.0f || dot(to_center, light.direction) >= 0.0f) return missed;
    vec3 offset = direction * (dot(to_center, light.direction) / approach);
    vec2 place = abs(vec2(dot(offset - to_center, shape.half_width) / dot(shape.half_width, shape.half_width),
                          dot(offset - to_center, shape.half_height) / dot(shape.half_height, shape.half_height)));
    if (!((shape.kind == kDisc ? dot(place, place) : max(place.x, place.y)) < 1.0f)) return missed;
    return sample_on_panel(light, shape, offset);
}

/// A point light, with or without a size.
SHARED_FUNCTION LightSample sample_placed_light(IN(LightsView) lights, uint index, vec3 position, vec2 u) {
    PointLight light = lights.points.at[index];
    if (light.shape == kNone) return sample_point_light(light, position);
    LightSample result = sample_shape(light.source, lights.shapes.at[light.shape], position, u);
    if (light.casts_shadows == 0U) result.distance = 0.0f;
    if (light.shape >= lights.hittable_shapes) result.density = 0.0f;
    return result;
}

SHARED_FUNCTION LightSample sample_sun(IN(LightsView) lights, uint index, vec2 u) {
    Sun sun = lights.suns.at[index];
    LightSample result = {sun.toward, sun.casts_shadows != 0U ? kFarthest : 0.0f, sun.irradiance, 0.0f};
    if (sun.sine_squared == 0.0f) return result;
    result = sample_in_cone(direction_in_cone(sun.toward, sun.sine_squared, u), result.distance, sun.irradiance,
                            sun.sine_squared);
    if (index >= lights.hittable_suns) result.density = 0.0f;
    return result;
}

SHARED_END

#endif
