#include "helpers.hpp"

namespace dewdrop::physics {

TEST(Joints, PendulumHasTheRightPeriod) {
    for (const JointType type : {JointType::ball, JointType::hinge, JointType::distance}) {
        World world(kAwake);
        const dvec3 start(2 * std::sin(0.1), -2 * std::cos(0.1), 0);
        const BodyId bob = world.add(ball_at(start, 0.05f));
        world.add(
            {.type = type, .body = bob, .anchor = type == JointType::distance ? start : dvec3(0), .axis = {0, 0, 1}});
        const double period = 2 * glm::pi<double>() * std::sqrt(2 / kGravity) * (1 + 0.01 / 16);
        const float blend = world.advance(4.25 * period);
        const dvec3 end = position_of(world, bob) + dvec3(world.state(bob).velocity) * (blend / 60.0);
        EXPECT_NEAR(end.x, 0, 0.003);
        EXPECT_NEAR(length(end), 2, 1e-3);
        EXPECT_NEAR(speed_of(world, bob) / std::sqrt(4 * kGravity * (1 - std::cos(0.1))), 1, 0.02);
    }
}

TEST(Joints, HingeTurnsOnlyAboutItsAxisAndWithinItsLimits) {
    World world(kAwake);
    const BodyId door =
        world.add({.shape = Shape::box({1, 2, 0.1f}), .placement = {{0.5, 0, 0}}, .angular_velocity = {2, 9, 2}});
    world.add({.type = JointType::hinge, .body = door, .limits = JointLimits{-0.2f, 1}});
    float widest = 0;
    run_for(world, 3, [&] {
        const Placement placement = world.state(door).placement;
        ASSERT_LT(distance(placement.rotation * vec3(0, 1, 0), vec3(0, 1, 0)), 2e-3);
        ASSERT_LT(length(vec3(placement.position) - placement.rotation * vec3(0.5f, 0, 0)), 2e-3);
        widest = std::max(widest, static_cast<float>(std::atan2(-placement.position.z, placement.position.x)));
    });
    EXPECT_NEAR(widest, 1, 0.01);
}

TEST(Joints, FixedJointsHoldABeamOut) {
    World world(kAwake);
    BodyId last;
    for (int index = 0; index < 4; ++index) {
        const BodyId next = world.add(cube_at({index + 0.5, 0, 0}));
        world.add({.type = JointType::fixed, .body = next, .other = last, .anchor = {index, 0, 0}});
        last = next;
    }
    world.advance(5);
    EXPECT_LT(distance(position_of(world, last), dvec3(3.5, 0, 0)), 0.02);
    EXPECT_LT(speed_of(world, last), 1e-3);
    EXPECT_TRUE(world.contacts().empty());
}

TEST(Joints, SwingingChainHoldsAHeavyEnd) {
    World world(kAwake);
    std::vector<BodyId> links{{}};
    for (int index = 0; index < 20; ++index) {
        links.push_back(world.add({.shape = Shape::box({0.5f, 0.1f, 0.1f}),
                                   .placement = {{index * 0.5 + 0.25, 0, 0}},
                                   .mass = index == 19 ? 20.0f : 1.0f}));
        world.add({.body = links.back(), .other = links[index], .anchor = {index * 0.5, 0, 0}});
    }
    run_for(world, 20, [&] {
        ASSERT_LT(length(position_of(world, links.back())), 9.75 * 1.01);
        ASSERT_LT(position_of(world, links.back()).y, 1);
    });
}

TEST(Joints, AClosedLoopOfHingesMovesAsOnePendulum) {
    World world(kAwake);
    const double lean = 0.1;
    const dvec3 down(std::sin(lean), -std::cos(lean), 0);
    const BodyId seat = world.add({.shape = Shape::box({2, 0.1f, 0.1f}), .placement = {down}, .mass = 500.0f});
    for (const dvec3& top : {dvec3(-1, 0, 0), dvec3(1, 0, 0)}) {
        const BodyId rod = world.add({.shape = Shape::box(vec3(0.05f)), .placement = {top + down / 2.0}, .mass = 0.5f});
        world.add({.type = JointType::hinge, .body = rod, .anchor = top, .axis = {0, 0, 1}});
        world.add({.type = JointType::hinge, .body = rod, .other = seat, .anchor = top + down, .axis = {0, 0, 1}});
    }
    const double frequency = std::sqrt(kGravity * 500.5 / 500.25) / (1 + lean * lean / 16);
    run_for(world, 4, [&] {
        const double angle = lean * std::cos(frequency * static_cast<double>(world.step_count()) / 60);
        ASSERT_LT(distance(position_of(world, seat), dvec3(std::sin(angle), -std::cos(angle), 0)), 2e-3);
    });
}

TEST(Joints, ThatContradictEachOtherMeetHalfWay) {
    World world;
    const BodyId body = world.add(cube_at({}));
    for (const double x : {-2, 2})
        world.add({.type = JointType::distance,
                   .body = body,
                   .other_anchor = {x, 0, 0},
                   .limits = JointLimits{0, x < 0 ? 1.0f : 1.5f}});
    run_for(world, 2, [&] { ASSERT_LT(length(position_of(world, body)), 1); });
    EXPECT_NEAR(position_of(world, body).x, -0.25, 0.26);
}

TEST(Joints, ANetTooDenseToSolveAtOnceStillHoldsALoad) {
    constexpr int kSide = 18;
    World world({.threads = 1});
    std::vector<BodyId> knots;
    const auto place_of = [](int index) { return dvec3(glm::ivec3(index % kSide, 0, index / kSide)) * 0.1; };
    for (int index = 0; index < kSide * kSide; ++index) {
        const bool is_rim = index % kSide % (kSide - 1) == 0 || index / kSide % (kSide - 1) == 0;
        knots.push_back(world.add({.shape = Shape::sphere(0.04f),
                                   .motion = is_rim ? Motion::fixed : Motion::dynamic,
                                   .placement = {place_of(index)},
                                   .linear_damping = 3}));
        for (const int other : {index - 1, index - kSide}) {
            if (other < 0 || distance(place_of(index), place_of(other)) > 0.11 ||
                (is_rim && world.state(knots[other]).mass == 0))
                continue;
            world.add({.type = JointType::ball,
                       .body = knots[index],
                       .other = knots[other],
                       .anchor = (place_of(index) + place_of(other)) / 2.0});
        }
    }
    const BodyId load = world.add({.shape = Shape::sphere(0.3f), .placement = {{0.85, 0.5, 0.85}}, .mass = 30.0f});
    world.advance(1.5);
    EXPECT_NEAR(position_of(world, load).y, 0.27, 0.07);
    EXPECT_LT(speed_of(world, load), 0.05);
}

TEST(Joints, ThrownRagdollsKeepTogetherAndFallAsleep) {
    Dice dice(28);
    for (int trial = 0; trial < 6; ++trial) {
        World world({.threads = 1});
        world.add(ground());
        const BodyId trunk = world.add({.shape = Shape::box({0.35f, 0.6f, 0.2f}),
                                        .placement = {{0, 2, 0}},
                                        .velocity = dice.vector(-9, 9),
                                        .angular_velocity = dice.vector(-20, 20)});
        std::vector<std::tuple<BodyId, BodyId, dvec3, dvec3>> joints;
        for (const dvec3& root : {dvec3(-0.25, 2.3, 0), dvec3(0.25, 2.3, 0), dvec3(-0.1, 1.7, 0), dvec3(0.1, 1.7, 0)}) {
            BodyId parent = trunk;
            for (int part = 0; part < 3; ++part) {
                const dvec3 anchor = root - dvec3(0, 0.35 * part, 0);
                const float length = part == 2 ? 0.12f : 0.35f;
                const BodyId limb =
                    world.add({.shape = part == 2 ? Shape::box({0.08f, length, 0.02f}) : Shape::capsule(0.05f, length),
                               .placement = {anchor - dvec3(0, length / 2, 0)},
                               .angular_damping = 1});
                world.add(part == 1 ? JointSettings{.type = JointType::hinge,
                                                    .body = limb,
                                                    .other = parent,
                                                    .anchor = anchor,
                                                    .axis = {1, 0, 0},
                                                    .limits = JointLimits{0, 2.4f}}
                                    : JointSettings{.body = limb,
                                                    .other = parent,
                                                    .anchor = anchor,
                                                    .cone = 1.2f,
                                                    .twist = JointLimits{-0.5f, 0.5f},
                                                    .spring = JointSpring{0, 0.05f}});
                joints.emplace_back(parent, limb, anchor - position_of(world, parent),
                                    anchor - position_of(world, limb));
                parent = limb;
            }
        }
        const auto point_of = [&](BodyId body, const dvec3& arm) {
            return position_of(world, body) + dvec3(world.state(body).placement.rotation * vec3(arm));
        };
        run_for(world, 10, [&] {
            for (const auto& [a, b, a_arm, b_arm] : joints)
                ASSERT_LT(distance(point_of(a, a_arm), point_of(b, b_arm)), 5e-3) << trial;
        });
        EXPECT_TRUE(world.state(trunk).asleep) << trial;
        for (const Contact& contact : world.contacts()) EXPECT_LT(contact.depth, 2e-3) << trial;
    }
}

TEST(Joints, RopeOnlyPullsAndCanBeCut) {
    World world;
    const BodyId weight = world.add(ball_at({0, -1, 0}, 0.1f));
    const JointId rope =
        world.add({.type = JointType::distance, .body = weight, .anchor = {0, -1, 0}, .limits = JointLimits{0, 3}});
    world.advance(0.5);
    EXPECT_NEAR(position_of(world, weight).y, -1 - kGravity / 8, 0.01);
    world.advance(3);
    EXPECT_NEAR(position_of(world, weight).y, -3, 1e-3);
    EXPECT_TRUE(world.state(weight).asleep);
    world.remove(rope);
    world.advance(1);
    EXPECT_LT(position_of(world, weight).y, -7);
}

TEST(Joints, KinematicBodyDragsItsPartner) {
    World world(kWeightless);
    const BodyId leader =
        world.add({.motion = Motion::kinematic, .velocity = {1, 0, 0}, .angular_velocity = {0, 1, 0}});
    const BodyId follower = world.add(cube_at({0, 0, 2}));
    world.add({.type = JointType::fixed, .body = leader, .other = follower});
    world.advance(2);
    EXPECT_LT(distance(position_of(world, follower), dvec3(2 + 2 * std::sin(2.0), 0, 2 * std::cos(2.0))), 5e-3);
    world.remove(leader);
    const vec3 velocity = world.state(follower).velocity;
    world.advance(1);
    EXPECT_EQ(world.state(follower).velocity, velocity);
}

}  // namespace dewdrop::physics
