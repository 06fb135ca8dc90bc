// Sliders, motors, springs, cones and breaking, against closed forms.

#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

/// A cube of 1 m and 6 kg, and so of 1 kg m^2, at the origin, joined to the world.
struct Rig {
    World world;
    BodyId body;
    JointId joint;

    explicit Rig(JointSettings settings, const WorldSettings& world_settings = {})
        : world(world_settings), body(settings.body = world.add({.mass = 6.0f})), joint(world.add(settings)) {}

    JointState after(double seconds) {
        world.advance(seconds);
        return world.state(joint);
    }
};

}  // namespace

TEST(Sliders, RunDownTheirAxisToTheLimit) {
    const vec3 axis = normalize(vec3(2, -1, 2));
    Rig rig({.type = JointType::slider, .anchor = {0, 2, 0}, .axis = axis, .limits = JointLimits{-1, 3}});
    rig.world.add_impulse(rig.body, {3, 0, -3}, dvec3(0, 1, 0));
    const JointState state = rig.after(1);
    EXPECT_NEAR(state.speed, kGravity / 3, 2e-3);
    EXPECT_NEAR(state.position, kGravity / 6, 3e-3);
    EXPECT_NEAR(rig.after(2).position, 3, 1e-3);
    EXPECT_LT(distance(vec3(position_of(rig.world, rig.body)), axis * 3.0f), 2e-3);
    EXPECT_LT(angle(rig.world.state(rig.body).placement.rotation), 2e-3);
    EXPECT_LT(distance(rig.world.state(rig.joint).force, vec3(0, 6 * kGravity, 0)), 0.1);
}

TEST(Sliders, LetABeadFlyOutAlongATurningRail) {
    World world(kWeightless);
    const BodyId rail = world.add({.motion = Motion::kinematic, .angular_velocity = {0, 1, 0}});
    const BodyId bead = world.add({.placement = {{1, 0, 0}}, .velocity = {0, 0, -1}, .angular_velocity = {0, 1, 0}});
    const JointId slider =
        world.add({.type = JointType::slider, .body = bead, .other = rail, .anchor = {1, 0, 0}, .axis = {1, 0, 0}});
    world.advance(2);
    EXPECT_NEAR(world.state(slider).position + 1, std::cosh(2.0), 0.01);
}

TEST(Motors, KeepTheirSpeedAgainstGravityHoweverSlow) {
    for (const float speed : {0.5f, -2.0f, 5e-4f, 0.0f}) {
        Rig rig({.type = JointType::slider, .motor = JointMotor{speed}});
        EXPECT_NEAR(rig.after(4).position, 4 * speed, 1e-4);
    }
    Rig wheel({.type = JointType::hinge, .axis = {1, 1, 0}, .motor = JointMotor{150}});
    const JointState state = wheel.after(2);
    const double run_up = 150 / (1e4 * 6 * std::sqrt(0.75));  // Seconds, with the usual force.
    EXPECT_NEAR(state.position, 150 * (2 - run_up / 2), 0.1);
    EXPECT_NEAR(state.speed, 150, 0.01);
    EXPECT_LT(length(position_of(wheel.world, wheel.body)), 1e-4);
}

TEST(Motors, AccelerateAsTheirForceAllows) {
    Rig lift({.type = JointType::slider, .motor = JointMotor{.speed = 9, .max_force = 72.0f}});
    EXPECT_NEAR(lift.after(1).speed, 12 - kGravity, 2e-3);
    Rig weak({.type = JointType::slider, .motor = JointMotor{.speed = 9, .max_force = 48.0f}});
    EXPECT_NEAR(weak.after(1).speed, 8 - kGravity, 2e-3);
    // Half a metre from its centre, the cube has 2.5 kg m^2.
    Rig arm({.type = JointType::hinge, .anchor = {0.5, 0, 0}, .motor = JointMotor{.speed = -3, .max_force = 5.0f}});
    EXPECT_NEAR(arm.after(1).speed, -2, 0.01);
    EXPECT_NEAR(arm.world.state(arm.joint).torque.y, -5, 0.01);
    EXPECT_NEAR(arm.after(1).speed, -3, 1e-3);
}

