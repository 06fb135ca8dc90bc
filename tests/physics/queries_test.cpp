// Sweeps, overlaps and triggers.

#include "bullet.hpp"
#include "helpers.hpp"
#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics {

namespace {

/// By Bullet.
float gap_between(const Shape& a, const Placement& a_place, const Shape& b, const Placement& b_place) {
    const auto placed = [](const Shape& shape, const Placement& placement) {
        const ShapeData& data = ShapeData::of(shape);
        return data.parts[0].moved(
            {mat3_cast(placement.rotation), vec3(placement.position) + placement.rotation * data.center});
    };
    const std::optional<Separation> separation = bullet_separation(placed(a, a_place), placed(b, b_place));
    return separation ? separation->distance : 0;
}

}  // namespace

TEST(Queries, SweepsAndOverlapsAgreeWithBulletAmongMovingBodies) {
    Dice dice(26);
    World world(kWeightless);
    BodyList bodies;
    for (uint32_t index = 0; index < 40; ++index) {
        bodies.push_back({.shape = index % 5 == 4 ? Shape::cylinder(0.4f, 0.7f) : dice.convex(index),
                          .motion = static_cast<Motion>(index % 3),
                          .placement = {dice.vector(-3, 3), dice.rotation()},
                          .velocity = dice.vector(-2, 2)});
    }
    const std::vector<BodyId> ids = add_all(world, bodies);
    int hits = 0;
    for (uint32_t trial = 0; trial < 200; ++trial) {
        if (trial % 8 == 7) world.step();
        if (trial % 8 == 3) world.teleport(ids[trial % 40], {dice.vector(-3, 3)});
        const ShapeCast cast{
            dice.convex(trial), {dice.vector(-4, 4), dice.rotation()}, normalize(dice.vector(-1, 1)), 5};
        const auto gap_at = [&](size_t index, float way) {
            return gap_between(bodies[index].shape, world.state(ids[index]).placement, cast.shape,
                               {cast.start.position + dvec3(cast.direction * way), cast.start.rotation});
        };
        const std::vector<BodyId> inside = world.overlaps(cast.shape, cast.start);
        for (size_t index = 0; index < ids.size(); ++index) {
            if (const float gap = gap_at(index, 0); std::abs(gap) > 1e-3f) {
                ASSERT_EQ(std::ranges::count(inside, ids[index]), gap < 0 ? 1 : 0) << trial;
            }
        }
        if (!inside.empty()) continue;
        const std::optional<RayHit> hit = world.sweep(cast);
        for (int sample = 1; sample <= 10; ++sample) {
            for (size_t index = 0; index < ids.size(); ++index)
                ASSERT_GT(gap_at(index, (hit ? hit->distance : 5) * static_cast<float>(sample) / 10), -1e-3) << trial;
        }
        if (!hit) continue;
        ++hits;
        EXPECT_NEAR(gap_at(hit->body.index, hit->distance), 0, 1e-3) << trial;
        EXPECT_LT(dot(hit->normal, cast.direction), 0);
    }
    EXPECT_GT(hits, 30);
}

TEST(Queries, ASweptBallMeetsSurfacesAtItsRadius) {
    const HeightField flat = hills(50, 50, {100, 100}, 0);
    for (const Shape& floor : {Shape::plane({100, 100}), as_mesh(flat), Shape::height_field(flat)}) {
        World world;
        const dvec3 far(1e5, 0, 1e5);
        const BodyId id = world.add({.shape = floor, .motion = Motion::fixed, .placement = {far}, .layers = 2});
        ShapeCast cast{Shape::sphere(0.5f), {far + dvec3(-39.3, 20.5, -7.7)}, {6, -2, 3}};
        const RayHit hit = world.sweep(cast).value();
        EXPECT_NEAR(hit.distance, 70, 1e-3);
        EXPECT_LT(distance(hit.point, far + dvec3(20.7, 0, 22.3)), 1e-3);
        EXPECT_LT(distance(hit.normal, vec3(0, 1, 0)), 1e-4);
        EXPECT_FALSE(world.sweep({cast.shape, cast.start, cast.direction, 69.9f}));
        EXPECT_FALSE(world.sweep({.shape = cast.shape, .start = cast.start, .layers = 1}));
        EXPECT_FALSE(world.sweep({.shape = cast.shape, .start = cast.start, .ignored = id}));

        cast.start.position = far + dvec3(0, 0.4, 0);
        EXPECT_EQ(world.sweep(cast).value().distance, 0);
        EXPECT_FALSE(world.sweep({cast.shape, cast.start, {0, 1, 0}}));
        EXPECT_THAT(test::error_from([&] { world.overlaps(floor, {}); }), testing::HasSubstr("use a solid"));
    }
}

TEST(Queries, AllBelowAHeightFieldOverlapsIt) {
    World world;
    world.add({.shape = Shape::height_field(hills(8, 8, {8, 8}, 0)), .motion = Motion::fixed});
    EXPECT_EQ(world.overlaps(Shape(), {{0, -5, 0}}).size(), 1);
    EXPECT_EQ(world.overlaps(Shape(), {{9, -5, 0}}).size(), 0);
}

TEST(Triggers, ReportWhatPassesAndStopNothing) {
    for (const Motion motion : {Motion::dynamic, Motion::kinematic}) {
        for (const float speed : {2.0f, 500.0f}) {
            World world(kWeightless);
            const BodyId gate =
                world.add({.shape = Shape::box({0.1f, 4, 4}), .motion = Motion::fixed, .trigger = true});
            const BodyId ball = world.add({.shape = Shape::sphere(0.2f),
                                           .motion = motion,
                                           .placement = {{-speed * 1.02, 0, 0}},
                                           .velocity = {speed, 0, 0}});
            EXPECT_FALSE(world.cast({{0, 9, 0}}));
            std::vector<double> times;
            run_for(world, 2, [&] {
                for (const ContactEvent& event : world.events()) {
                    EXPECT_EQ(std::pair(event.first, event.second), std::pair(gate, ball));
                    EXPECT_EQ(event.type, times.empty() ? ContactEvent::Type::began : ContactEvent::Type::ended);
                    times.push_back(static_cast<double>(world.step_count()) / 60);
                }
            });
            ASSERT_EQ(times.size(), 2);
            EXPECT_NEAR(times[0], 1.02 - 0.25 / speed, 1.0 / 60);
            EXPECT_NEAR(times[1], 1.02 + 0.25 / speed, 2.0 / 60);
            EXPECT_EQ(world.state(ball).velocity, vec3(speed, 0, 0));
        }
    }
}

TEST(Triggers, LetABodySleepInsideAndNoticeItsRemoval) {
    World world;
    world.add(ground());
    const BodyId cube = world.add(cube_at({0, 0.5, 0}));
    world.advance(1);
    const BodyId zone =
        world.add({.shape = Shape::sphere(5), .motion = Motion::kinematic, .velocity = {0.1f, 0, 0}, .trigger = true});
    world.advance(2);
    ASSERT_EQ(world.events().size(), 1);
    EXPECT_TRUE(world.state(cube).asleep);
    world.remove(cube);
    world.step();
    EXPECT_EQ(std::ranges::count(world.events(), zone, &ContactEvent::first), 1);
}

}  // namespace dewdrop::physics
