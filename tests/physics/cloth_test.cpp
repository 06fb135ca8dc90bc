#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

std::vector<vec3> vertices_of(const World& world, ClothId cloth) {
    ClothState state = world.state(cloth);
    for (vec3& position : state.positions) position += vec3(state.origin);
    return state.positions;
}

ClothSettings sheet_at(const dvec3& position, float size, uint32_t resolution) {
    return {ClothMesh::grid(glm::vec2(size), glm::uvec2(resolution)), {position}};
}

}  // namespace

TEST(Cloth, HangsWithoutStretching) {
    for (const bool by_corners : {false, true}) {
        World world;
        const ClothId cloth = world.add(hanging_cloth(64, by_corners));
        world.advance(5);
        const std::vector<vec3> vertices = vertices_of(world, cloth);
        EXPECT_LT(stretch_of(vertices, 64).mean, 0.005);
        EXPECT_LT(stretch_of(vertices, 64).worst, 0.02);
        EXPECT_NEAR(vertices.back().y, -1, 0.02);
    }
}

TEST(Cloth, StiffnessIsThatOfItsSpringsAtAnyRate) {
    for (const double rate : {30, 60, 90, 240}) {
        World world({.rate = rate});
        ClothSettings settings = hanging_cloth(11);
        settings.fabric = {.stretch = 20, .shear = 0, .bend = 0, .damping = 4, .tethers = false};
        const ClothId cloth = world.add(settings);
        world.advance(8);
        // A chain of ten springs. The lowest vertex has a 121st of the cloth's mass, and each other a 100th.
        const float expected = (45 * 0.2f / 100 + 10 * 0.2f / 121) * kGravity / 20;
        EXPECT_NEAR(-vertices_of(world, cloth)[115].y - 1, expected, 0.01f * expected) << rate;
    }
}

TEST(Cloth, LandsOnABoxAtEveryRate) {
    std::vector<float> heights;
    for (const double rate : {60, 90, 120, 240}) {
        World world({.rate = rate});
        world.add({.shape = Shape::box({3, 1, 3}), .motion = Motion::fixed, .placement = {{0, -0.5, 0}}});
        const ClothId cloth = world.add(sheet_at({0, 1, 0}, 1, 20));
        world.advance(3);
        for (const vec3& vertex : vertices_of(world, cloth)) heights.push_back(vertex.y);
    }
    const auto [lowest, highest] = std::ranges::minmax(heights);
    EXPECT_GT(lowest, 0);
    EXPECT_LT(highest - lowest, 0.005);
}

TEST(Cloth, DrapesOverEveryShape) {
    const HeightField bump = hills(8, 8, {3, 3}, -0.03f);
    const Shape pair = Shape::compound(
        std::vector<CompoundPart>{{Shape::sphere(0.3f), {{-0.2, 0, 0}}}, {Shape::sphere(0.3f), {{0.2, 0, 0}}}});
    for (const Shape& shape : {Shape::sphere(0.4f), Shape::box(vec3(0.6f)), Shape::capsule(0.35f, 0.9f),
                               box_as_hull(vec3(0.6f)), pair, as_mesh(bump), Shape::height_field(bump)}) {
        World world;
        world.add({.shape = shape, .motion = Motion::fixed});
        ClothSettings settings = sheet_at({0, 1.5, 0}, 1.5f, 25);
        settings.fabric.drag = 0;
        const ClothId cloth = world.add(settings);
        world.advance(2);
        const std::vector<vec3> vertices = vertices_of(world, cloth);
        EXPECT_GT(vertices[312].y, -0.05f) << shape.volume();
        for (const vec3& vertex : vertices) {
            // No vertex is both under the shape's top and over its bottom; a surface has no bottom.
            const std::optional<RayHit> top = world.cast({{vertex.x, 5, vertex.z}});
            const std::optional<RayHit> bottom = world.cast({{vertex.x, -5, vertex.z}, {0, 1, 0}});
            if (!top || !bottom) continue;
            ASSERT_TRUE(vertex.y > top->point.y || (shape.volume() > 0 && vertex.y < bottom->point.y))
                << shape.volume();
        }
    }
}

TEST(Cloth, EdgesOfABoxDoNotShowThrough) {
    World world;
    world.add({.shape = Shape::box({1, 1, 3}), .motion = Motion::fixed});
    const ClothSettings settings = sheet_at({0, 0.6, 0}, 1.6f, 40);
    const ClothId cloth = world.add(settings);
    world.advance(3);
    const std::vector<vec3> vertices = vertices_of(world, cloth);
    EXPECT_LT(vertices[0].y, 0.3f);
    for (size_t index = 1; index < vertices.size(); ++index) {
        const vec3 thread = vertices[index] - vertices[index - 1];
        ASSERT_TRUE(index % 40 == 0 || !world.cast({vertices[index - 1], thread, length(thread)})) << index;
    }
}

