#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

/// Contacts give a little as they first take up the load, so speeds count only after `settling` seconds.
void expect_stands(const BodyList& bodies, double settling, double seconds, double drift,
                   const WorldSettings& settings = kAwake) {
    World world(settings);
    const std::vector<BodyId> ids = add_all(world, bodies);
    world.advance(settling);
    float fastest = 0;
    while (static_cast<double>(world.step_count()) < seconds * settings.rate) {
        world.step();
        for (const BodyId id : ids) fastest = std::max(fastest, speed_of(world, id));
    }
    double farthest = 0;
    for (size_t index = 0; index < ids.size(); ++index) {
        farthest = std::max(farthest, distance(position_of(world, ids[index]), bodies[index].placement.position));
    }
    EXPECT_LT(fastest, 1e-3);
    EXPECT_LT(farthest, drift);
}

}  // namespace

TEST(Resting, TowerOfTwentyStandsForAMinute) {
    expect_stands(tower(20), 1, 60, 0.01);
}

TEST(Resting, TowerStandsAtOtherRates) {
    for (const double rate : {30, 120, 240}) expect_stands(tower(20), 3, 12, 0.01, {.rate = rate, .sleep = false});
}

TEST(Resting, UntidyTowerStands) {
    Dice dice(4);
    BodyList bodies = tower(20);
    for (BodySettings& body : std::span(bodies).subspan(1)) {
        body.placement.position += dvec3(dice.vector(-0.02f, 0.02f) * vec3(1, 0, 1));
        body.placement.rotation = angleAxis(dice.between(-0.1f, 0.1f), vec3(0, 1, 0));
    }
    expect_stands(bodies, 10, 30, 0.02);
}

TEST(Resting, TowerOfHullsStandsOnAMeshFarFromTheOrigin) {
    BodyList bodies = tower(10);
    for (BodySettings& body : bodies) {
        body.shape = box_as_hull(vec3(1));
        body.placement.position += dvec3(1e5, 0, 1e5);
    }
    bodies[0] = {.shape = as_mesh(hills(20, 20, {9, 9}, 0)), .motion = Motion::fixed, .placement = {{1e5, 0, 1e5}}};
    expect_stands(bodies, 3, 15, 0.01);
}

TEST(Resting, DroppedPyramidKeepsItsHeight) {
    World world(kAwake);
    const std::vector<BodyId> ids = add_all(world, pyramid(8));
    world.advance(5);
    EXPECT_LT(distance(position_of(world, ids.back()), dvec3(0, 15, 0)), 0.02);
    for (const BodyId id : ids) ASSERT_LT(speed_of(world, id), 1e-3);
}

TEST(Resting, ABlowPassesAlongARowOfALargeWall) {
    World world(kAwake);
    world.add(ground(0));
    std::vector<BodyId> ids;
    ids.reserve(900);
    for (int index = 0; index < 900; ++index)
        ids.push_back(world.add(cube_at(dvec3(glm::ivec3(index % 3, 0, index / 3)) + dvec3(0, 0.5, -150))));
    world.advance(0.1);
    world.set_velocity(ids[300], {9, 0, 0});
    run_for(world, 0.1, [&] { ASSERT_GT(position_of(world, ids[301]).x - position_of(world, ids[300]).x, 0.98); });
    EXPECT_GT(world.state(ids[302]).velocity.x, 1);
}

TEST(Resting, HeavyCubeDroppedOnALightOne) {
    World world(kAwake);
    const BodyId light = add_all(world, tower(1)).back();
    const BodyId heavy = world.add({.placement = {{0, 2, 0}}, .mass = 100.0f});
    double lowest = 1;
    run_for(world, 3, [&] { lowest = std::min(lowest, position_of(world, light).y); });
    EXPECT_GT(lowest, 0.498);
    EXPECT_LT(distance(position_of(world, light), dvec3(0, 0.5, 0)), 0.005);
    EXPECT_LT(distance(position_of(world, heavy), dvec3(0, 1.5, 0)), 0.005);
    EXPECT_LT(speed_of(world, light), 1e-3);
    EXPECT_LT(speed_of(world, heavy), 1e-3);
}

