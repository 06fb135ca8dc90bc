#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "helpers.hpp"

namespace dewdrop::physics {

namespace {

/// A large island, many small ones, a mesh, joints, bounces, cards, a character and two cloths.
void fill_busy_world(World& world) {
    add_all(world, pyramid(9));
    for (BodySettings body : mixed_on_mesh(200)) {
        body.placement.position += dvec3(60, 1, 0);
        body.restitution = 0.3f;
        const BodyId id = world.add(body);
        if (id.index % 16 == 0) world.add({.body = id, .anchor = body.placement.position + dvec3(1, 0, 0)});
    }
    BodyId last;
    for (int index = 0; index < 6; ++index) {
        world.add({.shape = Shape::box({0.1f, 5e-4f, 0.1f}), .placement = {{-30, 0.01 + 1e-3 * index, 0}}});
        const BodyId link = world.add({.shape = Shape::cylinder(0.1f, 0.3f), .placement = {{-40 + index, 2, 0}}});
        world.add({.type = JointType::hinge,
                   .body = link,
                   .other = last,
                   .anchor = {-40.5 + index, 2, 0},
                   .motor = JointMotor{1},
                   .break_torque = 1.2e3f});
        last = link;
    }
    world.walk(world.add_character({.position = {-32, 0, 0}}), {2, 0, 0});
    for (const double x : {0.0, 60.0}) {
        ClothSettings cloth = hanging_cloth(13);
        cloth.placement.position = {x, 4, 1};
        cloth.fabric.self_collision = true;
        world.add(cloth);
    }
}

uint64_t hash_after(double seconds, const std::function<void(World&)>& fill, uint32_t threads, bool wide_simd = true) {
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(static_cast<int>(threads)).execute([&] {
        World world({.wind = {3, 0, 1}, .threads = threads, .wide_simd = wide_simd});
        fill(world);
        world.advance(seconds);
        return world.hash();
    });
}

template <typename Action>
void expect_refused(const Action& action, const std::string& words) {
    EXPECT_THAT(test::error_from(action), testing::HasSubstr(words));
}

}  // namespace

TEST(World, SameBitsWithAnyThreadsAndSimdWidth) {
    const uint64_t expected = hash_after(2, fill_busy_world, 1);
    EXPECT_EQ(hash_after(2, fill_busy_world, 1, false), expected);
    for (const uint32_t threads : {2, 3}) EXPECT_EQ(hash_after(2, fill_busy_world, threads), expected) << threads;
}

TEST(World, LargeIslandHasTheSameBitsHoweverItIsShared) {
    for (const bool shuffled : {false, true}) {
        BodyList bodies = pyramid(13);
        for (BodySettings& body : std::span(bodies).subspan(1))
            body.placement.position.y = body.placement.position.y * 0.8 + 0.2;
        for (size_t index = 1; shuffled && index < bodies.size(); ++index)
            std::swap(bodies[index], bodies[index * 7919 % bodies.size()]);
        const auto fill = [&](World& world) { add_all(world, bodies); };
        const uint64_t expected = hash_after(0.1, fill, 1);
        for (const uint32_t threads : {2, 6}) EXPECT_EQ(hash_after(0.1, fill, threads), expected) << threads;
    }
}

TEST(World, LargeClothsHaveTheSameBitsHoweverTheyAreShared) {
    const auto fill = [](World& world) {
        world.add(ground());
        world.add({.shape = Shape::capsule(0.003f, 1), .motion = Motion::fixed, .placement = {{0.1, -0.4, 0}}});
        world.add(ball_at({0, 0.3, -0.2}, 0.1f));
        for (const double height : {0.12, 0.15}) {
            ClothSettings cloth = hanging_cloth(56);
            cloth.placement.position.y = height;
            world.add(cloth);
        }
    };
    const uint64_t expected = hash_after(0.3, fill, 1);
    for (const uint32_t threads : {2, 3}) EXPECT_EQ(hash_after(0.3, fill, threads), expected) << threads;
}

TEST(World, RestoredWorldRepeatsItsFuture) {
    World world({.threads = 1});
    fill_busy_world(world);
    world.advance(1);
    const SavedWorld saved = world.save();
    const uint64_t at_save = world.hash();
    world.advance(0.5);
    ASSERT_NE(world.hash(), at_save);

    World other({.threads = 1});
    other.restore(saved);
    EXPECT_EQ(other.hash(), at_save);
    run_for(other, 0.5, [&] { ASSERT_TRUE(other.cast({{0, 50, 0}})); });
    EXPECT_EQ(other.hash(), world.hash());
}

TEST(World, InterpolatesForDisplay) {
    World world(kWeightless);
    const BodyId body = world.add({.velocity = {60, 0, 0}, .angular_velocity = {0, 6, 0}});
    const float blend = world.advance(2.25 / 60);
    EXPECT_EQ(world.step_count(), 2);
    EXPECT_NEAR(blend, 0.25, 1e-6);
    EXPECT_NEAR(world.state(body, blend).placement.position.x, 1.25, 1e-5);
    EXPECT_NEAR(angle(world.state(body, blend).placement.rotation), 0.125, 1e-4);
    EXPECT_NEAR(world.advance(0.75 / 60), 0, 1e-6);
    EXPECT_EQ(world.step_count(), 3);
}

TEST(World, ReportsContactsAndEvents) {
    World world;
    const BodyId floor = world.add(ground());
    const BodyId cube = world.add(cube_at({0, 1.5, 0}));
    world.advance(2);
    ASSERT_EQ(world.events().size(), 1);
    const ContactEvent began = world.events()[0];
    EXPECT_EQ(began.type, ContactEvent::Type::began);
    EXPECT_EQ(std::pair(began.first, began.second), std::pair(floor, cube));
    EXPECT_NEAR(began.speed, std::sqrt(2 * kGravity), 0.2);
    EXPECT_NEAR(began.point.y, 0, 0.01);

    float weight = 0;
    for (const Contact& contact : world.contacts()) weight += contact.force;
    EXPECT_EQ(world.contacts().size(), 4);
    EXPECT_NEAR(weight, kGravity, 0.01);

    world.remove(cube);
    const BodyId next = world.add(cube_at({9, 9, 9}));
    world.step();
    ASSERT_EQ(world.events().size(), 1);
    EXPECT_EQ(world.events()[0].type, ContactEvent::Type::ended);
    EXPECT_EQ(world.events()[0].second, cube);
    EXPECT_TRUE(world.contains(next));
}

TEST(World, LayersAndTeleports) {
    World world;
    world.add(ground());
    BodySettings ghost = cube_at({0, 1, 0});
    ghost.collides_with = 2;
    const BodyId body = world.add(ghost);
    world.advance(1);
    EXPECT_LT(position_of(world, body).y, -3);
    world.teleport(body, {{7, 3, 0}});
    EXPECT_EQ(world.cast({{7, 9, 0}}).value().body, body);
    EXPECT_FALSE(world.cast({.origin = {7, 9, 0}, .layers = 4}));
}

TEST(World, StaleHandlesAreRefused) {
    World world;
    const BodyId old = world.add(BodySettings{});
    world.remove(old);
    world.step();
    EXPECT_EQ(world.add(BodySettings{}).index, old.index);
    EXPECT_FALSE(world.contains(old));
    expect_refused([&] { world.state(old); }, "body was removed");
    expect_refused([&] { world.remove(JointId{}); }, "joint handle is null");
}

TEST(World, BadInputIsRefusedByName) {
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    World world;
    const uint64_t empty = world.hash();
    expect_refused([&] { world.add({.mass = -1.0f}); }, "mass is -1");
    expect_refused([&] { world.add({.mass = kNan}); }, "mass is nan");
    expect_refused([&] { world.add({.velocity = {0, kNan, 0}}); }, "velocity is [0, nan, 0]");
    expect_refused([&] { world.add(cube_at({kNan, 0, 0})); }, "position");
    expect_refused([&] { world.add({.placement = {dvec3(0), {0, 0, 0, 0}}, .mass = 1.0f}); }, "rotation");
    expect_refused([&] { world.add({.restitution = 2}); }, "restitution");
    expect_refused([&] { world.add({.shape = as_mesh(hills(1, 1, {1, 1}, 0))}); }, "cannot be a dynamic body");
    expect_refused([] { Shape::box({1, 0, 1}); }, "size is 0");
    expect_refused([] { Shape::sphere(kNan); }, "radius is nan");
    expect_refused([] { Shape::capsule(1, 1); }, "height");
    expect_refused([] { box_as_hull({1, 0, 1}); }, "hull is flat");
    expect_refused([] { box_as_hull({0, 0, 0}); }, "hull is flat");
    expect_refused([] { Shape::compound({}); }, "no parts");
    expect_refused([] { Shape::mesh(std::vector<vec3>(3), std::vector<uint32_t>{0, 1, 3}); }, "index 3");
    expect_refused([] { Shape::mesh(std::vector<vec3>(3), std::vector<uint32_t>{0, 1, 2}); }, "zero size");
    expect_refused([] { Shape::height_field({2, 2, {1, 1}, {0, 0, 0}}); }, "3 heights");
    expect_refused([] { ClothMesh::grid({1, 1}, {1, 5}); }, "resolution is 1");
    expect_refused([&] { world.add({.mesh = ClothMesh::grid({1, 1}, {2, 2}), .pins = {{4}}}); }, "vertex 4");
    expect_refused([] { World({.rate = 0}); }, "rate is 0");
    expect_refused([&] { world.advance(kNan); }, "time to advance");
    EXPECT_EQ(world.hash(), empty);
}

}  // namespace dewdrop::physics
