#include <dewdrop/scene.hpp>

#include "io/loading.hpp"

namespace dewdrop::test {
namespace {

TEST(Version1, SceneFileKeepsItsMeaning) {
    Warnings warnings;
    const Scene scene = load_scene(source_path("tests/io/data/v1/scene.toml"), {.on_warning = warnings.handler()});
    EXPECT_EQ(warnings.text, "");
    EXPECT_EQ(glm::uvec3(scene.render.width, scene.render.height, scene.render.samples), glm::uvec3(96, 64, 2));
    EXPECT_EQ(scene.camera.fov, 40);
    EXPECT_TRUE(scene.environment.image);
    EXPECT_TRUE(is_near(scene.environment.color, {0.5, 0.45, 0.4}));
    EXPECT_TRUE(is_near(scene.lights.at(1).direction, glm::normalize(glm::dvec3(-3, -4, -2))));
    EXPECT_EQ(scene.terrain->samples, glm::uvec2(17));
    EXPECT_EQ(scene.terrain->layers.at(1).slope.low, 20);
    EXPECT_TRUE(is_near(scene.objects.at(0).transform.matrix() * glm::dvec4(0, 0, 2, 1), {-1, 0, 0}));
    EXPECT_EQ(scene.objects.at(1).material->roughness, 0.4f);
    EXPECT_TRUE(scene.objects.at(1).body);
    EXPECT_EQ(scene.objects.at(2).copies.size(), 3);
    EXPECT_EQ(scene.joints.at(0).object, "crate");
    EXPECT_EQ(scene.crowds.at(0).characters.size(), 4);
    EXPECT_EQ(scene.crowds.at(0).model->clips.at(0).duration, 2);
    EXPECT_EQ(scene.emitters.at(0).emitter.rate, 50);
    EXPECT_EQ(scene.cloths.at(0).resolution, glm::uvec2(8, 4));
    EXPECT_EQ(scene.physics.gravity.y, -9);
}

}  // namespace
}  // namespace dewdrop::test
