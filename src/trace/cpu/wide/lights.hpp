#pragma once

#include "accel/in_place.hpp"
#include "trace/cpu/wide/contact.hpp"
#include "trace/cpu/wide/sampling.hpp"
#include "trace/transport/lights.h"

namespace dewdrop::trace::wide {

using LightNodes = Records<trace::LightNode>;

inline LightSample pick(Mask lanes, const LightSample& a, const LightSample& b) {
    return {pick(lanes, a.direction, b.direction), pick(lanes, a.distance, b.distance), pick(lanes, a.weight, b.weight),
            pick(lanes, a.density, b.density)};
}

inline LightNode node_at(const LightsView& lights, Words index) {
    return LightNodes(lights.nodes, index).gather<LightNode>();
}

inline LightNodes choose_light_leaf(const LightsView& lights, const Receiver& receiver, Floats u, Words key,
                                    Floats& chance) {
    Floats digits_left = splat(1);
    for (Words node{};;) {
        const LightNodes reached(lights.nodes, node);
        const Words first = reached[&trace::LightNode::first_child];
        if (!any_lane(first != 0)) return reached;
        const Mask is_used_up = digits_left < kDigitsUsedUp;
        u = is_used_up ? unit_float(hash_pair(key, node)) : u;

        Floats share = share_of_first(node_at(lights, first), node_at(lights, first + 1), receiver);
        const Mask takes_first = choose_first(u, share);
        share = takes_first ? share : 1 - share;
        node = first != 0 ? (takes_first ? first : first + 1) : node;
        chance = first != 0 ? chance * share : chance;
        digits_left = is_used_up ? share : digits_left * share;
    }
}

/// For triangles of the merged shape. Takes those whose emission varies out of `lanes`.
inline LightSample sample_emitter(const SceneView& scene, const Records<Triangle>& triangles, const Vec3s& position,
                                  Floats u, Floats v, Mask& lanes) {
    const Records<Placement> placements = placement_of(scene, triangles);
    const Records<Optics> optics(scene.optics, placements[&Placement::material]);
    const Words flags = optics[&Optics::flags];
    lanes &= (flags & kVaryingEmission) == 0;

    const Floats shared_part = 0.5f * min(u, v);
    const TrianglePoints point =
        triangle_point(scene, triangles, u - shared_part, v - shared_part, placements[&Placement::flags]);
    const Vec3s offset =
        point.position + turned_toward(point.front, position - point.position) * point.clearance - position;
    LightSample result = sample_on_triangle(offset, point.front, point.area, (flags & kDoubleSided) != 0);
    result.weight = result.weight * optics[&Optics::emission];
    return result;
}

/// Sets the samples that fall on point lights with no size and on untextured emitters, and returns their lanes.
inline Mask sample_local_light(const SceneView& scene, const Receiver& receiver, std::array<Floats, 3> u, Words key,
                               LightSample& samples) {
    if (scene.lights.node_count == 0) return Mask{};
    Floats chance =
        share_of_tree(broadcast<LightNode>(scene.lights.nodes.at[0]), receiver, scene.lights.distant_irradiance);
    const Mask is_local = choose_first(u[2], chance);
    if (!any_lane(is_local)) return is_local;

    const LightNodes leaves = choose_light_leaf(scene.lights, receiver, u[2], key, chance);
    const Words triangle = leaves[&trace::LightNode::triangle];
    const Words index = leaves[&trace::LightNode::index];
    Mask is_point = is_local & (triangle == kNone);
    Mask is_emitter = is_local & (index == kNone);
    if (any_lane(is_point)) {
        const Records<trace::PointLight> lights(scene.lights.points, is_point ? index : 0);
        const auto light = lights.gather<PointLight>();
        samples = sample_point_light(light, receiver.position);
        is_point &= light.shape == kNone;
    }
    if (any_lane(is_emitter)) {
        const LightSample emitted = sample_emitter(scene, {scene.triangles, is_emitter ? triangle : 0},
                                                   receiver.position, u[0], u[1], is_emitter);
        samples = pick(is_emitter, emitted, samples);
    }
    samples.weight = samples.weight * (1 / chance);
    samples.density *= chance;
    return is_point | is_emitter;
}

inline LightSample sample_light(const SceneView& scene, const Receiver& receiver, const std::array<Floats, 3>& u,
                                Words key) {
    LightSample samples{};
    const Mask is_done = sample_local_light(scene, receiver, u, key, samples);
    if (!any_lane(~is_done)) return samples;

    std::array<trace::LightSample, kLanes> others{};
    for (uint32_t lanes = _mm256_movemask_ps(Floats(~is_done)); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        SET_IN_PLACE(others[lane], trace::sample_light(scene, {receiver.position[lane], receiver.normal[lane]},
                                                       {u[0][lane], u[1][lane], u[2][lane]}, key[lane]));
    }
    const Records<trace::LightSample> found([&](uint32_t lane) -> const auto& { return others[lane]; });
    return pick(is_done, samples, found.gather<LightSample>());
}

}  // namespace dewdrop::trace::wide
