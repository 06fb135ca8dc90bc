// One step of a path from the camera. The caller traces the rays, so the CPU can loop and the GPU can queue.
#ifndef DEWDROP_TRACE_TRANSPORT_PATH_H
#define DEWDROP_TRACE_TRANSPORT_PATH_H

#include "shading/particles/emitter.h"
#include "trace/transport/bsdf.h"
#include "trace/transport/lights.h"
#include "trace/transport/path_settings.h"
#include "trace/transport/terminator.h"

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

SHARED_FUNCTION Path make_path(vec3 origin, vec3 direction, Sampler source) {
    Path path = {origin,     0.0f, direction, kNone, kNone, vec3(1.0f), vec4(0.0f, 0.0f, 0.0f, 1.0f),
                 vec3(0.0f), 0.0f, source,    kNone, 0U,    0U,         true};
    return path;
}

/// `place` is in pixels from the picture's top left corner.
SHARED_FUNCTION Path camera_path_through(IN(PathSettings) settings, vec2 place, Sampler source) {
    CameraRay ray = ray_through_pixel(settings.camera, place);
    Path path = make_path(ray.origin, ray.direction, source);
    if (settings.camera.near > 0.0f)
        path.near = settings.camera.near / clip_distance_per_metre(settings.camera, ray.direction);
    if (!ray.is_in_image) {
        // Outside the lens's image circle the ray hits nothing and carries nothing.
        path.near = kFarthest;
        path.throughput = vec3(0.0f);
        path.gathered.w = settings.backdrop_alpha;
    }
    return path;
}

SHARED_FUNCTION Path camera_path(IN(SceneView) scene, IN(PathSettings) settings, uint pixel, uint sample_index) {
    Sampler source = make_sampler(settings.seed, pixel, sample_index);
    vec2 corner = vec2(pixel_at(settings, pixel));
    vec4 u = sample_set(scene.sobol, source, 0U);
    Path path = camera_path_through(settings, corner + vec2(u), source);
    if (settings.layer == kCatchersOnly) path.gathered.w = 0.0f;
    if (settings.aperture_radius > 0.0f && path.near < kFarthest) {
        // A thin lens: all of a pixel's rays meet in the plane of focus.
        float to_focus = settings.focus_distance / dot(path.direction, settings.camera.axes[2]);
        vec3 offset = settings.camera.axes * vec3(sample_disc(vec2(u.z, u.w)) * settings.aperture_radius, 0.0f);
        vec3 way = path.direction * to_focus - offset;
        path.origin += offset;
        path.near *= length(way) / to_focus;
        path.direction = normalize(way);
    }
    return path;
}

/// Whether a path's ray hit nothing, or only what is beyond the camera's far plane.
SHARED_FUNCTION bool sees_nothing(IN(PathSettings) settings, IN(Path) path, IN(Intersection) hit) {
    return hit.triangle == kNone ||
           (settings.camera.far > 0.0f && path.bounces == 0U &&
            hit.distance * clip_distance_per_metre(settings.camera, path.direction) > settings.camera.far);
}

/// The same, or only a shadow catcher that is held out.
SHARED_FUNCTION bool sees_background(IN(SceneView) scene, IN(PathSettings) settings, IN(Path) path,
                                     IN(Intersection) hit) {
    return sees_nothing(settings, path, hit) ||
           (settings.layer == kHoldingOut && path.bounces == 0U &&
            (scene.optics.at[placement_of(scene, hit).material].flags & kShadowCatcher) != 0U);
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
    return (sample_key(path.source, bounce_set(path)) & ~kSharpKey) | (path.is_sharp ? kSharpKey : 0U);
}
SHARED_FUNCTION uint shadow_coverage_key(uint key_of_path_ray) {
    return ~key_of_path_ray & ~kSharpKey;
}

SHARED_FUNCTION void gather(INOUT(Path) path, vec3 radiance) {
    path.gathered += vec4(radiance, 0.0f);
}

