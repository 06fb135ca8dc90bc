#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

/// A character on level ground, at the origin.
struct Yard {
    World world{{.threads = 1}};
    BodyId floor = world.add(ground());
    CharacterId character = world.add_character({});

    dvec3 walk(const vec3& velocity, double seconds) {
        world.walk(character, velocity);
        world.advance(seconds);
        return world.state(character).position;
    }

    BodyId add_block(const vec3& size, const dvec3& center, Motion motion = Motion::fixed,
                     const glm::quat& rotation = {1, 0, 0, 0}) {
        return world.add({.shape = Shape::box(size), .motion = motion, .placement = {center, rotation}});
    }

    /// It rises along X from x = 1.
    void add_ramp(float angle) {
        world.add({.shape = as_mesh(hills(20, 20, {40, 40}, 0)),
                   .motion = Motion::fixed,
                   .placement = {{1, 0, 0}, angleAxis(angle, vec3(0, 0, 1))}});
    }
};

}  // namespace

TEST(Character, WalksAtItsSpeedAndSlidesAlongAWallIntoACorner) {
    Yard yard;
    yard.add_block({1, 3, 20}, {5.5, 1.5, 0});
    yard.add_block({20, 3, 1}, {0, 1.5, 8.5});
    EXPECT_LT(distance(yard.walk({2, 7, 1}, 2), dvec3(4, 0, 2)), 1e-3);
    EXPECT_EQ(yard.world.state(yard.character).ground, yard.floor);
    EXPECT_LT(distance(yard.walk({2, 0, 1}, 3), dvec3(4.7, 0, 5)), 1e-3);
    EXPECT_LT(distance(yard.walk({2, 0, 1}, 5), dvec3(4.7, 0, 7.7)), 1e-3);
    EXPECT_LT(distance(yard.walk({900, 0, 0}, 1), dvec3(4.7, 0, 7.7)), 1e-3);
}

TEST(Character, ClimbsStepsUpToItsStepHeightAtAnyPace) {
    for (const float speed : {0.2f, 1.5f, 8.0f}) {
        for (const float height : {0.05f, 0.18f, 0.29f, 0.32f, 0.5f}) {
            Yard yard;
            yard.add_block({20, height, 20}, {11, height / 2, 0});
            const dvec3 end = yard.walk({speed, 0, 0.3f * speed}, 3 / speed);
            EXPECT_NEAR(end.y, height < 0.3f ? height : 0, 1e-3) << height << " at " << speed;
            EXPECT_NEAR(end.x, height < 0.3f ? 3 : 0.7, height < 0.3f ? 0.15 : 1e-3) << height << " at " << speed;
        }
    }
}

TEST(Character, KeepsItsFeetOnStairsBothWays) {
    Yard yard;
    for (int stair = 0; stair < 10; ++stair)
        yard.add_block({20, 0.18f, 4}, {11 + 0.28 * stair, 0.09 + 0.18 * stair, 0});
    for (const float speed : {2.0f, -2.0f}) {
        yard.world.walk(yard.character, {speed, 0, 0});
        run_for(yard.world, 3, [&] { ASSERT_TRUE(yard.world.state(yard.character).ground); });
        EXPECT_NEAR(yard.world.state(yard.character).position.y, speed > 0 ? 1.8 : 0, 1e-3);
    }
}

TEST(Character, WalksUpGentleSlopesStandsOnThemAndStopsAtSteepOnes) {
    for (const float angle : {0.3f, 0.76f}) {
        Yard yard;
        yard.add_ramp(angle);
        const dvec3 end = yard.walk({2, 0, 0}, 3);
        EXPECT_NEAR(end.x, 6, 0.01) << angle;
        EXPECT_NEAR(end.y, (end.x - 1) * std::tan(angle) + 0.3 * (1 / std::cos(angle) - 1), 1e-3) << angle;
        EXPECT_LT(distance(yard.walk(vec3(0), 2), end), 1e-4) << angle;
    }
    for (const float angle : {0.81f, 1.2f}) {
        Yard yard;
        yard.add_ramp(angle);
        EXPECT_LT(distance(yard.walk({2, 0, 1}, 3), dvec3(1 - 0.3 * std::tan(angle / 2), 0, 3)), 2e-3) << angle;
        yard.world.teleport(yard.world.state(yard.character).body, {{3, 1 + 2 * std::tan(angle), 0}});
        EXPECT_NEAR(yard.walk(vec3(0), 3).y, 0, 1e-3) << angle;
    }
}

TEST(Character, JumpsInAParabolaUnlessItsHeadHits) {
    Yard yard;
    yard.world.jump(yard.character, 5);
    EXPECT_LT(distance(yard.walk({1, 0, 0}, 0.5), dvec3(0.5, 2.5 - kGravity / 8, 0)), 1e-3);
    EXPECT_FALSE(yard.world.state(yard.character).ground);
    EXPECT_NEAR(yard.walk(vec3(0), 1).y, 0, 1e-3);
    yard.add_block({9, 1, 9}, {0, 2.6, 0});
    yard.world.jump(yard.character, 5);
    run_for(yard.world, 0.4, [&] { ASSERT_LT(yard.world.state(yard.character).position.y, 0.301); });
    EXPECT_TRUE(yard.world.state(yard.character).ground);
}

