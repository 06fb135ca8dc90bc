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

// What one light would do to a point, if nothing were in the way.
struct Lit {
    Reflected reflected;
    vec3 to_light;
    float away;
    float sine;  // Of half the angle that it fills.
    bool casts_shadows;
};

Lit light_point(uint index, ShadedPoint point) {
    const BatchLight source = light_of(index);
    const GpuLight light = source.light;
    Lit lit =
        Lit(Reflected(vec3(0), vec3(0)), -light.source.direction, kEndless, light.radius, source.casts_shadows != 0u);
    float strength = 1;
    if (source.is_directional == 0u) {
        const vec3 offset = light.source.position - point.position;
        const float squared = max(dot(offset, offset), 1e-20), inverse_distance = inversesqrt(squared);
        lit.to_light = offset * inverse_distance;
        lit.away = squared * inverse_distance;
        lit.sine = half_angle_sine(light, inverse_distance);
        strength =
            local_strength(light, inverse_distance * cone_ramp(light.source, lit.to_light), squared, inverse_distance);
    }
    if (strength * max_of(light.source.intensity) <= 0 || !can_light(point, lit.to_light)) return lit;
    DirectLight sum = DirectLight(lit.reflected, 0, 0);
    add_light(sum, point, max(square(point.roughness), kLeastHighlightAlpha), light, lit.to_light, lit.sine, strength,
              1);
    lit.reflected = Reflected(sum.reflected.diffuse * (point.lobes.base / kPi), sum.reflected.specular);
    return lit;
}

// The share that arrives. One sample aims at a light's centre, since its penumbra would be all noise.
float arriving_share(const Lit lit, const Contact contact, vec2 chance) {
    if (!lit.casts_shadows) return 1;
    vec3 direction = lit.to_light;
    float far = lit.away;
    if (parameters.sample_count > 1u && lit.sine > 0) {
        const vec3 aimed = basis_around(direction) * vec3(sample_disc(chance) * lit.sine, 1);
        if (dot(aimed, contact.smooth_normal) * dot(direction, contact.smooth_normal) > 0) direction = normalize(aimed);
    }
    // A lamp is often set right on a ceiling.
    return cast_shadow(leaving_point(contact, direction), direction,
                       far * 0.999 * (1 - lit.sine * float(far < kEndless)));
}

vec3 radiance_of(const Reflected reflected, const Surface surface) {
    return reflected.diffuse * surface.color * (1 - surface.transmission) + reflected.specular;
}

#endif
