#pragma once

#include "trace/cpu/wide/contact.hpp"
#include "trace/cpu/wide/sampling.hpp"
#include "trace/in_place.hpp"
#include "trace/transport/lights.h"

namespace dewdrop::trace::wide {

struct LightSamples {
    Vec3s direction;
    Floats distance{};
    Vec3s weight;
    Floats density{};

    void take(Mask lanes, const LightSamples& other) {
        *this = {select(lanes, other.direction, direction), lanes ? other.distance : distance,
                 select(lanes, other.weight, weight), lanes ? other.density : density};
    }
};

inline Floats light_importance(const Records<LightNode>& nodes, const Contacts& receiver) {
    const Floats radius = nodes[&LightNode::radius];
    const Floats cosine_limit = nodes[&LightNode::cosine_limit];
    const Vec3s toward = nodes[&LightNode::center] - receiver.origin;
    const Floats distance_squared = max(dot(toward, toward), 1e-30f);
    const Floats gap = sqrt(distance_squared);
    const Floats facing = min(max(dot(receiver.face_normal, toward) + radius, 0), gap);
    const Floats within_cone =
        radius * (1 + abs(cosine_limit)) - dot(nodes[&LightNode::axis], toward) - cosine_limit * gap;
    const Floats shining = gap - radius < nodes[&LightNode::range] ? min(max(within_cone, 0), gap) : 0;
    return nodes[&LightNode::intensity] * (facing * shining / distance_squared) / max(distance_squared, square(radius));
}

/// The tree must not be empty.
inline Floats local_light_share(const LightsView& lights, const Contacts& receiver) {
    if (lights.distant_irradiance == 0) return splat(1);
    const Floats local = light_importance({lights.nodes, Words{}}, receiver);
    return local == 0 ? 0 : min(max(local / (local + lights.distant_irradiance), kLeastLocalShare), kMostLocalShare);
}

inline Records<LightNode> choose_light_leaf(const LightsView& lights, const Contacts& receiver, Floats u, Words key,
                                            Floats& chance) {
    Floats digits_left = splat(1);
    for (Words node{};;) {
        const Records<LightNode> reached(lights.nodes, node);
        const Words first = reached[&LightNode::first_child];
        if (!any(first != 0)) return reached;
        const Mask is_used_up = digits_left < kDigitsUsedUp;
        u = is_used_up ? unit_float(hash_pair(key, node)) : u;

        const Floats own = light_importance({lights.nodes, first}, receiver);
        const Floats total = own + light_importance({lights.nodes, first + 1}, receiver);
        Floats share = total > 0 ? own / total : 0.5f;
        const Mask takes_first = choose_first(u, share);
        share = takes_first ? share : 1 - share;
        node = first != 0 ? (takes_first ? first : first + 1) : node;
        chance = first != 0 ? chance * share : chance;
        digits_left = is_used_up ? share : digits_left * share;
    }
}

inline LightSamples sample_point_light(const Records<PointLight>& lights, const Vec3s& position) {
    Vec3s toward = lights[&PointLight::position] - position;
    const Floats gap = max(length(toward), 1e-12f);
    toward = toward * (1 / gap);
    const Floats cone = lights[&PointLight::cone_offset] -
                        dot(lights[&PointLight::direction], toward) * lights[&PointLight::cone_scale];
    const Floats range = lights[&PointLight::range];
    const Floats fading = square(saturate(cone)) * (range > 0 ? max(1 - square(square(gap / range)), 0) : 1);
    return {toward, lights[&PointLight::casts_shadows] != 0 ? gap * kShortOfLight : 0,
            lights[&PointLight::intensity] * (fading / square(gap))};
}

/// For triangles of the merged shape. Takes those whose emission varies out of `lanes`.
inline LightSamples sample_emitter(const SceneView& scene, const Records<Triangle>& triangles, const Vec3s& position,
                                   Floats u, Floats v, Mask& lanes) {
    const Records<Placement> placements = placement_of(scene, triangles);
    const Records<Optics> optics(scene.optics, placements[&Placement::material]);
    const Words flags = optics[&Optics::flags];
    lanes &= (flags & kVaryingEmission) == 0;

    const Floats shared_part = 0.5f * min(u, v);
    const TrianglePoints point =
        triangle_point(scene, triangles, u - shared_part, v - shared_part, placements[&Placement::flags]);
    Vec3s toward = point.position + turned_toward(point.front, position - point.position) * point.clearance - position;
    const Floats gap = max(length(toward), 1e-18f);
    toward = toward * (1 / gap);
    const Floats cosine = -dot(point.front, toward);
    const Floats solid_angle = point.area * ((flags & kDoubleSided) != 0 ? abs(cosine) : max(cosine, 0)) / square(gap);
    return {toward, gap * kShortOfLight, optics[&Optics::emission] * solid_angle,
            solid_angle > 0 ? 1 / solid_angle : 0};
}

/// Sets the samples that fall on point lights and on plain emitters, and returns their lanes.
inline Mask sample_local_light(const SceneView& scene, const Contacts& receiver, std::array<Floats, 3> u, Words key,
                               LightSamples& samples) {
    if (scene.lights.node_count == 0) return Mask{};
    Floats chance = local_light_share(scene.lights, receiver);
    const Mask is_local = choose_first(u[2], chance);
    if (!any(is_local)) return is_local;

    const Records<LightNode> leaves = choose_light_leaf(scene.lights, receiver, u[2], key, chance);
    const Words triangle = leaves[&LightNode::triangle];
    const Words index = leaves[&LightNode::index];
    const Mask is_point = is_local & (triangle == kNone);
    Mask is_emitter = is_local & (index == kNone);
    if (any(is_point)) samples = sample_point_light({scene.lights.points, is_point ? index : 0}, receiver.origin);
    if (any(is_emitter)) {
        const LightSamples emitted = sample_emitter(scene, {scene.triangles, is_emitter ? triangle : 0},
                                                    receiver.origin, u[0], u[1], is_emitter);
        samples.take(is_emitter, emitted);
    }
    samples.weight = samples.weight * (1 / chance);
    samples.density *= chance;
    return is_point | is_emitter;
}

inline LightSamples sample_light(const SceneView& scene, const Contacts& receiver, const std::array<Floats, 3>& u,
                                 Words key) {
    LightSamples samples;
    const Mask is_done = sample_local_light(scene, receiver, u, key, samples);
    if (!any(~is_done)) return samples;

    std::array<LightSample, kLanes> others{};
    for (uint32_t lanes = _mm256_movemask_ps(Floats(~is_done)); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        SET_IN_PLACE(others[lane], trace::sample_light(scene, {receiver.origin[lane], receiver.face_normal[lane]},
                                                       {u[0][lane], u[1][lane], u[2][lane]}, key[lane]));
    }
    const Records<LightSample> found([&](uint32_t lane) -> const LightSample& { return others[lane]; });
    samples.take(~is_done, {found[&LightSample::direction], found[&LightSample::distance], found[&LightSample::weight],
                            found[&LightSample::density]});
    return samples;
}

}  // namespace dewdrop::trace::wide
