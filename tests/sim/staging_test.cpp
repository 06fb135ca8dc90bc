// The camera and the lighting that a scene gets.

#include <dewdrop/walker.hpp>

#include "scene/crowd/expansion.hpp"
#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

glm::dvec3 view_axis(const Camera& camera) {
    return camera.rotation * glm::dvec3(0, 0, -1);
}

/// How far out the scene reaches in the picture: 1 is its edge.
double reach_in_picture(const Snapshot& snapshot, double aspect) {
    const Camera& camera = snapshot.camera;
    double reach = 0;
    for (const glm::dvec3& vertex : posed_vertices(with_crowds_expanded(snapshot))) {
        const glm::dvec3 seen = glm::conjugate(camera.rotation) * (vertex - camera.position);
        if (seen.z >= 0) return INFINITY;
        const double half_height = -seen.z * std::tan(glm::radians(camera.fov) / 2);
        reach = std::max({reach, std::abs(seen.y) / half_height, std::abs(seen.x) / (half_height * aspect)});
    }
    return reach;
}

TEST(Framing, FillsThePictureAtAnySizePlaceAndShape) {
    for (const glm::dvec3 size :
         {glm::dvec3(1e-4), glm::dvec3(3e3, 5e3, 2e3), glm::dvec3(9, 0.01, 9), glm::dvec3(1, 30, 1)}) {
        Simulation simulation({.objects = {{.shape = Primitive{.size = size}, .transform = {size * 1e4}}}});
        for (const double aspect : {0.5, 2.0})
            EXPECT_NEAR(reach_in_picture(simulation.snapshot(0, aspect), aspect), 0.9, 0.01);
    }
}

TEST(Framing, HoldsAWholeClipACrowdAndAnOrbit) {
    Scene scene = scene_of(make_walker());
    scene.objects[0].playbacks = {{.clip = "Run"}};
    for (const double orbit : {0.0, 45.0}) {
        scene.camera.orbit = orbit;
        Simulation simulation(scene);
        for (int step = 0; step < 20; ++step)
            EXPECT_NEAR(reach_in_picture(simulation.snapshot(step * 0.41, 1), 1), 0.8, 0.2);
    }
    const Scene crowded{.crowds = {make_crowd(make_walker(), {.count = 30})}};
    EXPECT_NEAR(reach_in_picture(Simulation(crowded).snapshot(0, 1), 1), 0.8, 0.2);
}

TEST(Framing, DoesNotDependOnTheLengthOfUp) {
    Scene scene{.camera = {.orbit = 45}, .objects = {{.shape = Primitive()}}};
    const glm::dvec3 expected = Simulation(scene).snapshot().camera.position;
    scene.camera.up *= 3;
    EXPECT_TRUE(is_near(Simulation(scene).snapshot().camera.position, expected));
}

TEST(Cameras, OrbitTheirTarget) {
    Simulation simulation({.camera = {.position = {{1, 2, 5}}, .target = {{1, 0, 0}}, .orbit = 30}});
    const Camera camera = simulation.snapshot(3).camera;
    EXPECT_TRUE(is_near(camera.position, {6, 2, 0}));
    EXPECT_TRUE(is_near(view_axis(camera), glm::normalize(glm::dvec3(-5, -2, 0))));
    EXPECT_EQ(simulation.duration(), 12);
}

TEST(Cameras, PassSmoothlyThroughTheKeysOfAPath) {
    Scene scene{.camera = {.target = {{0, 0, -9}}, .fov = 40}};
    scene.camera.path = {{0, {0, 0, 0}}, {1, {2, 0, 0}, {}, 60}, {3, {2, 4, 0}}, {4, {2, 4, 0}}};
    Simulation simulation(scene);
    const auto place_at = [&](double time) { return simulation.snapshot(time).camera.position; };
    EXPECT_TRUE(is_near(place_at(1), {2, 0, 0}));
    EXPECT_TRUE(is_near(place_at(3.5), {2, 4, 0}));
    EXPECT_TRUE(is_near(place_at(99), {2, 4, 0}));
    EXPECT_TRUE(is_near((place_at(1) - place_at(0.9999)) * 1e4, (place_at(1.0001) - place_at(1)) * 1e4, 0.01));
    EXPECT_EQ(simulation.snapshot(1).camera.fov, 60);
    EXPECT_TRUE(is_near(view_axis(simulation.snapshot(0).camera), {0, 0, -1}));
    EXPECT_EQ(simulation.duration(), 4);
}