TEST(Character, RidesLiftsAndTurntables) {
    for (const vec3 velocity : {vec3(2, 0, 0), vec3(0, 3, 1), vec3(1, -3, 0)}) {
        Yard yard;
        const BodyId platform = yard.add_block({6, 1, 6}, {0, 19.5, 0}, Motion::kinematic);
        yard.world.teleport(yard.world.state(yard.character).body, {{2, 20, 0}});
        yard.world.set_velocity(platform, velocity, {0, 1, 0});
        EXPECT_LT(distance(yard.walk(vec3(0), 3), dvec3(2 * std::cos(3), 20, -2 * std::sin(3)) + dvec3(velocity) * 3.0),
                  2e-3);
        EXPECT_EQ(yard.world.state(yard.character).ground, platform);
    }
}

TEST(Character, IsShovedByAMovingWall) {
    Yard yard;
    yard.world.set_velocity(yard.add_block({1, 3, 9}, {-2, 1.5, 0}, Motion::kinematic), {1, 0, 0});
    EXPECT_LT(distance(yard.walk(vec3(0), 4), dvec3(2.8, 0, 0)), 0.02);
}

TEST(Character, StandsFirmWhenThingsLandOnItOrRollIntoIt) {
    Yard yard;
    const BodyId hat = yard.world.add({.shape = Shape::box({0.5f, 0.1f, 0.5f}), .placement = {{0, 2.5, 0}}});
    const BodyId ball = yard.world.add({.shape = Shape::sphere(0.5f), .placement = {{-2, 0.5, 0}}});
    run_for(yard.world, 3, [&] { yard.world.add_force(ball, {900, 0, 0}); });
    EXPECT_LT(length(yard.walk(vec3(0), 0)), 1e-4);
    EXPECT_NEAR(position_of(yard.world, hat).y, 1.84, 0.01);
    EXPECT_NEAR(position_of(yard.world, ball).x, -0.79, 0.01);
}

TEST(Character, PushesCratesAsItsStrengthAllows) {
    for (const float mass : {10.0f, 90.0f, 110.0f}) {
        Yard yard;
        const BodyId crate = yard.world.add({.placement = {{0.8, 0.5, 0}}, .mass = mass});
        const dvec3 end = yard.walk({1.5f, 0, 0}, 2);
        const double acceleration = std::max(500 / mass - 0.5 * kGravity, 0.0);
        EXPECT_NEAR(position_of(yard.world, crate).x - 0.8, mass < 50 ? 2.85 : 2 * acceleration,
                    mass < 50 ? 0.15 : 0.02)
            << mass;
        EXPECT_NEAR(position_of(yard.world, crate).x - end.x, 0.81, 0.03) << mass;
    }
}

TEST(Character, WeighsOnWhatItStandsOnAndSetsOffTriggers) {
    Yard yard;
    const BodyId scales =
        yard.world.add({.shape = Shape::box({3, 0.1f, 3}), .placement = {{3, 0.2, 0}}, .mass = 30.0f});
    const JointId spring =
        yard.world.add({.type = JointType::slider, .body = scales, .spring = JointSpring{1e4f, 1e3f}});
    const BodyId gate = yard.world.add({.motion = Motion::fixed, .placement = {{3, 1, 0}}, .trigger = true});
    yard.walk({1, 0, 0}, 3);
    EXPECT_EQ(std::ranges::count(yard.world.events(), gate, &ContactEvent::first), 1);
    EXPECT_NEAR(yard.walk(vec3(0), 2).y, 0.25 - 100 * kGravity / 1e4, 2e-3);
    EXPECT_NEAR(yard.world.state(spring).position, -100 * kGravity / 1e4, 1e-3);
}

TEST(Character, NeverEndsInsideRoughGroundOrClutterAndRepeatsAfterARestore) {
    Dice dice(27);
    World world({.threads = 1});
    const HeightField field = hills(40, 40, {24, 24}, 0.9f);
    world.add({.shape = as_mesh(field), .motion = Motion::fixed});
    for (uint32_t index = 0; index < 120; ++index) {
        const dvec3 spot = world.cast({dvec3(dice.vector(-8, 8)) + dvec3(0, 50, 0)}).value().point;
        world.add({.shape = dice.convex(index), .motion = Motion::fixed, .placement = {spot, dice.rotation()}});
    }
    const CharacterId character = world.add_character({.position = {0, 5, 0}});
    const SavedWorld start = world.save();
    const auto wander = [&](Dice choices) {
        double way = 0;
        run_for(world, 30, [&] {
            const CharacterState state = world.state(character);
            way += length(state.velocity) / 60;
            if (world.step_count() % 30 == 0)
                world.walk(character, choices.vector(-5, 5) - vec3(state.position) / 2.0f);
            if (world.step_count() % 170 == 0 && state.ground) world.jump(character, 5);
            ASSERT_THAT(world.overlaps(Shape::capsule(0.29f, 1.78f), {state.position + dvec3(0, 0.9, 0)}),
                        testing::ElementsAre(state.body));
        });
        EXPECT_GT(way, 50);
        return world.hash();
    };
    const uint64_t first = wander(dice);
    world.restore(start);
    EXPECT_EQ(wander(dice), first);
    EXPECT_THAT(test::error_from([&] { world.remove(world.state(character).body); }),
                testing::HasSubstr("remove the character"));
    EXPECT_THAT(test::error_from([&] { world.add_character({.height = 0.5f}); }), testing::HasSubstr("height is 0.5"));
}

}  // namespace dewdrop::physics
