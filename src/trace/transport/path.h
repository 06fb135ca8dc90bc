// One step of a path from the camera. The caller traces the rays, so the CPU can loop and the GPU can queue.
#ifndef DEWDROP_TRACE_TRANSPORT_PATH_H
#define DEWDROP_TRACE_TRANSPORT_PATH_H

#include "trace/transport/bsdf.h"
#include "trace/transport/lights.h"
#include "trace/transport/path_settings.h"

SHARED_BEGIN(dewdrop::trace)

/// From this bounce on, Russian roulette spares a path whose throughput is over one part in the gain.
const uint kFirstRouletteBounce = 2U;
const float kSurvivalGain = 2.0f;

struct Path {
    vec3 origin;
    float near;
    vec3 direction;
    uint source_triangle;
    uint source_instance;
    vec3 throughput;     ///< Zero once the path has ended.
    vec4 gathered;       ///< Radiance and alpha.
    vec3 last_normal;    ///< Of the receiver at `origin`.
    float last_density;  ///< Of `direction`; 0 if lights were not sampled toward it.
    Sampler source;
    uint medium;    ///< The material that the ray is inside, or kNone.
    uint bounces;   ///< Crossing a pane is not one,
    uint steps;     ///< but is one of these.
    bool is_sharp;  ///< Every bounce so far was that of a mirror or of clear glass.
};

struct ShadowRay {
    vec3 origin;
    float distance;
    vec3 direction;
    vec3 radiance;  ///< What the path gathers if the way is clear. If it is zero there is no ray.
};

SHARED_FUNCTION Path make_path(vec3 origin, vec3 direction, Sampler source) {
    Path path = {origin,     0.0f, direction, kNone, kNone, vec3(1.0f), vec4(0.0f, 0.0f, 0.0f, 1.0f),
                 vec3(0.0f), 0.0f, source,    kNone, 0U,    0U,         true};
    return path;
}

SHARED_FUNCTION Path camera_path(IN(SceneView) scene, IN(PathSettings) settings, uint pixel, uint sample_index) {
    Sampler source = make_sampler(settings.seed, pixel, sample_index);
    vec2 jitter = settings.result == kOutputCenter ? vec2(0.5f) : vec2(sample_set(scene.sobol, source, 0U));
    vec2 screen = (vec2(pixel_at(settings, pixel)) + jitter) / vec2(settings.width, settings.height) * 2.0f - 1.0f;
    vec3 across = settings.right * screen.x - settings.up * screen.y;
    bool is_parallel = settings.is_parallel != 0U;
    Path path = make_path(is_parallel ? settings.eye + across : settings.eye,
                          is_parallel ? settings.forward : normalize(settings.forward + across), source);
    path.near = settings.near / dot(path.direction, settings.forward);
    return path;
}

SHARED_FUNCTION bool is_alive(IN(Path) path) {
    return path.throughput.x + path.throughput.y + path.throughput.z > 0.0f;
}

// Each step has numbers of its own for choosing a light and a direction, and keys for its two rays' partial coverage.
SHARED_FUNCTION uint light_set(IN(Path) path) {
    return 2U * path.steps + 1U;
}
SHARED_FUNCTION uint bounce_set(IN(Path) path) {
    return 2U * path.steps + 2U;
}
SHARED_FUNCTION uint coverage_key(IN(Path) path) {
    return sample_key(path.source, bounce_set(path));
}
SHARED_FUNCTION uint shadow_coverage_key(uint key_of_path_ray) {
    return ~key_of_path_ray;
}

SHARED_FUNCTION void gather(INOUT(Path) path, vec3 radiance) {
    path.gathered += vec4(radiance, 0.0f);
}

/// Extreme inputs can overflow a sample, which must not spoil its whole pixel.
SHARED_FUNCTION vec4 finite_or_black(vec4 gathered) {
    return abs(gathered.x + gathered.y + gathered.z + gathered.w) < kFarthest ? gathered : vec4(0.0f, 0.0f, 0.0f, 1.0f);
}

