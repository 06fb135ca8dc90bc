// Clips that hide nodes, and that change lights, cameras and materials.
#include <gtest/gtest.h>

#include <dewdrop/simulation.hpp>

namespace dewdrop::test {
namespace {

/// A root with a camera, over a box that carries a light.
Scene lamp_scene(std::vector<Clip> clips, bool is_visible = true) {
    const Part box{std::make_shared<const Mesh>(make_mesh({})),
                   std::make_shared<const Material>(Material{.name = "shade", .roughness = 0.5f})};
    const Model model{
        .nodes = {{.camera = Camera(), .visible = is_visible}, {.parent = 0, .parts = {box}, .light = Light()}},
        .clips = std::move(clips)};
    return {.studio_lighting = false, .objects = {{.model = std::make_shared<const Model>(model)}}};
}

TEST(AnimatedFields, AHiddenNodeHidesThePartsAndLightsBelowIt) {
    const Snapshot hidden = Simulation(lamp_scene({}, false)).snapshot();
    EXPECT_TRUE(hidden.drawables->empty());
    EXPECT_TRUE(hidden.lights.empty());

    Simulation blinking(
        lamp_scene({{"blink", 2, {{0, Property::visible, Interpolation::step, {0, 1}, {0, 1}}}}}, false));
    for (const double time : {0.5, 1.5, 2.5}) {
        const Snapshot snapshot = blinking.snapshot(time);
        EXPECT_EQ(snapshot.drawables->at(0)->transforms.size(), time == 1.5 ? 1 : 0);
        EXPECT_EQ(snapshot.lights.at(0).intensity, time == 1.5 ? 1 : 0);
    }
}

TEST(AnimatedFields, FollowTheirKeysAndFadeBetweenClips) {
    const Clip change{"change",
                      4,
                      {{0, Property::material, Interpolation::linear, {0, 2}, {0, 1}, "roughness", "shade"},
                       {1, Property::light, Interpolation::linear, {0, 2}, {0, 8}, "intensity"},
                       {0, Property::camera, Interpolation::linear, {0, 2}, {20, 60}, "fov"}}};
    Scene scene = lamp_scene({change, {"rest", 1}});
    scene.objects[0].playbacks = {{"change"}, {.clip = "rest", .start = 3, .fade = 1}};
    Simulation simulation(scene);
    const Snapshot early = simulation.snapshot(0.5);
    EXPECT_EQ(early.drawables->at(0)->material->roughness, 0.25f);
    EXPECT_EQ(early.lights.at(0).intensity, 2);
    EXPECT_EQ(early.camera.fov, 30);

    const auto material_at = [&](double time) { return simulation.snapshot(time).drawables->at(0)->material; };
    const auto held = material_at(2.25);
    EXPECT_EQ(material_at(2.75), held) << "a material that does not change is not uploaded again";
    EXPECT_EQ(material_at(3.5)->roughness, 0.75f);
}

}  // namespace
}  // namespace dewdrop::test
