#include "drops.hpp"

#include <fmt/core.h>

#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics::scenes {

namespace {

constexpr uint32_t kCells = 160;
constexpr float kCell = 0.5f;
constexpr float kSide = kCells * kCell;
constexpr double kLongestDrop = 30;  // Seconds.

/// On an ellipsoid, within a box, or near the faces of a box as a scan of one is.
std::vector<vec3> random_points(Dice& dice, uint32_t kind, const vec3& size) {
    const auto count = static_cast<size_t>(kind == 2 ? 400 : 4 * std::pow(32.5f, dice.between(0, 1)));
    const float noise = std::pow(10.0f, dice.between(-4, -1.3f));
    std::vector<vec3> points(count);
    for (vec3& point : points) {
        point = dice.vector(-1, 1);
        if (kind == 0) point = normalize(point);
        if (kind == 2) point *= (1 - dice.between(0, noise)) / max_component(abs(point));
    }
    // Stretched to fill the size, which a few points would not.
    Aabb box;
    for (const vec3& point : points) box.include(point);
    for (vec3& point : points) point *= size / (box.max - box.min);
    return points;
}

Shape random_hull(Dice& dice, uint32_t kind, const vec3& size) {
    constexpr float kThinnest = 1e-4f;
    for (;;) {
        try {
            Shape shape = Shape::convex_hull(random_points(dice, kind, size));
            if (ShapeData::of(shape).inner_radius > kThinnest) return shape;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): four points may be flat, and others are drawn.
        }
    }
}

/// As the height from which it would fall, in metres.
double energy_of(const BodyState& state, const Shape& shape) {
    const auto [position, rotation] = state.placement;
    const dvec3 spin(conjugate(rotation) * state.angular_velocity);
    const double kinetic = length_squared(dvec3(state.velocity)) + dot(spin, glm::dmat3(shape.inertia(1)) * spin);
    return position.y + (rotation * shape.center_of_mass()).y + kinetic / (-2 * WorldSettings().gravity.y);
}

}  // namespace

std::string Drop::fault() const {
    constexpr double kMillimetre = 1e-3;
    if (passed_through) return "it passed through";
    if (resting_depth > kMillimetre) return fmt::format("it rests {:.2f} mm deep", 1e3 * resting_depth);
    if (energy_gain > kMillimetre) return fmt::format("its energy grew by {:.2f} mm of height", 1e3 * energy_gain);
    return fell_asleep || can_roll ? "" : "it never fell asleep";
}

DropRange::DropRange() : hills_{kCells + 1, kCells + 1, glm::vec2(kSide)} {
    // Rough ground in a wide bowl, which keeps what rolls.
    Dice dice(7);
    for (uint32_t sample = 0; sample < hills_.columns * hills_.rows; ++sample) {
        const glm::vec2 place = glm::vec2(sample % hills_.columns, sample / hills_.columns) * kCell - kSide / 2;
        hills_.heights.push_back(0.004f * dot(place, place) + 0.2f * std::sin(place.x) * std::cos(0.7f * place.y) +
                                 dice.between(-0.03f, 0.03f));
    }
    grounds_ = {{{.shape = Shape::plane({1000, 1000})},
                 {.shape = Shape::box({1000, 0.1f, 1000}), .placement = {{0, -0.05, 0}}},
                 {.shape = as_mesh(hills_)},
                 {.shape = Shape::height_field(hills_)}}};
    for (BodySettings& body : grounds_) body.motion = Motion::fixed;
}

double DropRange::height_at(double x, double z, bool is_mesh) const {
    const glm::dvec2 place = clamp((glm::dvec2(x, z) + kSide / 2.0) / double{kCell}, 0.0, kCells - 1e-9);
    const glm::uvec2 cell(place);
    glm::dvec2 within = place - glm::dvec2(cell);
    // Every other cell of the mesh is split the other way.
    const bool is_mirrored = is_mesh && (cell.x + cell.y) % 2 == 1;
    if (is_mirrored) within.x = 1 - within.x;
    const auto corner = [&](uint32_t right, uint32_t down) -> double {
        return hills_.heights[(cell.y + down) * hills_.columns + cell.x + (is_mirrored ? 1 - right : right)];
    };
    const double side = within.x > within.y ? corner(1, 0) : corner(0, 1);
    const auto [less, more] = std::minmax(within.x, within.y);
    return corner(0, 0) * (1 - more) + side * (more - less) + corner(1, 1) * less;
}

