#include "physics/query/body_finder.hpp"

namespace dewdrop::physics {

Aabb world_box(const ShapeData& shape, const dvec3& position, const mat3& axes) {
    const vec3 center(position);
    const Aabb box = shape.bounds.moved({axes, center});
    return Aabb{glm::max(box.min, center - shape.outer_radius), glm::min(box.max, center + shape.outer_radius)}.grown(
        rounding_at(center));
}

void BodyFinder::prepare(const Bodies& bodies, const BroadPhase& broad_phase) {
    bodies_ = &bodies;
    broad_phase_ = &broad_phase;
    const auto box_of = [&](uint32_t index) {
        return world_box(*bodies[index].shape, bodies[index].position, bodies[index].axes);
    };
    strays_.clear();
    for (const std::span<const uint32_t> indices : {bodies.listed(), bodies.roused()}) {
        for (const uint32_t index : indices) {
            if (bodies.alive(index) && (bodies[index].just_placed || !broad_phase.box(index).contains(box_of(index))))
                strays_.push_back(index);
        }
    }
    std::ranges::sort(strays_);
    std::vector<Aabb> boxes(strays_.size());
    std::ranges::transform(strays_, boxes.begin(), box_of);
    stray_tree_.build(boxes);
}

std::optional<Hit> BodyFinder::cast(const dvec3& origin, const vec3& direction, float reach,
                                    const BodyFilter& filter) const {
    RayProbe probe{vec3(origin), direction, reach};
    const float rounding = 2 * rounding_at(probe.origin);
    std::optional<Hit> nearest;
    walk([&](const Bvh& tree, const auto& each) { tree.query(probe, vec3(rounding), each); }, filter,
         [&](uint32_t index) {
             const Body& body = (*bodies_)[index];
             RayProbe local{vec3(origin - body.position) * body.axes, direction * body.axes, probe.reach};
             if (!body.shape->cast(local)) return;
             probe.reach = local.reach;
             nearest = {index, local.reach, origin + dvec3(direction) * double{local.reach}, body.axes * local.normal};
         });
    return nearest;
}

std::optional<Hit> BodyFinder::sweep(const ShapeData& shape, const dvec3& position, const mat3& axes,
                                     const SweepPath& path, const BodyFilter& filter) const {
    const Aabb box = world_box(shape, position, axes).grown(path.clearance + 1e-4f * shape.outer_radius);
    RayProbe probe{box.center(), path.direction, path.length};
    std::optional<Hit> first;
    walk([&](const Bvh& tree, const auto& each) { tree.query(probe, box.half_size(), each); }, filter,
         [&](uint32_t index) {
             const Body& body = (*bodies_)[index];
             const std::optional<Touch> touch =
                 first_touch_along(*body.shape, {body.axes, vec3(body.position - position)}, shape, {axes, vec3(0)},
                                   {path.direction, probe.reach, path.clearance});
             if (!touch || (first && touch->distance == first->distance && index > first->body)) return;
             probe.reach = touch->distance;
             first = {index, touch->distance, position + dvec3(touch->point), touch->normal};
         });
    return first;
}

std::vector<Hit> BodyFinder::touches(const ShapeData& shape, const dvec3& position, const mat3& axes, float limit,
                                     const BodyFilter& filter) const {
    std::vector<Hit> hits;
    near(world_box(shape, position, axes).grown(std::max(limit, 0.0f)), filter, [&](uint32_t index) {
        const Body& body = (*bodies_)[index];
        if (const std::optional<Touch> touch =
                deepest_touch(*body.shape, {body.axes, vec3(body.position - position)}, shape, {axes, vec3(0)}, limit))
            hits.push_back({index, touch->distance, position + dvec3(touch->point), touch->normal});
    });
    std::ranges::sort(hits, {}, &Hit::body);
    return hits;
}

}  // namespace dewdrop::physics
