#ifndef DEWDROP_TRACE_TRANSPORT_ENVIRONMENT_H
#define DEWDROP_TRACE_TRANSPORT_ENVIRONMENT_H

#include "trace/transport/sampling.h"
#include "trace/transport/scene_view.h"

SHARED_BEGIN(dewdrop::trace)

struct EnvironmentSample {
    vec3 direction;
    float density;  ///< Per steradian; 0 for a plain colour, which the surface's own sampling suits best.
    vec3 radiance;
};

/// `place` is in texels from the image's top left corner.
SHARED_FUNCTION EnvironmentSample environment_at(IN(EnvironmentView) sky, vec2 place, vec3 direction,
                                                 float polar_sine) {
    vec2 corner = floor(place - 0.5f);
    vec2 blend = place - 0.5f - corner;
    uint left = uint(int(corner.x) + int(sky.width)) % sky.width;
    uint right = left + 1U == sky.width ? 0U : left + 1U;
    uint top = uint(max(int(corner.y), 0)) * sky.width;
    uint bottom = min(uint(int(corner.y) + 1), sky.height - 1U) * sky.width;
    vec3 upper = mix(sky.texels.at[top + left], sky.texels.at[top + right], blend.x);
    vec3 lower = mix(sky.texels.at[bottom + left], sky.texels.at[bottom + right], blend.x);

    uint row = min(uint(place.y), sky.height - 1U);
    uint column = min(uint(place.x), sky.width - 1U);
    float chance =
        interval_width(sky.row_bounds, row) * interval_width(sky.column_bounds, row * (sky.width + 1U) + column);
    float solid_angle = 2.0f * kPi * kPi * max(polar_sine, 1e-6f) / float(sky.width * sky.height);
    EnvironmentSample result = {direction, chance / solid_angle, mix(upper, lower, blend.y) * sky.color};
    return result;
}

SHARED_FUNCTION EnvironmentSample environment_toward(IN(EnvironmentView) sky, vec3 direction) {
    EnvironmentSample plain = {direction, 0.0f, sky.color};
    if (sky.width == 0U) return plain;
    float polar_sine = length(vec2(direction.x, direction.z));
    float u = 0.5f + sky.turns + (polar_sine > 0.0f ? arc_tangent(direction.z, direction.x) / (2.0f * kPi) : 0.0f);
    vec2 uv = vec2(u - floor(u), clamp(arc_tangent(polar_sine, direction.y) / kPi, 0.0f, 1.0f));
    return environment_at(sky, uv * vec2(sky.width, sky.height), direction, polar_sine);
}

/// In proportion to the radiance of the image, which there must be.
SHARED_FUNCTION EnvironmentSample sample_environment(IN(EnvironmentView) sky, vec2 u) {
    uint row = sample_interval(sky.row_bounds, 0U, sky.height, u.y);
    uint column = sample_interval(sky.column_bounds, row * (sky.width + 1U), sky.width, u.x);
    // Keeps the sum from rounding up into the next texel.
    const float kInsideTexel = 0.999f;
    vec2 place = vec2(column, row) + min(u, kInsideTexel);
    float turns = place.x / float(sky.width) - sky.turns;
    vec2 azimuth = unit_circle(turns - floor(turns));
    vec2 polar = unit_circle(0.5f + 0.5f * place.y / float(sky.height));
    return environment_at(sky, place, vec3(polar.y * azimuth.x, polar.x, polar.y * azimuth.y), polar.y);
}

SHARED_END

#endif
