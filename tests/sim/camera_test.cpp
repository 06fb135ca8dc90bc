// Named cameras, cameras that ride on objects, and paths that turn.

#include <dewdrop/projector.hpp>
#include <dewdrop/walker.hpp>

#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

glm::dquat yaw_by(double degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::dvec3(0, 1, 0));
}

double degrees_between(const glm::dquat& one, const glm::dquat& other) {
    const glm::dquat turn = glm::conjugate(one) * other;
    return glm::degrees(2 * std::atan2(glm::length(glm::dvec3(turn.x, turn.y, turn.z)), std::abs(turn.w)));
}

TEST(Cameras, AreChosenByNameAtTheLastSnapshotsTime) {
    Scene scene{.camera = {.position = {{0, 0, 5}}, .name = "front"}, .objects = {{.shape = Primitive{}}}};
    scene.other_cameras = {{.path = {{0, {1, 0, 0}}, {4, {9, 0, 0}}}, .name = "dolly"}};
    Simulation simulation(scene);
    const Snapshot snapshot = simulation.snapshot(1);
    EXPECT_EQ(simulation.camera("front"), snapshot.camera);
    EXPECT_TRUE(is_near(simulation.camera("dolly").position, {3, 0, 0}));
    EXPECT_EQ(simulation.duration(), 4);
    EXPECT_THAT(error_from([&] { simulation.camera("top"); }), testing::HasSubstr(R"(has "front", "dolly")"));

    scene.other_cameras.push_back({.name = "front"});
    EXPECT_THAT(error_from([&] { Simulation{scene}; }), testing::HasSubstr("no other camera"));
}

TEST(Cameras, RideOnAJointAsAnAttachedObjectDoes) {
    Scene scene = scene_of(make_walker());
    scene.objects[0].name = "walker";
    scene.objects[0].transform = {{3, 0, 1}, yaw_by(40), glm::dvec3(2)};
    const Attachment on_joint{"walker",
                              scene.objects[0].model->nodes[scene.objects[0].model->skins[0].joints.back()].name};
    const Transform mount{{0.1, 0.2, 0.3}, yaw_by(30)};
    scene.objects.push_back({.shape = Primitive{}, .transform = mount, .attachment = on_joint});
    scene.camera = {.position = mount.position, .rotation = mount.rotation, .attachment = on_joint};
    Simulation simulation(scene);
    for (const double time : {0.0, 0.3, 0.7}) {
        const Snapshot snapshot = simulation.snapshot(time);
        const glm::dmat4x3& marker = snapshot.drawables->back()->transforms.at(0);
        EXPECT_TRUE(is_near(snapshot.camera.position, marker[3]));
        EXPECT_LT(degrees_between(snapshot.camera.rotation, glm::quat_cast(glm::dmat3(marker))), 1e-6);
    }
    scene.camera.attachment = {"nobody"};
    EXPECT_THAT(error_from([&] { Simulation{scene}; }), testing::HasSubstr("no object is named \"nobody\""));
}

TEST(Cameras, FrameTheirSubjectAndNotTheFloor) {
    const Object vase{.name = "vase", .shape = Primitive{}, .transform = {{3, 0.5, 1}}};
    const Object lamp{.name = "lamp", .shape = Primitive{}, .transform = {{-6, 0.5, 0}}};
    const Object floor{.name = "floor", .shape = Primitive{.type = PrimitiveType::plane, .size = glm::dvec3(50)}};
    const auto eye_of = [](const Scene& scene) { return Simulation(scene).snapshot().camera.position; };
    const glm::dvec3 alone = eye_of({.objects = {vase}});
    EXPECT_TRUE(is_near(eye_of({.objects = {floor, vase}}), alone));
    EXPECT_TRUE(is_near(eye_of({.camera = {.subject = {"vase"}}, .objects = {floor, lamp, vase}}), alone));
    EXPECT_GT(glm::length(eye_of({.camera = {.subject = {"floor"}}, .objects = {floor, vase}})), 50);
    EXPECT_THAT(error_from([&] {
                    eye_of({.camera = {.subject = {"jug"}}, .objects = {floor, vase}});
                }),
                testing::AllOf(testing::HasSubstr("\"jug\""), testing::HasSubstr(R"(has "floor", "vase")")));
}

