#include "bins.hpp"

#include "bullet.hpp"
#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics::scenes {

namespace {

constexpr float kBinSide = 0.4f;

}  // namespace

BodyList random_bin(std::span<const Shape> shapes, uint32_t seed) {
    constexpr size_t kCount = 10;
    constexpr float kWall = 0.02f, kHeight = 2;
    BodyList bodies{{.shape = Shape::plane({2, 2})}};
    if (seed % 3 == 1) bodies[0] = {.shape = Shape::box({2, kWall, 2}), .placement = {{0, -kWall / 2, 0}}};
    if (seed % 3 == 2) bodies[0] = {.shape = as_mesh(hills(10, 10, {2, 2}, 0))};
    for (const vec3 side : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        bodies.push_back({.shape = Shape::box(mix(vec3(2 * kBinSide, kHeight, 2 * kBinSide), vec3(kWall), abs(side))),
                          .placement = {side * (kBinSide + kWall) / 2.0f + vec3(0, kHeight / 2 - kWall, 0)}});
    }
    for (BodySettings& body : bodies) body.motion = Motion::fixed;

    Dice dice(seed);
    World taken;
    add_all(taken, bodies);
    for (const size_t end = bodies.size() + kCount; bodies.size() < end;) {
        BodySettings body{.shape = shapes[static_cast<size_t>(dice.between(0, 1) * static_cast<float>(shapes.size()))]};
        body.mass = body.shape.volume() * body.density;
        body.placement.rotation = dice.rotation();
        const vec3 center = dice.vector(-0.5f, 0.5f) * vec3(kBinSide, 1, kBinSide) + vec3(0, 0.55f, 0);
        body.placement.position = center - body.placement.rotation * body.shape.center_of_mass();
        if (!taken.overlaps(body.shape, body.placement).empty()) continue;
        taken.add(body);
        bodies.push_back(body);
    }
    return bodies;
}

BinResult inspect_bin(const BodyList& bodies, std::span<const Placement> placements) {
    struct Part {
        Convex convex;
        Aabb box;
    };
    BinResult result;
    std::vector<Part> earlier;
    for (size_t index = 1; index < bodies.size(); ++index) {
        const ShapeData& shape = ShapeData::of(bodies[index].shape);
        const auto [position, rotation] = placements[index];
        const Isometry place{mat3_cast(rotation), vec3(position) + rotation * shape.center};
        const bool is_dynamic = bodies[index].motion == Motion::dynamic;
        const bool is_inside =
            place.origin.y > 0 && std::max(std::abs(place.origin.x), std::abs(place.origin.z)) < kBinSide / 2;
        result.lost += is_dynamic && !is_inside;
        const size_t others = is_dynamic ? earlier.size() : 0;
        if (is_dynamic && !is_inside) continue;
        for (const Convex& local : shape.parts) {
            const Part part{local.moved(place), local.moved(place).bounds()};
            if (is_dynamic) result.deepest_overlap = std::max<double>(result.deepest_overlap, -part.box.min.y);
            for (const Part& other : std::span(earlier).first(others)) {
                if (!part.box.overlaps(other.box)) continue;
                if (const std::optional<Separation> gap = bullet_separation(other.convex, part.convex))
                    result.deepest_overlap = std::max<double>(result.deepest_overlap, -gap->distance);
            }
            earlier.push_back(part);
        }
    }
    return result;
}

}  // namespace dewdrop::physics::scenes