TEST(Cloth, FrictionHoldsOrLetsSlide) {
    for (const float angle : {0.4f, 0.6f}) {
        World world;
        const glm::quat tilt = angleAxis(angle, vec3(0, 0, 1));
        world.add({.shape = Shape::box({40, 1, 40}), .motion = Motion::fixed, .placement = {dvec3(0), tilt}});
        ClothSettings settings = sheet_at(tilt * vec3(0, 0.52f, 0), 1, 8);
        settings.placement.rotation = tilt;
        settings.fabric.drag = settings.fabric.damping = 0;
        const ClothId cloth = world.add(settings);
        const vec3 start = vertices_of(world, cloth)[0];
        world.advance(2);
        const float expected = 2 * kGravity * std::max(std::sin(angle) - 0.5f * std::cos(angle), 0.0f);
        EXPECT_NEAR(distance(vertices_of(world, cloth)[0], start), expected, 0.002f + 0.03f * expected);
    }
}

TEST(Cloth, FlagFliesDownwind) {
    World world({.wind = {10, 0, 0}});
    ClothSettings settings = hanging_cloth(20);
    settings.placement.rotation = angleAxis(glm::half_pi<float>(), vec3(0, 0, 1));
    const ClothId cloth = world.add(settings);
    world.advance(4);
    EXPECT_GT(vertices_of(world, cloth)[390].x, 0.7f);
}

TEST(Cloth, PinsFollowABodyUntilItIsRemoved) {
    World world;
    const BodyId carrier = world.add({.shape = Shape::sphere(0.1f),
                                      .motion = Motion::kinematic,
                                      .velocity = {2, 0, 0},
                                      .angular_velocity = {0, 2, 0}});
    ClothSettings settings = sheet_at({0, -0.5, 0}, 1, 8);
    settings.pins = {{0, carrier}};
    const ClothId cloth = world.add(settings);
    world.advance(1);
    const Placement placement = world.state(carrier).placement;
    EXPECT_LT(distance(vertices_of(world, cloth)[0], vec3(placement.position) + placement.rotation * vec3(-0.5f)),
              1e-4);
    world.remove(carrier);
    world.advance(2);
    EXPECT_LT(vertices_of(world, cloth)[0].y, -2);
}

TEST(Cloth, MovingCapsulePushesACurtainAside) {
    World world;
    const ClothId cloth = world.add(hanging_cloth(24));
    world.advance(3);
    const BodyId limb = world.add({.shape = Shape::capsule(0.1f, 0.5f),
                                   .motion = Motion::kinematic,
                                   .placement = {{0, -0.6, -1}},
                                   .velocity = {0, 0, 4}});
    run_for(world, 0.5, [&] {
        for (const vec3& vertex : vertices_of(world, cloth)) {
            const vec3 local = vertex - vec3(position_of(world, limb));
            ASSERT_GT(length(local - vec3(0, std::clamp(local.y, -0.15f, 0.15f), 0)), 0.099f);
        }
    });
}

TEST(Cloth, HammockHoldsABall) {
    World world;
    ClothSettings settings = sheet_at({0, 0, 0}, 2, 24);
    settings.pins = {{0}, {23}, {552}, {575}};
    world.add(settings);
    const BodyId ball = world.add(ball_at({0, 1, 0}, 0.3f));
    world.advance(5);
    // It may still roll to and fro, but has stopped bouncing.
    run_for(world, 1, [&] {
        ASSERT_NEAR(position_of(world, ball).y, 0.2, 0.15);
        ASSERT_NEAR(world.state(ball).velocity.y, 0, 0.05);
    });
}

TEST(Cloth, SelfCollisionKeepsLayersApart) {
    const auto upper_layer_height = [](bool self_collision) {
        World world;
        world.add(ground());
        ClothSettings settings = sheet_at({0, 0.05, 0}, 1, 16);
        const ClothMesh upper = ClothMesh::grid({0.6f, 0.6f}, {10, 10});
        for (const uint32_t index : upper.indices) settings.mesh.indices.push_back(index + 256);
        for (const vec3& position : upper.positions) settings.mesh.positions.push_back(position + vec3(0, 0.5f, 0));
        settings.fabric = {.thickness = 0.01f, .self_collision = self_collision};
        const ClothId cloth = world.add(settings);
        world.advance(2);
        const std::vector<vec3> vertices = vertices_of(world, cloth);
        return std::ranges::min(std::span(vertices).subspan(256), {}, [](const vec3& vertex) { return vertex.y; }).y;
    };
    EXPECT_LT(upper_layer_height(false), 0.011f);
    EXPECT_GT(upper_layer_height(true), 0.025f);
}