// Points along every edge of the hull are tried against the ground, and every sample of the ground against the hull.
double DropRange::depth_in_ground(const Shape& shape, const Placement& placement, uint32_t ground) const {
    constexpr float kSpacing = 0.005f;
    const ShapeData& data = ShapeData::of(shape);
    const Hull& hull = *data.parts[0].hull;
    const dvec3 center = placement.position + dvec3(placement.rotation * data.center);
    double depth = 0;
    for (const Hull::Face& face : hull.faces) {
        vec3 from = hull.corners[face.corners.back()];
        for (const uint8_t corner : face.corners) {
            const vec3 to = hull.corners[corner];
            const int pieces = ground < 2 ? 1 : 1 + static_cast<int>(distance(from, to) / kSpacing);
            for (int piece = 0; piece < pieces; ++piece) {
                const vec3 arm =
                    placement.rotation * mix(from, to, static_cast<float>(piece) / static_cast<float>(pieces));
                const dvec3 point = center + dvec3(arm);
                depth = std::max(depth, (ground < 2 ? 0 : height_at(point.x, point.z, ground == 2)) - point.y);
            }
            from = to;
        }
    }
    const glm::dvec2 nearest = round(glm::dvec2(center.x, center.z) / double{kCell});
    for (int sample = 0; sample < 81 && ground >= 2; ++sample) {
        const glm::dvec2 place = (nearest + glm::dvec2(glm::ivec2(sample % 9 - 4, sample / 9 - 4))) * double{kCell};
        const dvec3 point(place.x, height_at(place.x, place.y, false), place.y);
        const vec3 local = conjugate(placement.rotation) * vec3(point - center);
        float inside = kHuge;
        for (const Hull::Face& face : hull.faces) inside = std::min(inside, face.offset - dot(face.normal, local));
        depth = std::max<double>(depth, inside);
    }
    return depth;
}

Drop DropRange::run(uint32_t seed) const {
    Dice dice(seed);
    const uint32_t ground = seed % 4, kind = seed / 4 % 3, proportions = seed / 12 % 3;
    const bool is_thrown = seed / 36 % 2 == 1;
    const float longest = 0.01f * std::pow(200.0f, dice.between(0, 1));
    const float slender = std::max(std::pow(10.0f, dice.between(-2, -0.7f)), 0.001f / longest);
    vec3 size = dice.vector(0.4f, 1) * longest;
    size.x = longest;
    if (proportions > 0) size.y = slender * longest;
    if (proportions > 1) size.z = size.y * dice.between(1, 3);

    BodySettings body{.shape = random_hull(dice, kind, size)};
    const ShapeData& data = ShapeData::of(body.shape);
    const auto ground_under = [&](const dvec3& point) {
        return ground < 2 ? 0 : height_at(point.x, point.z, ground == 2);
    };
    dvec3 start(dice.vector(-3, 3));
    start.y = ground_under(start) + 1.2 * data.outer_radius + dice.between(0.01f, 2);
    body.placement.rotation = dice.rotation();
    body.placement.position = start - dvec3(body.placement.rotation * data.center);
    if (is_thrown) {
        body.velocity = dice.vector(-5, 5) - vec3(0, 5, 0);
        body.angular_velocity = dice.vector(-10, 10);
    }

    constexpr const char* kGroundNames[] = {"plane", "box", "mesh", "height field"};
    const size_t corners = data.parts[0].hull->corners.size();
    Drop drop{fmt::format("seed {}: {:.3f} x {:.3f} x {:.3f} m, {} corners, {} onto a {}", seed, size.x, size.y, size.z,
                          corners, is_thrown ? "thrown" : "dropped", kGroundNames[ground])};
    const vec3 extents = data.parts[0].hull->box_half_size;
    const float middle = extents.x + extents.y + extents.z - max_component(extents) - min_component(extents);
    drop.can_roll = kind == 0 && corners > 24 && middle < 1.5f * min_component(extents);

    World world({.threads = 1});
    world.add(grounds_[ground]);
    const BodyId id = world.add(body);
    BodyState state = world.state(id);
    double least_energy = energy_of(state, body.shape);
    const double rounding = 1e-3 * (least_energy - ground_under(start));
    while (!state.asleep && !drop.passed_through && drop.seconds < kLongestDrop) {
        world.step();
        drop.seconds += 1 / WorldSettings().rate;
        state = world.state(id);
        const dvec3 center = state.placement.position + dvec3(state.placement.rotation * data.center);
        drop.passed_through = !(center.y > ground_under(center));
        const double energy = energy_of(state, body.shape);
        drop.energy_gain = std::max(drop.energy_gain, energy - least_energy - rounding);
        least_energy = std::min(least_energy, energy);
    }
    drop.fell_asleep = state.asleep;
    if (state.asleep) drop.resting_depth = depth_in_ground(body.shape, state.placement, ground);
    return drop;
}

}  // namespace dewdrop::physics::scenes