/// Ends a path whose ray hit nothing.
SHARED_FUNCTION void leave_scene(IN(SceneView) scene, IN(PathSettings) settings, INOUT(Path) path) {
    if (path.bounces == 0U && settings.has_backdrop != 0U) {
        gather(path, path.throughput * settings.backdrop);
        path.gathered.w -= (1.0f - settings.backdrop_alpha) * min(average(path.throughput), 1.0f);
    } else {
        EnvironmentSample sky = environment_toward(scene.lights.environment, path.direction);
        if (path.last_density > 0.0f && sky.density > 0.0f) {
            Receiver receiver = {path.origin, path.last_normal};
            sky.radiance *=
                power_heuristic(path.last_density, sky.density * environment_chance(scene.lights, receiver));
        }
        gather(path, path.throughput * sky.radiance);
    }
    path.throughput = vec3(0.0f);
}

SHARED_FUNCTION vec3 medium_transmittance(IN(SceneView) scene, uint medium, float metres) {
    return medium == kNone ? vec3(1.0f) : exp(-scene.optics.at[medium].absorption * min(metres, 1e12f));
}

SHARED_FUNCTION void gather_emission(IN(SceneView) scene, IN(Intersection) hit, IN(Contact) contact, INOUT(Path) path) {
    if (!contact.is_front && (contact.optics.flags & kDoubleSided) == 0U) return;
    if ((contact.optics.flags & kUnlit) != 0U && !path.is_sharp) return;
    if (contact.surface.emission == vec3(0.0f)) return;
    float weight = 1.0f;
    if (path.last_density > 0.0f) {
        Receiver receiver = {path.origin, path.last_normal};
        weight = power_heuristic(path.last_density, emitter_density(scene, receiver, hit, contact, path.direction));
    }
    gather(path, path.throughput * contact.surface.emission * weight);
}

SHARED_FUNCTION vec3 receiving_normal(IN(Contact) contact, IN(Bsdf) bsdf) {
    return bsdf.glass > 0.0f || bsdf.translucency > 0.0f ? vec3(0.0f) : contact.face_normal;
}

SHARED_FUNCTION uint medium_toward(IN(Contact) contact, IN(Path) path, vec3 direction) {
    if ((contact.optics.flags & kVolume) == 0U || dot(direction, contact.face_normal) > 0.0f) return path.medium;
    return contact.is_front ? contact.placement.material : kNone;
}

/// Next-event estimation.
SHARED_FUNCTION ShadowRay connect_to_light(IN(SceneView) scene, IN(Contact) contact, IN(Bsdf) bsdf, IN(Path) path) {
    ShadowRay shadow = {vec3(0.0f), 0.0f, vec3(0.0f), vec3(0.0f)};
    if (!has_spread(bsdf) || !has_lights(scene.lights)) return shadow;
    Receiver receiver = {leaving_point(contact.point, contact.face_normal), receiving_normal(contact, bsdf)};
    LightSample light = sample_light(scene, receiver, vec3(sample_set(scene.sobol, path.source, light_set(path))),
                                     sample_key(path.source, light_set(path)));
    if (light.weight == vec3(0.0f)) return shadow;

    BsdfValue scattered = evaluate_bsdf(bsdf, light.direction);
    float weight = light.density > 0.0f ? power_heuristic(light.density, scattered.density) : 1.0f;
    shadow.origin = leaving_point(contact.point, light.direction);
    shadow.distance = light.distance;
    shadow.direction = light.direction;
    shadow.radiance = path.throughput * scattered.value * light.weight * weight *
                      medium_transmittance(scene, medium_toward(contact, path, light.direction), light.distance);
    return shadow;
}

SHARED_FUNCTION float just_past(float gap) {
    return gap * 1.000001f;
}

/// Sends a path on in a direction that the surface chose. Crossing a pane keeps the ray as it was, because shadow rays
/// cross panes too and the two must be weighed against each other.
SHARED_FUNCTION void follow(IN(Intersection) hit, IN(Contact) contact, IN(Bsdf) bsdf, IN(BsdfSample) chosen,
                            INOUT(Path) path) {
    path.throughput *= chosen.weight;
    path.steps += 1U;
    if (chosen.crosses_pane) {
        path.near = just_past(hit.distance);
        if (path.steps - path.bounces > kMaxPanes) path.throughput = vec3(0.0f);
        return;
    }
    path.medium = medium_toward(contact, path, chosen.direction);
    path.origin = leaving_point(contact.point, chosen.direction);
    path.near = 0.0f;
    path.direction = chosen.direction;
    path.source_triangle = hit.triangle;
    path.source_instance = hit.instance;
    path.last_normal = receiving_normal(contact, bsdf);
    path.last_density = chosen.density;
    path.bounces += 1U;
    path.is_sharp = path.is_sharp && chosen.density == 0.0f;
}