/// `limit` is above 0. The hue is kept.
SHARED_FUNCTION vec3 clamped_to(float limit, vec3 radiance) {
    return radiance * (limit / max(largest(radiance), limit));
}

/// For one step of a path, which `was_sharp` and had `bounces` before it. `found` is what its ray hit.
SHARED_FUNCTION void clamp_indirect(float limit, bool was_sharp, uint bounces, INOUT(vec3) found,
                                    INOUT(ShadowRay) shadow) {
    if (was_sharp) return;
    if (bounces > 1U) found = clamped_to(limit, found);
    shadow.radiance = clamped_to(limit, shadow.radiance);
}

/// Extreme inputs can overflow a sample, which must not spoil its whole pixel.
SHARED_FUNCTION vec4 finite_or_black(vec4 gathered) {
    return abs(gathered.x + gathered.y + gathered.z + gathered.w) < kFarthest ? gathered : vec4(0.0f, 0.0f, 0.0f, 1.0f);
}

/// Ends a path whose ray hit nothing.
SHARED_FUNCTION void leave_scene(IN(SceneView) scene, IN(PathSettings) settings, INOUT(Path) path) {
    if (path.bounces == 0U && settings.has_backdrop != 0U) {
        gather(path, path.throughput * settings.backdrop);
        if (settings.backdrop_alpha == 0.0f) {
            // Alpha has no colour, so what tinted panes pass beyond their dimmest channel shows the environment.
            float clear = min(-largest(-path.throughput), 1.0f);
            path.gathered.w -= clear;
            if (path.steps > 0U)
                gather(path, (path.throughput - clear) *
                                 environment_toward(scene.lights.environment, path.direction).radiance);
        }
    } else {
        EnvironmentSample sky = environment_toward(scene.lights.environment, path.direction);
        if (path.last_density > 0.0f && sky.density > 0.0f) {
            Receiver receiver = {path.origin, path.last_normal};
            sky.radiance *=
                power_heuristic(path.last_density, sky.density * environment_chance(scene.lights, receiver));
        }
        if (path.bounces == 0U) sky.radiance += sun_along(settings.sun, path.direction);
        gather(path, path.throughput * sky.radiance);
    }
    path.throughput = vec3(0.0f);
}

SHARED_FUNCTION vec3 medium_transmittance(IN(SceneView) scene, uint medium, float metres) {
    return medium == kNone ? vec3(1.0f) : exp(-scene.optics.at[medium].absorption * min(metres, 1e12f));
}

/// Haze has the colour of the horizon. As in real time it veils what is seen, and does not dim the light.
SHARED_FUNCTION void cross_haze(IN(SceneView) scene, IN(PathSettings) settings, float metres, INOUT(Path) path) {
    const float kLowestSky = 0.03f;
    vec3 toward = normalize(vec3(path.direction.x, max(path.direction.y, kLowestSky), path.direction.z));
    vec3 air = environment_toward(scene.lights.environment, toward).radiance;
    // A sun in the image must not shine through the hills.
    if (scene.lights.environment.width > 0U) air = clamped_to(max(scene.lights.distant_irradiance, 1e-30f), air);
    float clear = exp(-metres * settings.haze_per_metre);
    gather(path, path.throughput * air * (1.0f - clear));
    path.throughput *= clear;
}

/// Whether arrive() has more to do than to cross a medium.
SHARED_FUNCTION bool has_camera_effects(IN(PathSettings) settings, IN(Path) path) {
    return path.is_sharp && (settings.layer != kWholeScene || settings.haze_per_metre > 0.0f);
}