TEST(Resting, OverlappedBodiesPartGently) {
    Dice dice(5);
    for (uint32_t trial = 0; trial < 32; ++trial) {
        World world(kWeightless);
        const BodyId first = world.add({.shape = dice.convex(trial)});
        const BodyId second = world.add(
            {.shape = dice.convex(trial / 4), .placement = {dice.vector(-0.2f, 0.2f) * (trial < 16 ? 1.0f : 0.0f)}});
        dvec3 last = position_of(world, second);
        run_for(world, 3, [&] {
            ASSERT_LT(std::max(speed_of(world, first), speed_of(world, second)), 0.05) << trial;
            ASSERT_LT(distance(std::exchange(last, position_of(world, second)), position_of(world, second)), 0.04)
                << trial;
        });
        for (const Contact& contact : world.contacts()) EXPECT_LT(contact.depth, 2e-3) << trial;
    }
}

TEST(Resting, SunkenCubeRisesWithoutJumping) {
    World world(kAwake);
    world.add(ground());
    const BodyId cube = world.add(cube_at({0, 0.1, 0}));
    run_for(world, 2, [&] { ASSERT_LT(position_of(world, cube).y, 0.501); });
    EXPECT_NEAR(position_of(world, cube).y, 0.5, 1e-3);
}

TEST(Resting, NothingSnagsOnTheInnerEdgesOfAFloor) {
    const HeightField flat = hills(20, 20, {20, 20}, 0);
    const glm::quat lying = angleAxis(glm::half_pi<float>(), vec3(1, 0, 0));
    for (const Shape& floor : {as_mesh(flat), Shape::height_field(flat)}) {
        for (const Shape& shape :
             {Shape::sphere(0.5f), Shape::box(vec3(1)), box_as_hull(vec3(1)), Shape::capsule(0.5f, 2)}) {
            for (const vec3 velocity : {vec3(5, 0, 0), vec3(4, 0, 3), vec3(3.5f, 0, 3.5f)}) {
                World world(kAwake);
                world.add({.shape = floor, .motion = Motion::fixed, .friction = 0});
                const BodyId body =
                    world.add({.shape = shape, .placement = {{-8, 0.5, -8}, lying}, .velocity = velocity});
                run_for(world, 3, [&] {
                    ASSERT_LT(distance(world.state(body).velocity, velocity), 0.01) << shape.volume();
                    ASSERT_FALSE(world.contacts().empty());
                    for (const Contact& contact : world.contacts())
                        ASSERT_LT(distance(contact.normal, vec3(0, 1, 0)), 1e-6);
                });
            }
        }
    }
}

TEST(Resting, BodiesSlideOffTheLedgeOfAMesh) {
    const std::vector<vec3> step{{-4, 0, -2}, {-4, 0, 2}, {0, 0, -2}, {0, 0, 2}, {0, -3, -2}, {0, -3, 2}};
    const std::vector<uint32_t> indices{0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5};
    for (const Shape& shape : {Shape::sphere(0.5f), Shape::box(vec3(1)), box_as_hull(vec3(1))}) {
        World world(kAwake);
        world.add({.shape = Shape::mesh(step, indices), .motion = Motion::fixed, .friction = 0});
        const BodyId body = world.add({.shape = shape, .placement = {{-2, 0.5, 0}}, .velocity = {1, 0, 0}});
        run_for(world, 3, [&] { ASSERT_GT(world.state(body).velocity.x, 0.99f); });
        EXPECT_LT(position_of(world, body).y, -1);
    }
}

TEST(Resting, NothingSinksIntoTheEdgesAndCornersOfRoughGround) {
    Dice dice(13);
    for (const float roughness : {0.002f, 0.05f, 0.4f}) {
        HeightField field{12, 12, {11, 11}, std::vector<float>(144)};
        for (float& height : field.heights) height = dice.between(-roughness, roughness);
        for (const Shape& terrain : {as_mesh(field), Shape::height_field(field)}) {
            World world(kAwake);
            world.add({.shape = terrain, .motion = Motion::fixed});
            // They fall on every half metre, and pass through each other.
            for (int index = 0; index < 169; ++index) {
                const dvec3 position = dvec3(glm::ivec3(index % 13 - 6, 3, index / 13 - 6)) / 2.0;
                world.add({.shape = dice.convex(index), .placement = {position}, .layers = 2, .collides_with = 1});
            }
            run_for(world, 1.5, [&] {
                // A corner that a blow swings down may dip in for a step.
                for (const Contact& contact : world.contacts())
                    ASSERT_LT(contact.depth, 0.05) << contact.second.index << " at " << roughness;
            });
        }
    }
}

