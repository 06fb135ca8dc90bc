// Cylinders, given masses and locked axes.

#include "helpers.hpp"

namespace dewdrop::physics {

TEST(Cylinders, HaveTheMassOfOne) {
    const Shape cylinder = Shape::cylinder(0.5f, 2);
    EXPECT_NEAR(cylinder.volume(), glm::half_pi<float>(), 1e-6);
    EXPECT_NEAR(cylinder.inertia(12)[1][1], 1.5, 1e-5);
    EXPECT_NEAR(cylinder.inertia(12)[0][0], 4.75, 1e-5);
}

TEST(Cylinders, RollAtTwoThirdsOnEveryGround) {
    const HeightField flat = hills(30, 30, {40, 40}, 0);
    const glm::quat tilt = angleAxis(0.02f, vec3(0, 0, 1));
    const glm::quat lying = angleAxis(glm::half_pi<float>(), vec3(1, 0, 0));
    for (const Shape& slope :
         {Shape::plane({40, 40}), as_mesh(flat), Shape::height_field(flat), box_as_hull({40, 0.1f, 40})}) {
        World world(kAwake);
        const float top = slope.volume() > 0 ? 0.05f : 0;
        world.add({.shape = slope, .motion = Motion::fixed, .placement = {dvec3(0), tilt}});
        const BodyId wheel =
            world.add({.shape = Shape::cylinder(0.3f, 0.5f), .placement = {tilt * vec3(0, 0.3f + top, 0.2f), lying}});
        world.advance(8);
        EXPECT_NEAR(speed_of(world, wheel) / (8 * kGravity * std::sin(0.02f)), 2.0 / 3, 0.01);
        EXPECT_NEAR((conjugate(tilt) * vec3(position_of(world, wheel))).y, 0.3f + top, 3e-4);
    }
}

TEST(Cylinders, EndUpOnAnEndOrOnTheirSide) {
    Dice dice(23);
    for (int trial = 0; trial < 40; ++trial) {
        const float radius = dice.between(0.01f, 0.4f), height = radius * std::pow(10.0f, dice.between(-1, 1));
        World world;
        world.add(trial % 2 == 0 ? ground()
                                 : BodySettings{.shape = as_mesh(hills(40, 40, {80, 80}, 0)), .motion = Motion::fixed});
        const BodyId body = world.add({.shape = Shape::cylinder(radius, height),
                                       .placement = {{0, 0.5 + height, 0}, dice.rotation()},
                                       .angular_damping = 2});
        world.advance(12);
        const bool is_upright = std::abs((world.state(body).placement.rotation * vec3(0, 1, 0)).y) > 0.7f;
        EXPECT_NEAR(position_of(world, body).y, is_upright ? height / 2 : radius, 5e-4) << trial;
        EXPECT_TRUE(world.state(body).asleep) << trial;
    }
}

TEST(Cylinders, LogsLieInAPile) {
    World world;
    world.add(ground(1));
    const glm::quat lying = angleAxis(glm::half_pi<float>(), vec3(1, 0, 0));
    BodyId top;
    for (const dvec3& position : {dvec3(-0.2, 0.2, 0), dvec3(0.2, 0.2, 0), dvec3(0, 0.55, 0.3)})
        top = world.add({.shape = Shape::cylinder(0.2f, 2), .placement = {position, lying}, .friction = 1});
    world.advance(3);
    EXPECT_LT(distance(position_of(world, top), dvec3(0, 0.2 + 0.2 * std::sqrt(3), 0.3)), 3e-3);
    EXPECT_TRUE(world.state(top).asleep);
}

TEST(Cylinders, StopRaysOnTheirEndsAndSide) {
    World world;
    world.add({.shape = Shape::cylinder(1, 4), .motion = Motion::fixed});
    EXPECT_FLOAT_EQ(world.cast({{0.7, 5, 0.7}}).value().distance, 3);
    EXPECT_FALSE(world.cast({{0.72, 5, 0.72}}));
    const RayHit between = world.cast({.origin = {0, 5, 0}, .near = 2, .far = 3.1f}).value();
    EXPECT_FLOAT_EQ(between.distance, 3);
    EXPECT_NEAR(between.position.y, 2, 1e-6);
    EXPECT_FALSE(world.cast({.origin = {0, 5, 0}, .near = 3.1f}));
    EXPECT_FALSE(world.cast({.origin = {0, 5, 0}, .far = 2.9f}));
    EXPECT_FALSE(world.cast({{0, 0, 0}}));
    const RayHit side = world.cast({{5, 6, 0.6}, {-1, -1, 0}}).value();
    EXPECT_LT(distance(side.point, dvec3(0.8, 1.8, 0.6)), 1e-5);
    EXPECT_LT(distance(side.normal, vec3(0.8f, 0, 0.6f)), 1e-5);
}

TEST(Mass, AGivenCentreAndInertiaSetThePeriodOfAPendulum) {
    World world(kAwake);
    const glm::quat aside = angleAxis(0.05f, vec3(0, 0, 1));
    const BodyId body = world.add({.placement = {dvec3(0), aside},
                                   .mass = 2.0f,
                                   .center_of_mass = vec3(0, -0.4f, 0),
                                   .inertia = glm::mat3(1, 0.2f, 0, 0.2f, 2, 0, 0, 0, 2.5f)});
    const JointId hinge = world.add({.type = JointType::hinge, .body = body, .axis = {0, 0, 1}});
    const double frequency = std::sqrt(2 * kGravity * 0.4 / (2.5 + 2 * 0.16));
    run_for(world, 8, [&] {
        const double time = static_cast<double>(world.step_count()) / 60;
        ASSERT_NEAR(world.state(hinge).position + 0.05, 0.05 * std::cos(frequency * time), 5e-4);
        ASSERT_LT(length(position_of(world, body)), 1e-4);
    });
}

TEST(Mass, ALowCentreRightsABall) {
    World world;
    world.add(ground());
    const BodyId ball = world.add({.shape = Shape::sphere(0.5f),
                                   .placement = {{0, 0.5, 0}},
                                   .angular_damping = 3,
                                   .center_of_mass = vec3(0.3f, 0, 0)});
    world.advance(10);
    EXPECT_LT(distance(world.state(ball).placement.rotation * vec3(1, 0, 0), vec3(0, -1, 0)), 0.02);
    EXPECT_LT(distance(position_of(world, ball), dvec3(glm::half_pi<double>() / 2, 0.5, 0)), 0.02);
}

TEST(Locks, KeepTumblingBodiesInOnePlaneExactly) {
    Dice dice(24);
    World world(kAwake);
    world.add({.shape = as_mesh(hills(20, 20, {30, 30}, 1.2f)), .motion = Motion::fixed, .layers = 2});
    std::vector<BodyId> ids;
    std::vector<BodyState> starts;
    for (uint32_t index = 0; index < 16; ++index) {
        ids.push_back(world.add(
            {.shape = dice.convex(index),
             .placement = {{dice.between(-1, 1), 2 + 1.5 * index, dice.between(-0.2f, 0.2f)}, dice.rotation()},
             .velocity = dice.vector(-1, 1),
             .angular_velocity = dice.vector(-3, 3),
             .locked = {{false, false, true}, {true, true, false}}}));
        starts.push_back(world.state(ids.back()));
    }
    world.advance(6);
    for (size_t index = 0; index < ids.size(); ++index) {
        const Placement end = world.state(ids[index]).placement;
        EXPECT_NEAR(end.position.z, starts[index].placement.position.z, 1e-5);
        EXPECT_LT(distance(end.rotation * conjugate(starts[index].placement.rotation) * vec3(0, 0, 1), vec3(0, 0, 1)),
                  1e-4);
        EXPECT_TRUE(world.cast({.origin = end.position, .layers = 2}));
    }
    for (const Contact& contact : world.contacts()) EXPECT_LT(contact.depth, 0.005);
}

TEST(Locks, ABallThatCannotTurnSlidesAsABoxDoes) {
    World world(kAwake);
    world.add(ground());
    const BodyId ball = world.add({.shape = Shape::sphere(0.5f),
                                   .placement = {{0, 0.5, 0}},
                                   .velocity = {5, 0, 5},
                                   .locked = {{false, false, true}, glm::bvec3(true)}});
    world.add_impulse(ball, {0, 0, 900}, dvec3(1, 1, 1));
    world.advance(2);
    EXPECT_LT(distance(position_of(world, ball), dvec3(25 / kGravity, 0.5, 0)), 0.01);
    EXPECT_EQ(world.state(ball).placement.rotation, glm::quat(1, 0, 0, 0));
}

}  // namespace dewdrop::physics