/// Samples the next direction, and plays Russian roulette.
SHARED_FUNCTION void scatter(IN(SceneView) scene, IN(Intersection) hit, IN(Contact) contact, IN(Bsdf) bsdf,
                             INOUT(Path) path) {
    vec4 u = sample_set(scene.sobol, path.source, bounce_set(path));
    follow(hit, contact, bsdf, sample_bsdf(bsdf, vec3(u)), path);
    if (path.bounces < kFirstRouletteBounce) return;
    // Radiance is denser inside glass by the square of its index, which the way out undoes.
    float scale = path.medium == kNone ? 1.0f : square(scene.optics.at[path.medium].ior);
    float survival = min(kSurvivalGain * scale * largest(path.throughput), 1.0f);
    path.throughput = u.w < survival ? path.throughput * (1.0f / survival) : vec3(0.0f);
}

/// What a path with no bounces left can still do is cross a pane.
SHARED_FUNCTION void cross_or_end(IN(Intersection) hit, IN(Contact) contact, IN(Bsdf) bsdf, INOUT(Path) path) {
    BsdfSample straight = {path.direction, 0.0f, pane_transmittance(bsdf), true};
    follow(hit, contact, bsdf, straight, path);
}

/// What a shadow ray keeps as it crosses a hit: nothing, unless that is a pane.
SHARED_FUNCTION vec3 shadow_transmittance(IN(SceneView) scene, IN(Intersection) hit, vec3 direction) {
    if ((scene.optics.at[placement_of(scene, hit).material].flags & kThinWall) == 0U) return vec3(0.0f);
    return pane_transmittance(make_bsdf(scene, contact_at(scene, hit, direction), -direction));
}

/// Takes a path past what its ray hit. The shadow ray leaves from that same triangle.
SHARED_FUNCTION ShadowRay advance_path(IN(SceneView) scene, IN(PathSettings) settings, IN(Intersection) hit,
                                       INOUT(Path) path) {
    ShadowRay shadow = {vec3(0.0f), 0.0f, vec3(0.0f), vec3(0.0f)};
    if (hit.triangle == kNone) {
        leave_scene(scene, settings, path);
        return shadow;
    }
    Contact contact = contact_at(scene, hit, path.direction);
    path.throughput *= medium_transmittance(scene, path.medium, hit.distance - path.near);
    gather_emission(scene, hit, contact, path);
    Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
    if (path.bounces < settings.bounces) {
        shadow = connect_to_light(scene, contact, bsdf, path);
        scatter(scene, hit, contact, bsdf, path);
    } else {
        cross_or_end(hit, contact, bsdf, path);
    }
    return shadow;
}

/// The same for a guide. Albedo and normal are those of the first surface that is not a mirror or clear glass.
SHARED_FUNCTION void advance_guide(IN(SceneView) scene, IN(PathSettings) settings, IN(Intersection) hit,
                                   INOUT(Path) path) {
    const uint kMostSteps = 8U;
    if (hit.triangle != kNone) {
        Contact contact = contact_at(scene, hit, path.direction);
        Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
        path.gathered = vec4(path.throughput * contact.surface.color, 1.0f);
        if (settings.result == kOutputNormal) path.gathered = vec4(contact.surface.normal, 1.0f);
        if (settings.result == kOutputCenter) {
            float depth = hit.distance * dot(path.direction, settings.forward);
            path.gathered = vec4(depth, float(contact.placement.object_id), 0.0f, 1.0f);
        } else if (!has_spread(bsdf) && path.steps < kMostSteps) {
            vec3 u = vec3(sample_set(scene.sobol, path.source, bounce_set(path)));
            BsdfSample chosen = sample_bsdf(bsdf, u);
            chosen.weight /= max(largest(chosen.weight), 1e-9f);
            follow(hit, contact, bsdf, chosen, path);
            return;
        }
    }
    path.throughput = vec3(0.0f);
}

SHARED_END

#endif