TEST(Motors, GoToAPositionHoldItAndSleep) {
    Rig rig({.type = JointType::hinge,
             .anchor = {1, 0, 0},
             .axis = {0, 0, 1},
             .motor = JointMotor{4, 3 * glm::pi<float>()}});
    EXPECT_NEAR(rig.after(1).position, 4, 0.01);
    EXPECT_NEAR(rig.after(3).position, 3 * glm::pi<float>(), 1e-3);
    EXPECT_NEAR(rig.world.state(rig.joint).torque.z, 6 * kGravity, 0.1);
    EXPECT_TRUE(rig.world.state(rig.body).asleep);

    Rig cart({.type = JointType::slider, .axis = {1, 0, 0}});
    cart.after(1);
    cart.world.set_motor(cart.joint, JointMotor{.position = -2.0f, .max_force = 12.0f});
    run_for(cart.world, 4, [&] { ASSERT_GT(cart.world.state(cart.joint).position, -2.001f); });
    EXPECT_NEAR(cart.after(0).position, -2, 1e-3);
}

TEST(Motors, StopAtALimitAndWinchInARope) {
    Rig door({.type = JointType::hinge, .limits = JointLimits{0, 1}, .motor = JointMotor{2}});
    EXPECT_NEAR(door.after(2).position, 1, 1e-3);
    EXPECT_TRUE(door.world.state(door.body).asleep);
    Rig winch({.type = JointType::distance, .other_anchor = {0, 5, 0}, .motor = JointMotor{-1}});
    EXPECT_NEAR(winch.after(3).position, 2, 1e-3);
}

TEST(Motors, HoldOutALightArmWithAHeavyLoad) {
    World world;
    BodyId last;
    for (int index = 0; index < 4; ++index) {
        const BodyId link = world.add({.shape = Shape::box({0.3f, 0.06f, 0.06f}),
                                       .placement = {{0.3 * index + 0.15, 0, 0}},
                                       .mass = index == 3 ? 20.0f : 0.5f});
        world.add({.type = JointType::hinge,
                   .body = link,
                   .other = last,
                   .anchor = {0.3 * index, 0, 0},
                   .axis = {0, 0, 1},
                   .motor = JointMotor{1, 0.2f}});
        last = link;
    }
    world.advance(3);
    glm::dvec2 expected(0);
    for (int index = 1; index <= 4; ++index)
        expected += glm::dvec2(std::cos(0.2 * index), std::sin(0.2 * index)) * (index == 4 ? 0.15 : 0.3);
    EXPECT_LT(distance(position_of(world, last), dvec3(expected, 0)), 3e-3);
    EXPECT_LT(speed_of(world, last), 1e-3);
}

TEST(Motors, DriveACartAtTheSpeedOfItsRims) {
    World world;
    world.add(ground(1));
    const BodyId cart = world.add({.shape = Shape::box({2, 0.2f, 1}), .placement = {{0, 0.3, 0}}, .mass = 200.0f});
    for (int corner = 0; corner < 4; ++corner) {
        const dvec3 hub(corner % 2 == 0 ? 0.8 : -0.8, 0.3, corner < 2 ? 0.6 : -0.6);
        const BodyId wheel = world.add({.shape = Shape::cylinder(0.3f, 0.15f),
                                        .placement = {hub, angleAxis(glm::half_pi<float>(), vec3(1, 0, 0))},
                                        .mass = 8.0f,
                                        .friction = 1});
        world.add({.type = JointType::hinge,
                   .body = wheel,
                   .other = cart,
                   .anchor = hub,
                   .axis = {0, 0, -1},
                   .motor = JointMotor{.speed = 50, .max_force = 80.0f}});
    }
    world.advance(2);
    EXPECT_NEAR(world.state(cart).velocity.x, 2 * (320 / 0.3) / (200 + 1.5 * 32), 0.1);
    world.advance(4);
    EXPECT_LT(distance(world.state(cart).velocity, vec3(15, 0, 0)), 0.1);
}

TEST(Springs, SwingAndDieAwayAsADampedOscillator) {
    for (const JointType type : {JointType::slider, JointType::hinge, JointType::distance, JointType::ball}) {
        const bool turns = type == JointType::hinge || type == JointType::ball;
        const float inertia = turns ? 1 : 6;
        Rig rig({.type = type, .other_anchor = {0, -3, 0}, .spring = JointSpring{25 * inertia, 0.6f * inertia}},
                kWeightless);
        rig.world.set_velocity(rig.body, {0, turns ? 0 : 2, 0}, {0, turns ? 2 : 0, 0});
        const double frequency = std::sqrt(25 - 0.09);
        run_for(rig.world, 4, [&] {
            const double time = static_cast<double>(rig.world.step_count()) / 60;
            const Placement placement = rig.world.state(rig.body).placement;
            const double position = turns ? 2 * std::asin(placement.rotation.y) : placement.position.y;
            ASSERT_NEAR(position, 2 / frequency * std::exp(-0.3 * time) * std::sin(frequency * time), 2e-3);
        });
    }
}

