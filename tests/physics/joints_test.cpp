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
