// Thin bodies, heavy loads, and worlds that are asleep or overcrowded.

#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

BodySettings plane_at(double height = 0) {
    return {.shape = Shape::plane({2000, 2000}), .motion = Motion::fixed, .placement = {{0, height, 0}}};
}

}  // namespace

TEST(Loads, ThinStacksKeepTheirHeight) {
    struct Stack {
        Shape shape;
        float thickness;
        int count;
        double drop;
    };
    for (const auto& [shape, thickness, count, drop] : {Stack{Shape::box({0.063f, 3e-4f, 0.088f}), 3e-4f, 54, 0},
                                                        Stack{Shape::box({0.063f, 3e-4f, 0.088f}), 3e-4f, 30, 0.05},
                                                        Stack{Shape::cylinder(0.012f, 0.0017f), 0.0017f, 25, 0},
                                                        Stack{box_as_hull({0.2f, 0.001f, 0.3f}), 0.001f, 30, 0.01}}) {
        World world({.threads = 1});
        world.add(plane_at());
        std::vector<BodyId> ids;
        ids.reserve(count);
        for (int index = 0; index < count; ++index)
            ids.push_back(world.add({.shape = shape, .placement = {{0, drop + (index + 0.5) * thickness, 0}}}));
        world.advance(3);
        for (int index = 0; index < count; ++index) {
            const double below = index == 0 ? -thickness / 2 : position_of(world, ids[index - 1]).y;
            ASSERT_NEAR((position_of(world, ids[index]).y - below) / thickness, 0.955, 0.055)
                << index << " of " << count;
            ASSERT_TRUE(world.state(ids[index]).asleep) << count;
        }
        EXPECT_GT(position_of(world, ids.back()).y / ((count - 0.5) * thickness), 0.95) << count;
    }
}

TEST(Loads, ACardUnderATonneStaysOnAMesh) {
    World world;
    world.add({.shape = as_mesh(hills(20, 20, {2, 2}, 0)), .motion = Motion::fixed});
    const BodyId card = world.add({.shape = Shape::box({0.06f, 5e-4f, 0.09f}), .placement = {{0, 2.5e-4, 0}}});
    const BodyId block = world.add({.placement = {{0, 1, 0}}, .mass = 1000.0f});
    run_for(world, 2, [&] { ASSERT_GT(position_of(world, card).y, 0); });
    EXPECT_NEAR(position_of(world, block).y, 0.5, 1e-3);
}

TEST(Loads, ChainsHoldTenThousandTimesTheMassOfALink) {
    for (const float mass : {100.0f, 1000.0f}) {
        World world(kAwake);
        BodyId last;
        for (int index = 0; index <= 16; ++index) {
            const bool is_load = index == 16;
            const BodyId next = world.add({.shape = is_load ? Shape::sphere(0.25f) : Shape::box({0.12f, 0.02f, 0.02f}),
                                           .placement = {{index * 0.12 + (is_load ? 0.25 : 0.06), 0, 0}},
                                           .mass = is_load ? mass : 0.1f});
            world.add({.body = next, .other = last, .anchor = {index * 0.12, 0, 0}});
            last = next;
        }
        double longest = 0, highest = -1;
        run_for(world, 4, [&] {
            longest = std::max(longest, length(position_of(world, last)) - 0.25);
            if (world.step_count() > 60) highest = std::max(highest, position_of(world, last).y);
        });
        EXPECT_NEAR(longest / 1.92, 1, 0.002) << mass;
        // It swings back up to where it began, within 1% of its fall.
        EXPECT_NEAR(highest, 0, 0.01 * 2.17) << mass;
    }
}

TEST(Loads, APlaneLiftsWhatStartsInItAndStopsWhatComesFromBelow) {
    Dice dice(22);
    for (uint32_t kind = 0; kind < 16; ++kind) {
        World world;
        world.add(plane_at());
        const Shape shape = dice.convex(kind);
        const BodyId sunk = world.add({.shape = shape, .placement = {{3, kind < 8 ? 0 : -0.15, 3}, dice.rotation()}});
        const BodyId under = world.add({.shape = shape, .placement = {{9, -2, 0}}, .velocity = {0, 30, 0}});
        run_for(world, 2, [&] { ASSERT_LT(position_of(world, under).y, 0) << kind; });
        EXPECT_GT(position_of(world, sunk).y, 0.1) << kind;
        EXPECT_THAT(world.overlaps(Shape::box({20, 1, 20}), {{0, -0.501, 0}}), testing::IsEmpty()) << kind;
    }
}

TEST(Loads, AThrongInOnePlaceIsRefusedAndCanBeThinned) {
    World world;
    std::vector<BodyId> ids;
    ids.reserve(3000);
    for (int index = 0; index < 3000; ++index) ids.push_back(world.add(cube_at({7, index * 1e-4, 0})));
    const uint64_t before = world.hash();
    EXPECT_THAT(test::error_from([&] { world.step(); }), testing::HasSubstr("3000 bodies overlap at [7, "));
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(world.step_count(), 0);
    for (const BodyId id : std::span(ids).subspan(40)) world.remove(id);
    world.step();
    EXPECT_NE(world.hash(), before);
}

TEST(Sleeping, PairsThatWereSetAsideComeBack) {
    World world;
    const BodyId floor = world.add(ground());
    const BodyId lift =
        world.add({.shape = Shape::box({2, 1, 2}), .motion = Motion::kinematic, .placement = {{9, 0.5, 0}}});
    const BodyId rider = world.add(cube_at({9, 1.5, 0}));
    const BodyId cube = world.add(cube_at({0, 0.5, 0}));
    const BodyId hung = world.add(cube_at({9, 0.6, 4}));
    world.add({.type = JointType::fixed, .body = hung, .other = lift, .anchor = {9, 0.6, 4}});
    world.advance(2);
    ASSERT_TRUE(world.state(rider).asleep && world.state(cube).asleep && world.state(hung).asleep);
    EXPECT_EQ(world.contacts().size(), 8);

    world.set_velocity(lift, {0, 1, 0});
    world.advance(1);
    EXPECT_TRUE(world.events().empty());
    EXPECT_NEAR(position_of(world, rider).y, 2.5, 0.01);
    EXPECT_NEAR(position_of(world, hung).y, 1.6, 0.01);
    EXPECT_TRUE(world.state(cube).asleep);

    world.teleport(floor, {{0, -3, 0}});
    world.advance(2);
    EXPECT_NEAR(position_of(world, cube).y, -1.5, 0.01);
    EXPECT_EQ(world.events().size(), 2);
}

}  // namespace dewdrop::physics