TEST(Springs, SagByWeightOverStiffnessHoweverStiff) {
    for (const float stiffness : {1e2f, 1e5f, 1e10f}) {
        Rig rig({.type = JointType::slider, .spring = JointSpring{stiffness, 5 * std::sqrt(stiffness), 0.25f}}, kAwake);
        EXPECT_NEAR(rig.after(5).position, 0.25 - 6 * kGravity / stiffness, 1e-4) << stiffness;
    }
}

TEST(Cones, HoldSwingAndTwistWithinTheirLimits) {
    Dice dice(25);
    const vec3 axis = normalize(vec3(1, 1, 0));
    Rig rig({.anchor = -axis, .axis = axis, .cone = 0.6f, .twist = JointLimits{-0.2f, 0.4f}}, kAwake);
    float widest = 0;
    JointLimits twists;
    run_for(rig.world, 10, [&] {
        if (rig.world.step_count() % 20 == 0)
            rig.world.add_impulse(rig.body, dice.vector(-9, 9), dvec3(dice.vector(-1, 1)));
        const glm::quat rotation = rig.world.state(rig.body).placement.rotation;
        widest = std::max(widest, std::acos(std::min(dot(rotation * axis, axis), 1.0f)));
        const float twist = 2 * std::atan(dot(vec3(rotation.x, rotation.y, rotation.z), axis) / rotation.w);
        ASSERT_NEAR(rig.world.state(rig.joint).position, twist, 1e-4);
        twists = {std::min(twists.min, twist), std::max(twists.max, twist)};
    });
    EXPECT_NEAR(widest, 0.6, 0.01);
    EXPECT_NEAR(twists.min, -0.2, 0.01);
    EXPECT_NEAR(twists.max, 0.4, 0.01);
}

TEST(Breaking, HappensJustPastTheLoadThatIsNamed) {
    for (const float share : {0.97f, 1.05f}) {
        const float load = share * 6 * kGravity;
        for (const JointSettings& settings :
             {JointSettings{.break_force = load},
              JointSettings{.type = JointType::fixed, .anchor = {2, 0, 0}, .break_torque = 2 * load}}) {
            Rig rig(settings);
            rig.world.advance(1);
            EXPECT_EQ(rig.world.contains(rig.joint), share > 1);
            EXPECT_EQ(std::ranges::count(rig.world.broken_joints(), rig.joint), share > 1 ? 0 : 1);
            EXPECT_EQ(position_of(rig.world, rig.body).y < -4, share < 1);
        }
    }
}

TEST(Breaking, TakesLittleFromAHardBlow) {
    Rig rig({.type = JointType::fixed, .break_force = 100.0f}, kWeightless);
    rig.world.set_velocity(rig.body, {10, 0, 0});
    rig.world.step();
    EXPECT_NEAR(rig.world.state(rig.body).velocity.x, 10, 100.0 / 60 / 6);
}

TEST(Motors, BadOnesAreRefusedAndChangeNothing) {
    Rig rig({.type = JointType::fixed});
    const auto error_of = [&](JointSettings settings) {
        settings.body = rig.body;
        return test::error_from([&] { rig.world.add(settings); });
    };
    using testing::HasSubstr;
    EXPECT_THAT(error_of({.type = JointType::fixed, .motor = JointMotor{1}}),
                HasSubstr("fixed joint cannot have a motor"));
    EXPECT_THAT(test::error_from([&] { rig.world.set_motor(rig.joint, JointMotor{1}); }),
                HasSubstr("cannot have a motor"));
    EXPECT_THAT(error_of({.type = JointType::hinge, .motor = JointMotor{NAN}}), HasSubstr("speed is nan"));
    EXPECT_THAT(error_of({.type = JointType::slider, .axis = vec3(0)}), HasSubstr("slider's axis"));
    EXPECT_THAT(error_of({.type = JointType::slider, .limits = JointLimits{1, 0}}), HasSubstr("upper limit"));
    EXPECT_THAT(error_of({.type = JointType::hinge, .cone = 1.0f}), HasSubstr("only a ball joint"));
    EXPECT_THAT(error_of({.spring = JointSpring{-1}}), HasSubstr("stiffness is -1"));
    EXPECT_THAT(error_of({.break_force = 0.0f}), HasSubstr("break_force is 0"));
    EXPECT_THAT(test::error_from([&] { rig.world.add({.inertia = glm::mat3(-1)}); }), HasSubstr("principal moments"));
    EXPECT_THAT(test::error_from([&] { rig.world.add({.trigger = true}); }), HasSubstr("trigger cannot be"));
    Rig untouched({.type = JointType::fixed});
    rig.after(1);
    untouched.after(1);
    EXPECT_EQ(rig.world.hash(), untouched.world.hash());
}

}  // namespace dewdrop::physics
