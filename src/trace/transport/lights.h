// Choosing a light for a point, and a place on it.
#ifndef DEWDROP_TRACE_TRANSPORT_LIGHTS_H
#define DEWDROP_TRACE_TRANSPORT_LIGHTS_H

#include "trace/transport/contact.h"
#include "trace/transport/environment.h"
#include "trace/transport/light_shapes.h"

SHARED_BEGIN(dewdrop::trace)

/// Once a random number has been stretched by as much as this over one, a new one takes its place.
const float kDigitsUsedUp = 1.0f / 4096.0f;

SHARED_FUNCTION bool has_lights(IN(LightsView) lights) {
    return lights.node_count > 0U || lights.distant_irradiance > 0.0f;
}

/// The share of samples that go to point lights and emissive triangles.
SHARED_FUNCTION float local_light_share(IN(LightsView) lights, IN(Receiver) receiver) {
    return lights.node_count == 0U ? 0.0f : share_of_tree(lights.nodes.at[0], receiver, lights.distant_irradiance);
}

SHARED_FUNCTION float first_sibling_share(IN(LightsView) lights, uint first, IN(Receiver) receiver) {
    return share_of_first(lights.nodes.at[first], lights.nodes.at[first + 1U], receiver);
}

/// Walks down the light tree (Conty Estevez and Kulla 2018), and multiplies `chance` by that of the leaf returned.
SHARED_FUNCTION uint choose_light_leaf(IN(LightsView) lights, IN(Receiver) receiver, float u, uint key,
                                       INOUT(float) chance) {
    float digits_left = 1.0f;
    uint node = 0U;
    for (uint first = lights.nodes.at[0].first_child; first != 0U; first = lights.nodes.at[node].first_child) {
        if (digits_left < kDigitsUsedUp) {
            u = unit_float(hash_pair(key, node));
            digits_left = 1.0f;
        }
        float share = first_sibling_share(lights, first, receiver);
        node = choose_first(u, share) ? first : first + 1U;
        share = node == first ? share : 1.0f - share;
        chance *= share;
        digits_left *= share;
    }
    return node;
}

SHARED_FUNCTION float light_leaf_chance(IN(LightsView) lights, IN(Receiver) receiver, uint leaf) {
    float chance = local_light_share(lights, receiver);
    for (uint node = leaf; node != 0U; node = lights.nodes.at[node].parent) {
        uint first = (node - 1U) | 1U;
        float share = first_sibling_share(lights, first, receiver);
        chance *= node == first ? share : 1.0f - share;
    }
    return chance;
}

SHARED_FUNCTION vec3 emission_at(IN(SceneView) scene, IN(Intersection) place, IN(Placement) placement) {
    Optics optics = scene.optics.at[placement.material];
    if ((optics.flags & kVaryingEmission) == 0U) return optics.emission;
    Surface surface = surface_at(scene.materials, placement.material, extras_at(scene, place, placement), vec3(0.0f));
    run_shader(place, vec3(0.0f), surface);
    return surface.emission * surface.alpha;
}

SHARED_FUNCTION Intersection place_on_emitter(IN(LightNode) leaf, vec2 u) {
    vec2 weights = sample_triangle(u);
    Intersection place = {0.0f, weights.x, weights.y, leaf.triangle, leaf.index};
    return place;
}

SHARED_FUNCTION LightSample sample_emitter(IN(SceneView) scene, IN(LightNode) leaf, vec3 position, vec2 u) {
    Intersection place = place_on_emitter(leaf, u);
    Placement placement = placement_of(scene, place);
    TrianglePoint point = triangle_point(scene, place, placement.flags);
    LightSample result =
        sample_on_triangle(leaving_point(point, position - point.position) - position, point.front, point.area,
                           (scene.optics.at[placement.material].flags & kDoubleSided) != 0U);
    if (result.density > 0.0f) result.weight *= emission_at(scene, place, placement);
    return result;
}

/// The place on the light comes from u.x and u.y, and the choice of light from u.z and `key`.
SHARED_FUNCTION LightSample sample_light(IN(SceneView) scene, IN(Receiver) receiver, vec3 u, uint key) {
    LightSample result = {vec3(0.0f), kFarthest, vec3(0.0f), 0.0f};
    float chance = local_light_share(scene.lights, receiver);
    if (choose_first(u.z, chance)) {
        LightNode leaf = scene.lights.nodes.at[choose_light_leaf(scene.lights, receiver, u.z, key, chance)];
        if (leaf.triangle == kNone) {
            result = sample_placed_light(scene.lights, leaf.index, receiver.position, vec2(u));
        } else {
            result = sample_emitter(scene, leaf, receiver.position, vec2(u));
        }
    } else if (scene.lights.distant_irradiance == 0.0f) {
        return result;
    } else if (choose_first(u.z, scene.lights.sun_share)) {
        uint index = sample_interval(scene.lights.sun_bounds, 0U, scene.lights.sun_count, u.z);
        chance = (1.0f - chance) * scene.lights.sun_share * interval_width(scene.lights.sun_bounds, index);
        result = sample_sun(scene.lights, index, vec2(u));
    } else {
        EnvironmentSample sky = sample_environment(scene.lights.environment, vec2(u));
        chance = (1.0f - chance) * (1.0f - scene.lights.sun_share);
        result.direction = sky.direction;
        result.weight = sky.density > 0.0f ? sky.radiance / sky.density : vec3(0.0f);
        result.density = sky.density;
    }
    result.weight *= 1.0f / chance;
    result.density *= chance;
    return result;
}

/// The density with which `sample_light` gives the direction of a ray from `receiver` that hit an emissive surface.
SHARED_FUNCTION float emitter_density(IN(SceneView) scene, IN(Receiver) receiver, IN(Intersection) hit,
                                      IN(Contact) contact, vec3 direction) {
    if (contact.placement.first_emitter == kNone) return 0.0f;
    uint leaf = scene.lights.emitter_leaves
                    .at[contact.placement.first_emitter + hit.triangle - contact.placement.first_triangle];
    if (leaf == kNone) return 0.0f;
    return light_leaf_chance(scene.lights, receiver, leaf) * square(hit.distance) /
           max(contact.point.area * abs(dot(contact.point.front, direction)), 1e-37f);
}

SHARED_FUNCTION float environment_chance(IN(LightsView) lights, IN(Receiver) receiver) {
    return (1.0f - local_light_share(lights, receiver)) * (1.0f - lights.sun_share);
}

SHARED_END

#endif
