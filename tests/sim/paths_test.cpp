// Objects and lights that move by keys, or over the terrain, as a scene file gives them.
#include <dewdrop/simulation.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

Scene scene_from(const std::string& text) {
    return load_scene(ScratchFolder().write("a.toml", text));
}

glm::dmat4x3 placement_at(Simulation& simulation, double time, size_t drawable = 0, size_t copy = 0) {
    return simulation.snapshot(time).drawables->at(drawable)->transforms.at(copy);
}

TEST(Paths, AnObjectPassesThroughItsKeysAndLoops) {
    Simulation simulation(scene_from(R"(
        [[object]]
        shape = "box"
        scale = 2
        loop_path = true
        face_ahead = true
        path = [{ time = 1, position = [0, 0, 0] }, { time = 2, scale = 3 }, { time = 3, position = [4, 0, 0] },
                { time = 4, position = [4, 0, 0], scale = 1 }, { time = 5, position = [4, 0, -2] }])"));
    EXPECT_EQ(simulation.duration(), 5);
    EXPECT_TRUE(is_near(placement_at(simulation, 3)[3], {4, 0, 0}));
    EXPECT_TRUE(is_near(placement_at(simulation, 3.5)[3], {4, 0, 0})) << "it waits";
    EXPECT_TRUE(is_near(placement_at(simulation, 3.5)[2], {1.5, 0, 0})) << "and faces the way that it came";
    EXPECT_TRUE(is_near(placement_at(simulation, 4.5)[2], {0, 0, -1}));
    EXPECT_TRUE(is_near(placement_at(simulation, 10.2)[3], placement_at(simulation, 2.2)[3]));
}

TEST(Paths, ABodyOnOnePushesOthers) {
    Simulation simulation(scene_from(R"(
        physics.gravity = [0, 0, 0]
        object = [{ shape = "box", body = true, path = [{ time = 0, position = [-3, 0, 0] }, { time = 3, position = [3, 0, 0] }] },
                  { shape = "box", body = { linear_damping = 50 } }])"));
    EXPECT_TRUE(is_near(placement_at(simulation, 2.5, 1)[3], {3, 0, 0}, 0.02));
}

TEST(Paths, WhatMovesOnTheTerrainKeepsItsHeightOverIt) {
    const Scene scene = scene_from(R"(
        terrain = { noise = { feature_size = 15 }, size = 40, samples = 33, height = [0, 6] }
        object = [{ shape = "box", on_terrain = true, position = [1, 0.5, 2], body = { mass = 0, velocity = [0, 0, 1.2] } },
                  { shape = "box", on_terrain = true, position = [3, 0, 3], path = [{ time = 0, position = [-9, 1, 0] }, { time = 9, position = [9, 1, 5] }] },
                  { shape = "box", on_terrain = true, grid = { count = [2, 1, 1], spacing = 5 }, path = [{ time = 0, position = [1, 2, 0] }, { time = 9, position = [0, 2, 9] }] }])");
    Simulation simulation(scene);
    for (const double time : {0.0, 2.5, 7.0}) {
        for (const auto& [object, copy, height] : {std::tuple(0, 0, 0.5), {1, 0, 1.0}, {2, 1, 2.0}}) {
            const glm::dvec3 place = placement_at(simulation, time, object, copy)[3];
            EXPECT_NEAR(place.y - height_at(*scene.terrain, place.x, place.z), height, 1e-9)
                << object << " at " << time;
        }
    }
}

TEST(Paths, LightsMoveAndTheSkyFollowsItsSun) {
    Simulation simulation(scene_from(R"(
        environment.sky = true
        light = [{ path = [{ time = 0, direction = [1, -1, 0], intensity = 1 }, { time = 2, direction = [-1, -1, 0], intensity = 3 }] },
                 { type = "spot", target = [0, 0, 0], position = [0, 1, 0], path = [{ time = 0, position = [0, 2, 0] }, { time = 1, position = [3, 4, 0] }] }])"));
    const Snapshot noon = simulation.snapshot(1);
    EXPECT_TRUE(is_near(noon.lights[0].direction, {0, -1, 0}));
    EXPECT_EQ(noon.lights[0].intensity, 2);
    EXPECT_TRUE(is_near(noon.environment.sun_disc.value().toward, {0, 1, 0}));
    EXPECT_TRUE(is_near(noon.lights[1].direction, {-0.6, -0.8, 0}));
    EXPECT_NE(noon.environment.image, simulation.snapshot(2).environment.image);
}

TEST(Paths, MistakesAreNamed) {
    const auto error_in = [](const std::string& text) { return error_from([&] { Simulation(scene_from(text)); }); };
    EXPECT_THAT(error_in("object = [{ shape = 'box', path = [{ time = 1 }, { time = 1 }] }]"),
                HasSubstr("path.1.time: it must be later"));
    EXPECT_THAT(error_in("object = [{ shape = 'box', body.mass = 1, path = [{ time = 1 }] }]"),
                HasSubstr("cannot have a mass"));
    EXPECT_THAT(
        error_in("light = [{ type = 'point', grid = { count = [2, 1, 1], spacing = 1 }, path = [{ time = 1 }] }]"),
        HasSubstr("with copies"));
}

}  // namespace
}  // namespace dewdrop::test