TEST(Resting, MixedBodiesSettleOnHillsWithoutGainingEnergy) {
    const HeightField field = hills(40, 25, {50, 40}, 0.6f);
    for (const Shape& terrain : {as_mesh(field), Shape::height_field(field)}) {
        BodyList bodies = mixed_on_mesh(200);
        bodies[0].shape = terrain;
        World world(kAwake);
        const std::vector<BodyId> ids = add_all(world, bodies);
        double least_energy = 1e9;
        run_for(world, 10, [&] {
            double energy = 0;
            for (size_t index = 1; index < ids.size(); ++index) {
                const BodyState state = world.state(ids[index]);
                const double height =
                    state.placement.position.y + (state.placement.rotation * bodies[index].shape.center_of_mass()).y;
                energy += kinetic_energy(state, bodies[index].shape) + kGravity * height;
            }
            ASSERT_LT(energy, least_energy + 1);
            least_energy = std::min(least_energy, energy);
        });
        for (const Contact& contact : world.contacts()) EXPECT_LT(contact.depth, 0.005);
        for (const BodyId id : std::span(ids).subspan(1)) EXPECT_TRUE(world.cast({position_of(world, id)}));
    }
}

TEST(Resting, EveryShapeOfBoxFallsAsleep) {
    Dice dice(6);
    World world;
    world.add(ground());
    std::vector<BodyId> ids;
    for (int index = 0; index < 60; ++index) {
        const float scale = index % 3 == 0 ? 0.05f : 1;
        const vec3 size = (index % 2 == 0 ? dice.vector(0.2f, 2) : vec3(dice.between(0.05f, 2), 0.05f, 2)) * scale;
        ids.push_back(world.add({.shape = index % 5 == 0 ? box_as_hull(size) : Shape::box(size),
                                 .placement = {{index * 6 - 180, 2, 0}, dice.rotation()}}));
    }
    world.advance(8);
    for (const BodyId id : ids) EXPECT_TRUE(world.state(id).asleep) << id.index << " at " << speed_of(world, id);
    for (const Contact& contact : world.contacts()) EXPECT_LT(contact.depth, 1e-3);
}

TEST(Resting, CompoundTableBearsAHundredCubes) {
    std::vector<CompoundPart> parts{{Shape::box({12, 0.2f, 12}), {{0, 1.1, 0}}}};
    for (int leg = 0; leg < 4; ++leg)
        parts.push_back({Shape::capsule(0.2f, 1), {{leg % 2 == 0 ? -5 : 5, 0.5, leg < 2 ? -5 : 5}}});
    BodyList bodies{ground(), {.shape = Shape::compound(parts), .mass = 50.0f}};
    for (int index = 0; index < 100; ++index) {
        const int row = index / 10;
        bodies.push_back(cube_at({index % 10 * 1.1 - 5, 1.7, row * 1.1 - 5}));
    }
    expect_stands(bodies, 3, 7, 0.002);
}

TEST(Sleeping, IslandsSleepAndWakeAsOne) {
    World world;
    const std::vector<BodyId> stack = add_all(world, tower(4));
    const BodyId apart = world.add(cube_at({5, 0.5, 0}));
    world.advance(2);
    for (const BodyId id : std::span(stack).subspan(1)) ASSERT_TRUE(world.state(id).asleep);

    const BodyId dropped = world.add(cube_at({0, 5, 0}));
    world.advance(0.4);
    EXPECT_FALSE(world.state(stack[1]).asleep);
    EXPECT_TRUE(world.state(apart).asleep);
    world.advance(3);
    ASSERT_TRUE(world.state(dropped).asleep);

    world.remove(stack[1]);
    world.advance(3);
    EXPECT_NEAR(position_of(world, dropped).y, 3.5, 0.01);
    world.remove(stack[0]);
    world.advance(1);
    EXPECT_LT(position_of(world, apart).y, -3);
}

}  // namespace dewdrop::physics
