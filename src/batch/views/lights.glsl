// A world's lights and environment.
#ifndef DEWDROP_BATCH_LIGHTS_GLSL
#define DEWDROP_BATCH_LIGHTS_GLSL

#include "batch/rays/random.glsl"
#include "batch/views/interaction.glsl"
#include "render/lighting/light_response.glsl"

uint this_environment() {
    return uint(float_in(kEnvironments, 0u) + 1);
}

// What is read through ENVIRONMENT is yet to be multiplied by this.
vec3 environment_tint() {
    return vector_in(kEnvironmentColors, 0u);
}

#define ENVIRONMENT parameters.scene.environments.at[this_environment()].sky
#include "render/environment/ambient.glsl"

// With the environment's sun, which comes last.
uint light_count() {
    return parameters.scene.light_count + uint(parameters.scene.environments.at[this_environment()].sun.gain > 0);
}

BatchLight light_of(uint index) {
    if (index == parameters.scene.light_count) {
        BatchLight sun = parameters.scene.environments.at[this_environment()].sun;
        sun.light.source.intensity *= environment_tint();
        return sun;
    }
    BatchLight light = parameters.scene.lights.at[index];
    light.light.source.position = vector_in(kLightPositions, index);
    light.light.source.direction = vector_in(kLightDirections, index);
    light.light.source.intensity = vector_in(kLightColors, index) * light.gain;
    return light;
}

// Where a light lies from a point.
struct LightSample {
    vec3 to_light;
    float away;
    float sine;      // Of half the angle that it fills.
    float strength;  // What its intensity is multiplied by there.
    bool casts_shadows;
};

LightSample sample_light(const BatchLight source, vec3 position) {
    const GpuLight light = source.light;
    LightSample light_sample =
        LightSample(-light.source.direction, kEndless, light.radius, 1, source.casts_shadows != 0u);
    if (source.is_directional == 0u) {
        const vec3 offset = light.source.position - position;
        const float squared = max(dot(offset, offset), 1e-20), inverse_distance = inversesqrt(squared);
        light_sample.to_light = offset * inverse_distance;
        light_sample.away = squared * inverse_distance;
        light_sample.sine = half_angle_sine(light, inverse_distance);
        light_sample.strength = local_strength(light, inverse_distance * cone_ramp(light.source, light_sample.to_light),
                                               squared, inverse_distance);
    }
    if (max_of(light.source.intensity) <= 0) light_sample.strength = 0;
    return light_sample;
}

// What one light would do to a point, if nothing were in the way.
struct LightResponse {
    Reflected reflected;
    LightSample light_sample;
};

LightResponse response_to_light(uint index, ShadedPoint point) {
    const BatchLight source = light_of(index);
    const LightSample light_sample = sample_light(source, point.position);
    DirectLight sum = DirectLight(Reflected(vec3(0), vec3(0)), 0, 0);
    if (light_sample.strength <= 0 || !can_light(point, light_sample.to_light))
        return LightResponse(sum.reflected, light_sample);
    add_light(sum, point, max(square(point.roughness), kLeastHighlightAlpha), source.light, light_sample.to_light,
              light_sample.sine, light_sample.strength, 1);
    return LightResponse(Reflected(sum.reflected.diffuse * (point.lobes.base / kPi), sum.reflected.specular),
                         light_sample);
}

// One sample aims at a light's centre, since its penumbra would be all noise.
RaySegment shadow_ray(const LightSample light_sample, const SurfaceFrame from, vec2 chance) {
    vec3 direction = light_sample.to_light;
    if (parameters.sample_count > 1u && light_sample.sine > 0) {
        const vec3 aimed = basis_around(direction) * vec3(sample_disc(chance) * light_sample.sine, 1);
        if (dot(aimed, from.smooth_normal) * dot(direction, from.smooth_normal) > 0) direction = normalize(aimed);
    }
    // A lamp is often set right on a ceiling.
    return RaySegment(ray_origin(from, direction), direction, 0,
                      light_sample.away * 0.999 * (1 - light_sample.sine * float(light_sample.away < kEndless)), 0);
}

// The share of a light that arrives.
float arriving_share(const LightSample light_sample, const SurfaceFrame from, vec2 chance) {
    if (!light_sample.casts_shadows) return 1;
    const RaySegment ray = shadow_ray(light_sample, from, chance);
    return cast_shadow(ray.origin, ray.direction, ray.far);
}

vec3 radiance_of(const Reflected reflected, const Surface surface) {
    return reflected.diffuse * surface.color * (1 - surface.transmission) + reflected.specular;
}

#endif