TEST(Cloth, HangsOverWiresAndPolesFarThinnerThanItsSpacing) {
    const glm::quat lying = angleAxis(glm::half_pi<float>(), normalize(vec3(1, 0, 0.1f)));
    // A wire of three long faces, as a model would have it.
    const std::vector<vec3> corners{{0.002f, -2, 0}, {-0.001f, -2, 0.002f}, {-0.001f, -2, -0.002f},
                                    {0.002f, 2, 0},  {-0.001f, 2, 0.002f},  {-0.001f, 2, -0.002f}};
    const Shape wire =
        Shape::mesh(corners, std::vector<uint32_t>{0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5});
    int index = 0;
    for (const Shape& shape :
         {Shape::capsule(0.002f, 4), Shape::box({0.004f, 4, 0.004f}), Shape::cylinder(0.002f, 4), wire}) {
        for (const bool is_upright : {false, true}) {
            World world;
            world.add({.shape = shape,
                       .motion = Motion::fixed,
                       .placement = is_upright ? Placement{{0.02, -2, 0.01}} : Placement{{0.01, 0, 0}, lying},
                       .friction = 2});
            ClothSettings settings = sheet_at({0, 0.5, 0}, 2, 12);
            settings.fabric = {.thickness = 0.01f, .drag = 0};
            const ClothId cloth = world.add(settings);
            world.advance(3);
            const std::vector<vec3> vertices = vertices_of(world, cloth);
            EXPECT_GT(vertices[66].y, -0.2f) << index << is_upright;
            EXPECT_LT(std::ranges::min(vertices, {}, [](const vec3& vertex) { return vertex.y; }).y, -0.4f)
                << index << is_upright;
        }
        ++index;
    }
}

TEST(Cloth, CoarseHammockHoldsAMarble) {
    World world;
    ClothSettings settings = sheet_at({0, 0, 0}, 2, 8);
    settings.pins = {{0}, {7}, {56}, {63}};
    world.add(settings);
    const BodyId marble = world.add({.shape = Shape::sphere(0.02f), .placement = {{0.05, 0.5, 0.02}}});
    run_for(world, 4, [&] { ASSERT_GT(position_of(world, marble).y, -0.3); });
}

TEST(Cloth, OneLiesOnAnotherOfAnySpacingUnlessTheirLayersDiffer) {
    for (const auto& [lower_side, upper_side] : {std::pair(20u, 20u), std::pair(6u, 24u), std::pair(30u, 5u)}) {
        for (const uint32_t layers : {1, 2}) {
            World world;
            ClothSettings lower = sheet_at({100, 0, 0}, 2, lower_side);
            lower.pins = {{0}, {lower_side - 1}, {lower_side * (lower_side - 1)}, {lower_side * lower_side - 1}};
            lower.collides_with = 1;
            ClothSettings upper = sheet_at({100.1, 1, 0}, 1, upper_side);
            upper.placement.rotation = angleAxis(0.4f, normalize(vec3(1, 2, 0)));
            upper.fabric.drag = 0;
            upper.layers = layers;
            const ClothId below = world.add(lower), above = world.add(upper);
            world.advance(2);
            World shapes;
            shapes.add({.shape = Shape::mesh(vertices_of(world, below), lower.mesh.indices), .motion = Motion::fixed});
            for (const vec3& vertex : vertices_of(world, above)) {
                const std::optional<RayHit> hit = shapes.cast({vertex});
                ASSERT_EQ(hit && hit->distance > 0.01f && hit->distance < 0.15f, layers == 1) << lower_side;
            }
        }
    }
}

TEST(Cloth, SeamsOfAMeshStayClosed) {
    const ClothMesh grid = ClothMesh::grid({1, 1}, {6, 6});
    ClothSettings settings;
    for (const uint32_t index : grid.indices) {
        settings.mesh.indices.push_back(settings.mesh.positions.size());
        settings.mesh.positions.push_back(grid.positions[index]);
    }
    settings.pins = {{0}};
    World world;
    const ClothId cloth = world.add(settings);
    world.advance(3);
    for (const vec3& vertex : vertices_of(world, cloth)) EXPECT_LT(distance(vertex, settings.mesh.positions[0]), 1.43f);
}

}  // namespace dewdrop::physics
