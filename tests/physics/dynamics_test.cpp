#include "helpers.hpp"

namespace dewdrop::physics {

TEST(Dynamics, FreeFallIsExact) {
    World world(kAwake);
    const BodyId ball = world.add(ball_at({0, 0, 0}, 0.5f));
    world.advance(2);
    EXPECT_NEAR(position_of(world, ball).y, -kGravity * 2, 1e-4);
}

TEST(Dynamics, BounceReachesRestitutionSquared) {
    for (const Shape& shape : {Shape::sphere(0.25f), Shape::box(vec3(0.5f))}) {
        for (const float restitution : {0.3f, 0.5f, 0.8f, 1.0f}) {
            for (double height = 0.8; height < 5; height *= 1.07) {
                World world(kAwake);
                world.add(ground());
                const BodyId body =
                    world.add({.shape = shape, .placement = {{0, height + 0.25, 0}}, .restitution = restitution});
                while (world.state(body).velocity.y <= 0 && world.step_count() < 200) world.step();
                double peak = 0;
                run_for(world, 1.1, [&] { peak = std::max(peak, position_of(world, body).y - 0.25); });
                EXPECT_NEAR(peak / (height * restitution * restitution), 1, 0.03) << restitution << " from " << height;
            }
        }
    }
}

namespace {

/// The acceleration of a body that starts at rest on a slope, over its second second.
float acceleration_on_slope(BodySettings body, float angle, float friction, float heading) {
    World world(kAwake);
    const glm::quat tilt = angleAxis(angle, vec3(std::sin(heading), 0, std::cos(heading)));
    world.add({.shape = Shape::box({100, 1, 100}),
               .motion = Motion::fixed,
               .placement = {dvec3(0), tilt},
               .friction = friction});
    body.placement = {tilt * vec3(0, 1, 0), tilt};
    body.friction = friction;
    const BodyId id = world.add(body);
    world.advance(1);
    const float speed = speed_of(world, id);
    world.advance(1);
    if (speed < 1e-3f) {
        EXPECT_LT(distance(position_of(world, id), body.placement.position), 1e-3);
    }
    return speed_of(world, id) - speed;
}

}  // namespace

TEST(Dynamics, BoxHoldsOrSlidesAsCoulombSays) {
    for (const float friction : {0.2f, 0.5f, 0.8f}) {
        for (const float heading : {0.0f, 0.6f}) {
            const float limit = std::atan(friction);
            EXPECT_NEAR(acceleration_on_slope(cube_at({}), limit - 0.01f, friction, heading), 0, 1e-4);
            for (const float angle : {limit + 0.02f, limit + 0.2f}) {
                const float expected = kGravity * (std::sin(angle) - friction * std::cos(angle));
                EXPECT_NEAR(acceleration_on_slope(cube_at({}), angle, friction, heading) / expected, 1, 0.02)
                    << friction;
            }
        }
    }
}

TEST(Dynamics, BallRollsAtFiveSevenths) {
    EXPECT_NEAR(acceleration_on_slope(ball_at({}, 0.5f), 0.3f, 0.8f, 0) / (kGravity * std::sin(0.3f)), 5.0 / 7, 0.01);
}

TEST(Dynamics, CollisionsKeepMomentumAndGainNoEnergy) {
    Dice dice(3);
    for (uint32_t trial = 0; trial < 64; ++trial) {
        World world(kWeightless);
        BodyList bodies;
        for (const float side : {-1.0f, 1.0f}) {
            bodies.push_back({.shape = dice.convex(side < 0 ? trial : trial / 4),
                              .placement = {vec3(side, 0, 0) + dice.vector(-0.1f, 0.1f), dice.rotation()},
                              .velocity = {-3 * side, 0, 0},
                              .mass = dice.between(1, 5),
                              .restitution = trial % 3 == 0 ? 0.7f : 0});
        }
        const std::vector<BodyId> ids = add_all(world, bodies);
        const auto momentum = [&] {
            return world.state(ids[0]).velocity * *bodies[0].mass + world.state(ids[1]).velocity * *bodies[1].mass;
        };
        const auto energy = [&] {
            return kinetic_energy(world.state(ids[0]), bodies[0].shape) +
                   kinetic_energy(world.state(ids[1]), bodies[1].shape);
        };
        const vec3 momentum_before = momentum();
        const float energy_before = energy();
        world.advance(1);
        EXPECT_LT(distance(momentum(), momentum_before), 1e-3) << trial;
        EXPECT_LT(energy(), energy_before * 0.98f) << trial;
    }
}

TEST(Dynamics, ElasticBallsSwapVelocities) {
    World world(kWeightless);
    BodySettings ball = ball_at({0, 0, 0}, 0.5f);
    ball.restitution = 1;
    const BodyId struck = world.add(ball);
    ball.placement.position.x = -2.03;
    ball.velocity.x = 4;
    const BodyId striker = world.add(ball);
    world.advance(1);
    EXPECT_NEAR(world.state(struck).velocity.x, 4, 0.01);
    EXPECT_NEAR(world.state(striker).velocity.x, 0, 0.01);
}

TEST(Dynamics, TumblingKeepsAngularMomentumAndEnergy) {
    World world(kWeightless);
    const Shape book = Shape::box({0.2f, 1, 2});
    const BodyId body = world.add({.shape = book, .angular_velocity = {0.1f, 8, 0.1f}});
    const BodyState start = world.state(body);
    float lowest = 1;
    run_for(world, 60, [&] { lowest = std::min(lowest, (world.state(body).placement.rotation * vec3(0, 1, 0)).y); });
    const vec3 momentum = spin_momentum(start, book);
    EXPECT_LT(distance(spin_momentum(world.state(body), book), momentum), 1e-4 * length(momentum));
    EXPECT_NEAR(kinetic_energy(world.state(body), book) / kinetic_energy(start, book), 1, 2e-3);
    EXPECT_LT(lowest, -0.9f) << "a spin about the middle axis must flip over";
}

TEST(Dynamics, ForcesTorquesAndImpulses) {
    World world(kWeightless);
    const BodyId body = world.add({.mass = 6.0f});
    world.add_impulse(body, {0, 0, 3}, dvec3(0.5, 0, 0));
    EXPECT_LT(distance(world.state(body).velocity, vec3(0, 0, 0.5f)), 1e-6);
    EXPECT_LT(distance(world.state(body).angular_velocity, vec3(0, -1.5f, 0)), 1e-5);
    world.set_velocity(body, vec3(0));
    world.add_force(body, {360, 0, 0});
    world.add_torque(body, {0, 0, 60});
    world.advance(1);
    EXPECT_LT(distance(world.state(body).velocity, vec3(1, 0, 0)), 1e-5);
    EXPECT_LT(distance(world.state(body).angular_velocity, vec3(0, 0, 1)), 1e-5);
}

TEST(Dynamics, KinematicPlatformCarriesALoad) {
    World world;
    const BodyId platform = world.add({.shape = Shape::box({4, 1, 4}), .motion = Motion::kinematic});
    const BodyId load = world.add(cube_at({0, 1, 0}));
    world.advance(1);
    ASSERT_TRUE(world.state(load).asleep);
    world.set_velocity(platform, {1, 0.5f, 0});
    world.advance(2);
    EXPECT_LT(distance(position_of(world, platform), dvec3(2, 1, 0)), 1e-5);
    EXPECT_LT(distance(world.state(load).velocity, vec3(1, 0.5f, 0)), 1e-3);
    const Placement target{{3, 1, 0}, angleAxis(1.0f, vec3(0, 1, 0))};
    world.move_to(platform, target);
    world.step();
    EXPECT_LT(distance(position_of(world, platform), target.position), 1e-5);
    EXPECT_NEAR(dot(world.state(platform).placement.rotation, target.rotation), 1, 1e-6);
}

TEST(Dynamics, FastBallDoesNotPassAThinWall) {
    const glm::quat upright = angleAxis(glm::half_pi<float>(), vec3(0, 0, 1));
    for (const Shape& wall : {Shape::box({4, 0.01f, 4}), box_as_hull({4, 0.01f, 4}), as_mesh(hills(4, 4, {4, 4}, 0))}) {
        for (const Shape& shot : {Shape::sphere(0.05f), Shape::box(vec3(0.1f)), Shape::capsule(0.02f, 0.1f)}) {
            for (int start = 0; start < 10; ++start) {
                World world;
                world.add({.shape = wall, .motion = Motion::fixed, .placement = {dvec3(0), upright}});
                const BodyId ball =
                    world.add({.shape = shot, .placement = {{-0.2 - 0.77 * start, 0, 0}}, .velocity = {200, 3, start}});
                run_for(world, 0.2, [&] { ASSERT_LT(position_of(world, ball).x, 0) << start; });
            }
        }
    }
}

TEST(Dynamics, BallKnockedIntoAThinWallStaysBehindIt) {
    World world(kWeightless);
    world.add({.shape = Shape::box({0.01f, 4, 4}), .motion = Motion::fixed});
    const BodyId knocked = world.add(ball_at({-0.5, 0, 0}, 0.05f));
    BodySettings shot = ball_at({-1, 0, 0}, 0.05f);
    shot.velocity.x = 200;
    world.add(shot);
    run_for(world, 0.5, [&] { ASSERT_LT(position_of(world, knocked).x, 0); });
}

TEST(Dynamics, FastBallPassesByUntouched) {
    World world(kWeightless);
    world.add({.shape = Shape::sphere(0.5f), .motion = Motion::fixed});
    world.add({.shape = Shape::box(vec3(1)), .motion = Motion::fixed, .placement = {{5, 0, 0}}});
    BodySettings shot = ball_at({-5, 0.6, 0}, 0.05f);
    shot.velocity.x = 200;
    const BodyId ball = world.add(shot);
    world.advance(0.2);
    EXPECT_LT(distance(world.state(ball).velocity, shot.velocity), 1e-3);
}

}  // namespace dewdrop::physics
