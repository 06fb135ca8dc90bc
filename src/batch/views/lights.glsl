// A world's lights and environment.
#ifndef DEWDROP_BATCH_LIGHTS_GLSL
#define DEWDROP_BATCH_LIGHTS_GLSL

#include "batch/rays/random.glsl"
#include "batch/views/contact.glsl"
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
struct Aim {
    vec3 to_light;
    float away;
    float sine;      // Of half the angle that it fills.
    float strength;  // What its intensity is multiplied by there.
    bool casts_shadows;
};

Aim aim_at_light(const BatchLight source, vec3 position) {
    const GpuLight light = source.light;
    Aim aim = Aim(-light.source.direction, kEndless, light.radius, 1, source.casts_shadows != 0u);
    if (source.is_directional == 0u) {
        const vec3 offset = light.source.position - position;
        const float squared = max(dot(offset, offset), 1e-20), inverse_distance = inversesqrt(squared);
        aim.to_light = offset * inverse_distance;
        aim.away = squared * inverse_distance;
        aim.sine = half_angle_sine(light, inverse_distance);
        aim.strength =
            local_strength(light, inverse_distance * cone_ramp(light.source, aim.to_light), squared, inverse_distance);
    }
    if (max_of(light.source.intensity) <= 0) aim.strength = 0;
    return aim;
}

// What one light would do to a point, if nothing were in the way.
struct Lit {
    Reflected reflected;
    Aim aim;
};

Lit light_point(uint index, ShadedPoint point) {
    const BatchLight source = light_of(index);
    const Aim aim = aim_at_light(source, point.position);
    DirectLight sum = DirectLight(Reflected(vec3(0), vec3(0)), 0, 0);
    if (aim.strength <= 0 || !can_light(point, aim.to_light)) return Lit(sum.reflected, aim);
    add_light(sum, point, max(square(point.roughness), kLeastHighlightAlpha), source.light, aim.to_light, aim.sine,
              aim.strength, 1);
    return Lit(Reflected(sum.reflected.diffuse * (point.lobes.base / kPi), sum.reflected.specular), aim);
}

// The share that arrives. One sample aims at a light's centre, since its penumbra would be all noise.
float arriving_share(const Aim aim, const Footing from, vec2 chance) {
    if (!aim.casts_shadows) return 1;
    vec3 direction = aim.to_light;
    if (parameters.sample_count > 1u && aim.sine > 0) {
        const vec3 aimed = basis_around(direction) * vec3(sample_disc(chance) * aim.sine, 1);
        if (dot(aimed, from.smooth_normal) * dot(direction, from.smooth_normal) > 0) direction = normalize(aimed);
    }
    // A lamp is often set right on a ceiling.
    return cast_shadow(leaving_point(from, direction), direction,
                       aim.away * 0.999 * (1 - aim.sine * float(aim.away < kEndless)));
}

vec3 radiance_of(const Reflected reflected, const Surface surface) {
    return reflected.diffuse * surface.color * (1 - surface.transmission) + reflected.specular;
}

#endif
