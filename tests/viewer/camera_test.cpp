#include <dewdrop/simulation.hpp>

#include "support/vectors.hpp"
#include "viewer/navigator.hpp"
#include "viewer/projection.hpp"

namespace dewdrop::test {
namespace {

using viewer::CameraMode;
using viewer::Navigator;

constexpr glm::dvec3 kAhead{0, 0, -1};

Navigator navigator_at(const glm::dvec3& position, const glm::dvec3& target, CameraMode mode = CameraMode::orbit) {
    Camera camera{.position = position, .convergence = glm::distance(position, target)};
    camera.look_at(target);
    Navigator navigator;
    navigator.follow(camera);
    navigator.set_mode(mode);
    return navigator;
}

Object block(const glm::dvec3& position, const glm::dvec3& size) {
    return {.shape = Primitive{.size = size}, .transform = {position}};
}

TEST(ViewerCamera, OrbitsAndZoomsAboutItsPivotAndStopsAtThePoles) {
    Navigator navigator = navigator_at({1, 2, 8}, {1, 2, 3});
    navigator.turn({0.5, 0});
    EXPECT_TRUE(is_near(navigator.camera().position, {-4, 2, 3}));
    navigator.turn({0, 7});
    EXPECT_TRUE(is_near(navigator.camera().position, {1, 7, 3}));
    navigator.turn({0, -0.5});
    EXPECT_TRUE(is_near(navigator.camera().position, {-4, 2, 3})) << "the heading outlasts looking straight down";
    navigator.zoom(std::log(5) / std::log(1.15));
    EXPECT_TRUE(is_near(navigator.camera().position, {0, 2, 3}));
    navigator.zoom(1e4);
    navigator.zoom(-3);
    EXPECT_TRUE(is_near(navigator.pivot(), {1, 2, 3}));
    EXPECT_GT(navigator.camera().convergence, 0);
}

TEST(ViewerCamera, ItsLensStartsFocusedOnThePivotAndFollowsADoubleClick) {
    Navigator navigator = navigator_at({0, 0, 6}, {0, 0, 2});
    navigator.set_depth_of_field(true);
    EXPECT_GT(navigator.camera().f_number, 0);
    EXPECT_DOUBLE_EQ(navigator.camera().focus_distance, 4);
    navigator.focus({3, 0, 2});
    EXPECT_DOUBLE_EQ(navigator.camera().focus_distance, 5);
    navigator.set_depth_of_field(false);
    EXPECT_EQ(navigator.camera().f_number, 0);
}

TEST(ViewerCamera, PansWithThePointerAndFocusesOnWhatIsUnderIt) {
    for (const double ortho_height : {0.0, 3.0}) {
        Navigator navigator = navigator_at({4, 5, 6}, {0, 1, 0});
        Camera camera = navigator.camera();
        camera.ortho_height = ortho_height;
        navigator.set_camera(camera);
        navigator.pan({0.5, -0.25});
        const auto place_of_target = [&] {
            return glm::dvec3(
                viewer::place_of(viewer::projector_for(navigator.camera(), 2), 2, {0, 1, 0}).value_or(glm::dvec2(9)),
                0);
        };
        EXPECT_TRUE(is_near(place_of_target(), {0.75, 0.25, 0}));
        const Ray ray = viewer::ray_through(navigator.camera(), 2, {0.75, 0.25});
        EXPECT_TRUE(is_near(ray.origin + ray.direction * camera.convergence, {0, 1, 0}));
        navigator.focus({0, 1, 0});
        EXPECT_TRUE(is_near(place_of_target(), {0.5, 0.5, 0}));
        EXPECT_TRUE(is_near(navigator.pivot(), {0, 1, 0}));
    }
}

TEST(ViewerCamera, FollowsTheSceneUntilItIsMoved) {
    Navigator navigator = navigator_at({0, 0, 8}, {0, 0, 0}, CameraMode::fly);
    navigator.travel({0, 0, 0}, 1, nullptr);
    navigator.follow({.position = {0, 0, 4}, .convergence = 4});
    navigator.travel(kAhead, 0.5, nullptr);
    navigator.turn({1, 0});  // A right angle, with a field of 45 degrees.
    navigator.travel(kAhead + glm::dvec3(0, 1, 0), 1, nullptr);
    navigator.follow({});
    EXPECT_TRUE(is_near(navigator.camera().position, {2, 2, 3}));
    navigator.return_to_scene();
    navigator.follow({});
    EXPECT_TRUE(is_near(navigator.camera().position, {0, 0, 0}));

    Navigator impatient;
    impatient.travel(kAhead, 1, nullptr);
    impatient.follow({.position = {7, 8, 9}});
    EXPECT_TRUE(is_near(impatient.camera().position, {7, 8, 9})) << "a key while the scene loads loses nothing";
}

TEST(ViewerCamera, WalksOverTheTerrain) {
    const auto terrain = std::make_shared<const Terrain>(make_terrain({.samples = {33, 33}}));
    const Snapshot snapshot = Simulation({.terrain = terrain}).snapshot();
    const viewer::Ground ground(snapshot, snapshot);
    Navigator navigator = navigator_at({30, 900, 500}, {30, 0, 0}, CameraMode::walk);
    for (int leg = 1; leg <= 10; ++leg) {
        navigator.travel(kAhead, 20 / Navigator::kWalkingSpeed, &ground);
        const double z = 500 - 20 * leg;
        EXPECT_TRUE(is_near(navigator.camera().position, {30, height_at(*terrain, 30, z) + Navigator::kEyeHeight, z}));
    }
}

TEST(ViewerCamera, ClimbsStairsUnderARoofAndSlidesAlongWalls) {
    Scene scene{
        .objects = {block({0, -0.5, 0}, {40, 1, 40}), block({0, 5, 0}, {40, 1, 40}), block({0, 2, -10.5}, {40, 4, 1})}};
    for (int stair = 1; stair <= 5; ++stair)
        scene.objects.push_back(block({0, 0, -10}, {40, 0.4 * stair, 12.0 - stair}));
    const Snapshot snapshot = Simulation(scene).snapshot();
    const viewer::Ground ground(snapshot, snapshot);
    Navigator navigator = navigator_at({0, 3, 0}, {0, 0, -5}, CameraMode::walk);
    navigator.travel({0, 0, 0}, 0, &ground);
    EXPECT_TRUE(is_near(navigator.camera().position, {0, Navigator::kEyeHeight, 0}));
    navigator.travel({1, 1, -1}, 15 / Navigator::kWalkingSpeed, &ground);
    EXPECT_TRUE(is_near(navigator.camera().position, {15, 1 + Navigator::kEyeHeight, -9.7}, 0.15));
    EXPECT_NEAR(navigator.camera().position.y, 1 + Navigator::kEyeHeight, 1e-5);
}

}  // namespace
}  // namespace dewdrop::test