TEST(Cameras, AndLightsInAModelMoveWithItsClip) {
    Model model{{{.name = "dolly"},
                 {.name = "wide", .parent = 0, .camera = Camera{.fov = 70}},
                 {.name = "close", .parent = 0, .light = Light{LightType::spot}, .camera = Camera{.fov = 20}}}};
    model.clips = {{"",
                    2,
                    {{.times = {0, 2}, .values = {0, 0, 0, 4, 0, 0}},
                     {0, Property::rotation, Interpolation::linear, {0, 2}, {0, 0, 0, 1, 1, 0, 0, 0}}}}};
    Scene scene = scene_of(model);
    const Snapshot snapshot = Simulation(scene).snapshot(1);
    EXPECT_EQ(snapshot.camera.fov, 70);
    EXPECT_TRUE(is_near(snapshot.camera.position, {2, 0, 0}));
    EXPECT_TRUE(is_near(view_axis(snapshot.camera), {0, 1, 0}));
    ASSERT_EQ(snapshot.lights.size(), 1);
    EXPECT_TRUE(is_near(snapshot.lights[0].position, {2, 0, 0}));
    EXPECT_TRUE(is_near(snapshot.lights[0].direction, {0, 0, -1}));

    scene.camera.node = "close";
    EXPECT_EQ(Simulation(scene).snapshot().camera.fov, 20);
    scene.camera.node = "far";
    EXPECT_THAT(error_from([&] { Simulation(scene).snapshot(); }), testing::HasSubstr(R"("wide", "close")"));
}

TEST(Cameras, WalkOnTheTerrain) {
    // A plane that rises by 1 m for each 2 m along X, from a height of 0 at X = -10.
    Scene scene{.terrain = std::make_shared<const Terrain>(Terrain{{2, 2}, {0, 10, 0, 10}, {20, 20}})};
    scene.camera = {.position = {{-4, 2, 0}}, .target = {{0, 2, 0}}, .on_terrain = true, .orbit = 90};
    Simulation orbiting(scene);
    EXPECT_TRUE(is_near(orbiting.snapshot(0).camera.position, {-4, 5, 0}));
    EXPECT_TRUE(is_near(view_axis(orbiting.snapshot(0).camera), glm::normalize(glm::dvec3(2, 1, 0))));
    EXPECT_TRUE(is_near(orbiting.snapshot(2).camera.position, {4, 9, 0}));
    EXPECT_TRUE(is_near(view_axis(orbiting.snapshot(2).camera), glm::normalize(glm::dvec3(-2, -1, 0))));

    scene.camera = {.rotation = {{1, 0, 0, 0}}, .on_terrain = true, .path = {{0, {-10, 2, 0}}, {4, {30, 2, 0}}}};
    Simulation walking(scene);
    EXPECT_TRUE(is_near(walking.snapshot(1).camera.position, {0, 7, 0}));
    EXPECT_TRUE(is_near(view_axis(walking.snapshot(1).camera), {0, 0, -1}));
    EXPECT_TRUE(is_near(walking.snapshot(4).camera.position, {30, 12, 0})) << "past the edge, at its height";
}

