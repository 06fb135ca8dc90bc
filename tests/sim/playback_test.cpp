#include <dewdrop/walker.hpp>

#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

/// A cube that "East" moves 1 m/s along X for 2 s, and "Up" 1 m/s along Y for 4 s.
Scene slider_playing(std::vector<Playback> playbacks) {
    const Part cube{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
    Scene scene = scene_of({.nodes = {{.name = "cube", .transform = {{0, 0, 7}}, .parts = {cube}}},
                            .clips = {{"East", 2, {{.times = {0, 2}, .values = {0, 0, 0, 2, 0, 0}}}},
                                      {"Up", 4, {{.times = {0, 4}, .values = {0, 0, 0, 0, 4, 0}}}}}});
    scene.objects[0].name = "slider";
    scene.objects[0].playbacks = std::move(playbacks);
    return scene;
}

glm::dvec3 last_place(const Scene& scene, double time) {
    return Simulation(scene).snapshot(time).drawables->back()->transforms.back()[3];
}

TEST(Playback, LoopsTheFirstClipUnlessToldOtherwise) {
    EXPECT_TRUE(is_near(last_place(slider_playing({{}}), 4.5), {0.5, 0, 0}));
    EXPECT_TRUE(is_near(last_place(slider_playing({{.clip = "Up"}}), 3), {0, 3, 0}));
    EXPECT_TRUE(is_near(last_place(slider_playing({{.loop = false}}), 4.5), {2, 0, 0}));
    EXPECT_TRUE(is_near(last_place(slider_playing({}), 1), {0, 0, 7}));
}

TEST(Playback, TakesAStartASpeedAndAnOffset) {
    const Scene scene = slider_playing({{.start = 1, .speed = 0.5, .offset = 0.25}});
    EXPECT_TRUE(is_near(last_place(scene, 0), {0.25, 0, 0}));
    EXPECT_TRUE(is_near(last_place(scene, 3), {1.25, 0, 0}));
    EXPECT_TRUE(is_near(last_place(slider_playing({{.speed = -1}}), 0.5), {1.5, 0, 0}));
    EXPECT_EQ(Simulation(scene).duration(), 5);
}

TEST(Playback, CrossFadesWhileBothClipsRun) {
    const Scene scene = slider_playing({{}, {.clip = "Up", .start = 1, .fade = 0.8}, {.clip = "East", .start = 3}});
    EXPECT_TRUE(is_near(last_place(scene, 1), {1, 0, 0}));
    EXPECT_TRUE(is_near(last_place(scene, 1.2), {1.2 * 0.75, 0.2 * 0.25, 0}));
    EXPECT_TRUE(is_near(last_place(scene, 2.5), {0, 1.5, 0}));
    EXPECT_TRUE(is_near(last_place(scene, 3), {0, 0, 0}));
}

TEST(Playback, RefusesUnknownClipsAndDisorder) {
    const auto error_for = [](const std::vector<Playback>& playbacks) {
        return error_from([&] { last_place(slider_playing(playbacks), 0); });
    };
    EXPECT_THAT(error_for({{.clip = "West"}}),
                HasSubstr(R"(object "slider": there is no clip "West"; the model has "East", "Up")"));
    EXPECT_THAT(error_for({{.start = 2}, {.start = 1}}), HasSubstr("starts earlier"));
    EXPECT_THAT(error_for({{.speed = NAN}}), HasSubstr("not finite"));
}

TEST(Attachments, FollowAJointWithoutItsScale) {
    Scene scene = slider_playing({{}});
    scene.objects[0].transform = {{0, 0, 0}, glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 0, 1)), glm::dvec3(3)};
    scene.objects.push_back(
        {.shape = Primitive(), .transform = {{1, 0, 0}}, .attachment = Attachment{"slider", "cube"}});
    EXPECT_TRUE(is_near(last_place(scene, 1), {0, 4, 0}));
    EXPECT_TRUE(is_near(Simulation(scene).snapshot(1).drawables->back()->transforms[0][0], {0, 1, 0}));

    scene.objects[0].copies = {{}, {{10, 0, 0}}};
    EXPECT_TRUE(is_near(last_place(scene, 1), {10, 4, 0}));

    scene.objects[1].attachment = Attachment{"slider", "hand"};
    EXPECT_THAT(error_from([&] { last_place(scene, 0); }), HasSubstr(R"(no joint "hand"; it has "cube")"));
}

TEST(Snapshots, ShareWhatDidNotMove) {
    Scene scene = slider_playing({{}});
    scene.objects.push_back({.shape = Primitive()});
    scene.crowds.push_back(make_crowd(make_walker()));
    Simulation moving(scene);
    const Snapshot before = moving.snapshot(0), after = moving.snapshot(1);
    EXPECT_NE(before.drawables->front(), after.drawables->front());
    EXPECT_EQ(before.drawables->back(), after.drawables->back());
    EXPECT_EQ(before.crowds, after.crowds);
    EXPECT_EQ(after.crowds.at(0)->object_id, 3);

    Simulation still(slider_playing({}));
    const Snapshot first = still.snapshot(0);
    EXPECT_EQ(first.drawables, still.snapshot(1).drawables);
}

TEST(Snapshots, DoNotDependOnEarlierOnes) {
    Scene scene = scene_of(make_walker());
    scene.objects[0].name = "walker";
    scene.objects[0].playbacks.push_back({.clip = "Run", .start = 0.5, .fade = 1});
    scene.objects.push_back({.shape = Primitive(), .attachment = Attachment{"walker", "hand.R"}});
    scene.camera.orbit = 20;
    Simulation wandering(scene);
    for (const double time : {3.0, 0.1, 0.9, 2.0}) wandering.snapshot(time, time);
    const Snapshot late = wandering.snapshot(0.9), fresh = Simulation(scene).snapshot(0.9);
    EXPECT_EQ(posed_vertices(late), posed_vertices(fresh));
    EXPECT_EQ(late.camera.position, fresh.camera.position);
    EXPECT_EQ(late.lights.at(0), fresh.lights.at(0));
}

}  // namespace
}  // namespace dewdrop::test