TEST(Cameras, KeepAMovingObjectInFocus) {
    Scene scene{
        .camera = {.position = {{0, 0, 9}}, .target = glm::dvec3(0), .f_number = 2},
        .objects = {{.name = "cart", .shape = Primitive{}, .body = RigidBody{.mass = 0, .velocity = {1, 0, 2}}}}};
    EXPECT_EQ(Simulation(scene).snapshot(1).camera.focus_distance, 9);
    scene.camera.focus = {"cart"};
    EXPECT_NEAR(Simulation(scene).snapshot(1).camera.focus_distance, 7, 1e-5);
    scene.camera.focus = {"horse"};
    EXPECT_THAT(error_from([&] { Simulation{scene}; }), testing::HasSubstr(R"(has "cart")"));
}

TEST(Cameras, FallWithTheBodyThatCarriesThem) {
    Simulation simulation({.camera = {.attachment = Attachment{"crate"}},
                           .objects = {{.name = "crate", .shape = Primitive{}, .body = RigidBody{.mass = 1}}}});
    const Snapshot snapshot = simulation.snapshot(1);
    EXPECT_LT(snapshot.camera.position.y, -4);
    EXPECT_TRUE(is_near(snapshot.camera.position, snapshot.drawables->at(0)->transforms.at(0)[3]));
}

TEST(Cameras, TurnEvenlyThroughTheirKeysTheShortWay) {
    Scene scene;
    for (const double time : {0.0, 1.0, 2.5, 3.0})
        scene.camera.path.push_back({.time = time, .rotation = yaw_by(100 * time) * (time == 1 ? -1.0 : 1.0)});
    Simulation simulation(scene);
    for (int step = 0; step <= 30; ++step)
        EXPECT_LT(degrees_between(simulation.snapshot(step / 10.0).camera.rotation, yaw_by(10.0 * step)), 1e-6);
}

TEST(Cameras, TurnWithoutAJoltAtAKeyAndWaitBetweenEqualOnes) {
    const glm::dquat rolled = glm::angleAxis(1.0, glm::dvec3(0, 0, 1));
    Simulation simulation({.camera = {.path = {{.time = 0, .target = {{1, 0, 0}}},
                                               {.time = 1, .rotation = yaw_by(-20)},
                                               {.time = 3, .rotation = rolled},
                                               {.time = 4, .rotation = rolled}}}});
    const auto at = [&](double time) { return simulation.snapshot(time).camera.rotation; };
    EXPECT_LT(degrees_between(at(0), yaw_by(-90)), 1e-6);
    EXPECT_LT(degrees_between(at(1), yaw_by(-20)), 1e-6);
    EXPECT_LT(degrees_between(at(3.5), rolled), 1e-6);
    const glm::dquat arriving = glm::conjugate(at(1 - 1e-4)) * at(1), leaving = glm::conjugate(at(1)) * at(1 + 1e-4);
    EXPECT_LT(degrees_between(arriving, leaving), 0.01 * degrees_between(arriving, yaw_by(0)));
}

TEST(Cameras, OfEveryLensHoldTheWholeSceneWhenTheirViewIsChosen) {
    const SceneCamera cameras[] = {{.intrinsics = Intrinsics{900, 700, 280, 260}, .distortion = {-0.1}},
                                   {.fov = 60, .projection = Projection::fisheye},
                                   {.projection = Projection::fisheye}};
    for (const SceneCamera& camera : cameras) {
        Simulation simulation({.camera = camera, .objects = {{.shape = Primitive{}}}});
        const Snapshot snapshot = simulation.snapshot(0, 4.0 / 3);
        const Projector projector(snapshot.camera, {640, 480});
        for (const glm::dvec3& vertex : posed_vertices(snapshot)) {
            const glm::dvec2 pixel = projector.project(vertex).value_or(glm::dvec2(-1));
            EXPECT_EQ(pixel, glm::clamp(pixel, {0, 0}, {639, 479}));
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