/// Brings a path up to its hit. Returns false if that only stands in front of the layer that is being traced.
SHARED_FUNCTION bool arrive(IN(SceneView) scene, IN(PathSettings) settings, IN(Intersection) hit, IN(Contact) contact,
                            INOUT(Path) path) {
    path.throughput *= medium_transmittance(scene, path.medium, hit.distance - path.near);
    if (settings.layer == kCatchersOnly && path.bounces == 0U) {
        if ((contact.optics.flags & kShadowCatcher) == 0U) return false;
        path.throughput = vec3(min(-largest(-path.throughput), 1.0f));
        path.gathered.w += path.throughput.x;
    }
    if (path.is_sharp && settings.haze_per_metre > 0.0f) cross_haze(scene, settings, hit.distance - path.near, path);
    return true;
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

/// What a path gathers from a light in its way, which `sample_light` chooses with this chance and samples as `found`.
SHARED_FUNCTION void gather_found_light(IN(LightSample) found, float chance, INOUT(Path) path) {
    float weight = path.last_density > 0.0f ? power_heuristic(path.last_density, found.density * chance) : 1.0f;
    gather(path, path.throughput * found.weight * (found.density * weight));
}

/// Gathers from the lights with a size that a path's ray passes through before its hit. The camera does not see them.
SHARED_FUNCTION void gather_sized_lights(IN(SceneView) scene, IN(Intersection) hit, INOUT(Path) path) {
    if (path.bounces == 0U) return;
    Receiver receiver = {path.origin, path.last_normal};
    for (uint index = 0U; index < scene.lights.hittable_shapes; ++index) {
        LightShape shape = scene.lights.shapes.at[index];
        LightSample found =
            shape_toward(scene.lights.points.at[shape.light].source, shape, path.origin, path.direction);
        if (found.density == 0.0f || found.distance < path.near || shape.leaf == kNone) continue;
        if (hit.triangle != kNone && found.distance >= hit.distance) continue;
        found.weight *= medium_transmittance(scene, path.medium, found.distance - path.near);
        gather_found_light(found, light_leaf_chance(scene.lights, receiver, shape.leaf), path);
    }
    for (uint index = 0U; hit.triangle == kNone && index < scene.lights.hittable_suns; ++index) {
        Sun sun = scene.lights.suns.at[index];
        if (!is_in_cone(sun.toward, cone_height(sun.sine_squared), path.direction)) continue;
        float chance = (1.0f - local_light_share(scene.lights, receiver)) * scene.lights.sun_share *
                       interval_width(scene.lights.sun_bounds, index);
        gather_found_light(sample_in_cone(path.direction, kFarthest, sun.irradiance, sun.sine_squared), chance, path);
    }
}

SHARED_FUNCTION vec3 receiving_normal(IN(Contact) contact, IN(Bsdf) bsdf) {
    return lets_light_through(bsdf) ? vec3(0.0f) : contact.smooth_normal;
}

SHARED_FUNCTION uint medium_toward(IN(Contact) contact, IN(Path) path, vec3 direction) {
    if ((contact.optics.flags & kVolume) == 0U || dot(direction, contact.face_normal) > 0.0f) return path.medium;
    return contact.is_front ? contact.placement.material : kNone;
}

/// At a solid that parts colours, keeps one of the path's channels and gives the solid its index for that. A path has
/// the same wavelength within the channel at every such surface, so the spectrum is continuous.
SHARED_FUNCTION void disperse(IN(SceneView) scene, INOUT(Contact) contact, INOUT(Path) path) {
    const uint kWavelengthSet = 0xffffU;
    if (!USES_FINISHES || contact.surface.finish.dispersion == 0.0f || (contact.optics.flags & kVolume) == 0U) return;
    vec2 u = vec2(sample_set(scene.sobol, path.source, kWavelengthSet));
    vec3 shares = path.throughput;
    float total = shares.x + shares.y + shares.z;
    int channel = u.x * total < shares.x ? 0 : u.x * total < shares.x + shares.y || shares.z == 0.0f ? 1 : 2;
    path.throughput = vec3(0.0f);
    path.throughput[channel] = total;
    contact.optics.ior =
        dispersed_ior(contact.optics.ior, contact.surface.finish.dispersion, 0.5f * (float(channel) + u.y - 1.5f));
}

/// Next-event estimation.
SHARED_FUNCTION ShadowRay connect_to_light(IN(SceneView) scene, IN(Contact) contact, IN(Bsdf) bsdf, IN(Path) path) {
    ShadowRay shadow = {vec3(0.0f), 0.0f, vec3(0.0f), vec3(0.0f), false};
    if (!has_spread(bsdf) || !has_lights(scene.lights)) return shadow;
    Receiver receiver = {leaving_point(contact.point, contact.face_normal), receiving_normal(contact, bsdf)};
    LightSample light = sample_light(scene, receiver, vec3(sample_set(scene.sobol, path.source, light_set(path))),
                                     sample_key(path.source, light_set(path)));
    if (light.weight == vec3(0.0f)) return shadow;

    shadow.is_to_lamp = light.density == 0.0f;
    bool grazes =
        receiver.normal != vec3(0.0f) && grazes_facet(light.direction, contact.face_normal, contact.smooth_normal);
    // No bounce goes beneath the face, so light from there has all of the weight.
    bool is_beneath = grazes && dot(light.direction, contact.face_normal) <= 0.0f;
    Bsdf facing = bsdf;
    if (is_beneath) facing.face_normal = contact.smooth_normal;
    BsdfValue scattered = evaluate_bsdf(facing, light.direction);
    // A particle stands for a puff, which takes a small light from any side. Bounces seldom find one of those.
    const float kSmallLightDensity = 10.0f;
    if ((contact.optics.flags & kParticle) != 0U && (shadow.is_to_lamp || light.density > kSmallLightDensity))
        scattered.value = contact.surface.color * (kResponseInAir / kPi);
    float weight = light.density > 0.0f && !is_beneath ? power_heuristic(light.density, scattered.density) : 1.0f;
    shadow.origin = grazes ? receiver.position : leaving_point(contact.point, light.direction);
    shadow.distance = light.distance;
    shadow.direction = light.direction;
    shadow.radiance = path.throughput * scattered.value * light.weight * weight *
                      medium_transmittance(scene, medium_toward(contact, path, light.direction), light.distance);
    if (grazes) lift_off_facet(scene, contact.hit, contact.face_normal, contact.smooth_normal, shadow);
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

SHARED_FUNCTION void spread_glints(IN(PathSettings) settings, IN(Path) path, INOUT(Surface) surface) {
    if (!path.is_sharp && square(surface.roughness) >= kLeastAlpha && surface.transmission == 0.0f)
        surface.roughness = max(surface.roughness, settings.least_roughness);
}

/// Takes a path past what its ray hit. The shadow ray leaves from that same triangle.
SHARED_FUNCTION ShadowRay advance_path(IN(SceneView) scene, IN(PathSettings) settings, IN(Intersection) hit,
                                       INOUT(Path) path) {
    ShadowRay shadow = {vec3(0.0f), 0.0f, vec3(0.0f), vec3(0.0f), false};
    gather_sized_lights(scene, hit, path);
    if (sees_background(scene, settings, path, hit)) {
        leave_scene(scene, settings, path);
        return shadow;
    }
    Contact contact = contact_at(scene, hit, path.direction);
    bool is_shown = arrive(scene, settings, hit, contact, path);
    if (is_shown) gather_emission(scene, hit, contact, path);
    disperse(scene, contact, path);
    spread_glints(settings, path, contact.surface);
    Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
    if (is_shown && path.bounces < settings.bounces) {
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
    if (!sees_background(scene, settings, path, hit)) {
        Contact contact = contact_at(scene, hit, path.direction);
        Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
        path.gathered = vec4(path.throughput * contact.surface.color, 1.0f);
        if (settings.result == kOutputNormal) path.gathered = vec4(contact.surface.normal, 1.0f);
        if (!has_spread(bsdf) && path.steps < kMostSteps) {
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