TEST(Emitters, FollowAJointAndRememberItsPathWhateverWasAskedBefore) {
    // The arm makes half a turn about Y in 2 s. The hand is 2 m out along it once the model is scaled.
    Model model{{{.name = "arm"}, {.name = "hand", .parent = 0, .transform = {{1, 0, 0}}}}};
    model.clips = {{"",
                    2,
                    {{0,
                      Property::rotation,
                      Interpolation::linear,
                      {0, 1, 2},
                      {0, 0, 0, 1, 0, std::sqrt(0.5f), 0, std::sqrt(0.5f), 0, 1, 0, 0}}}}};
    Scene scene = scene_of(model);
    scene.objects[0].name = "robot";
    scene.objects[0].transform = {.position = {0, 5, 0}, .scale = glm::dvec3(2)};
    scene.emitters = {{.emitter = {.life = 0.5f}, .position = {1, 0, 0}, .attachment = Attachment{"robot", "hand"}}};

    Simulation simulation(scene);
    for (const double time : {1.51, 0.7, 0.71, 1.9}) {
        const std::vector<Waypoint> path = simulation.snapshot(time).effects.at(0).path;
        EXPECT_LE(path.front().time, time - 0.5);
        EXPECT_EQ(path.back().time, time);
        EXPECT_NEAR(path.size(), 32, 1);
        for (const Waypoint& point : path) {
            const double angle = glm::radians(90 * point.time);
            const glm::dvec3 outward(std::cos(angle), 0, -std::sin(angle));
            EXPECT_TRUE(is_near(point.position, glm::dvec3(0, 5, 0) + 3.0 * outward, 1e-4));
            EXPECT_TRUE(is_near(point.rotation * glm::vec3(1, 0, 0), outward, 1e-4));
        }
    }
    scene.emitters[0].attachment = Attachment{"robot", "foot"};
    EXPECT_THAT(error_from([&] { Simulation{scene}; }), testing::HasSubstr(R"(no joint "foot"; it has "arm", "hand")"));
}

TEST(Lighting, TheSkyFollowsASunThatAModelTurns) {
    Model model{{{.light = Light{}}}};
    model.clips = {{"", 2, {{0, Property::rotation, Interpolation::step, {0, 1}, {0, 0, 0, 1, 0.6f, 0, 0, 0.8f}}}}};
    Scene scene = scene_of(model);
    scene.sky = 1;
    Simulation simulation(scene);
    const auto noon = simulation.snapshot(0).environment.image;
    EXPECT_EQ(simulation.snapshot(0.5).environment.image, noon);

    const Snapshot evening = simulation.snapshot(1.5);
    ASSERT_EQ(evening.lights.size(), 1);
    const auto truth = Simulation({.sky = 1, .lights = evening.lights}).snapshot().environment.image;
    const auto error_of = [&](const Image& sky) {
        double difference = 0, sum = 0;
        for (size_t i = 0; i < sky.values.size(); ++i) {
            difference += std::abs(sky.values[i] - truth->values[i]);
            sum += truth->values[i];
        }
        return difference / sum;
    };
    EXPECT_LT(error_of(*evening.environment.image), 0.01);
    EXPECT_GT(error_of(*noon), 0.1);
}

TEST(Lighting, IsAddedOnlyToASceneWithNone) {
    const Scene unlit{.objects = {{.shape = Primitive()}}};
    const auto has_studio = [](const Scene& scene) {
        return Simulation(scene).snapshot().environment.image != nullptr;
    };
    EXPECT_TRUE(has_studio(unlit));
    const Texture dim{std::make_shared<const Bitmap>(Bitmap{1, 1, {100, 100, 100, 255}})};
    for (const Material& glowing :
         {Material{.emission = glm::vec3(1)}, Material{.emission = glm::vec3(5), .emission_texture = dim}})
        EXPECT_TRUE(
            has_studio({.objects = {{.shape = Primitive(), .material = std::make_shared<const Material>(glowing)}}}));

    Scene with_light = unlit, with_environment = unlit, with_lamp = unlit;
    with_light.lights.emplace_back();
    with_environment.environment.color = glm::vec3(1);
    with_lamp.objects[0].material = std::make_shared<const Material>(Material{.emission = {0, 1.5f, 0}});
    for (const Scene& scene : {with_light, with_environment, with_lamp}) {
        EXPECT_FALSE(has_studio(scene));
        EXPECT_EQ(Simulation(scene).snapshot().lights.size(), scene.lights.size());
    }
}

}  // namespace
}  // namespace dewdrop::test
