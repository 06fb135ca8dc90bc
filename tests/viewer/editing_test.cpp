// Edits on their way to a scene file, without a window.

#include <random>

#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/vectors.hpp"
#include "viewer/editing/gizmo.hpp"
#include "viewer/editing/scene_keys.hpp"

namespace dewdrop::test {
namespace {

// The scene that is loaded from the edited text is the one that the edits showed.
TEST(ViewerEditing, WhatIsWrittenLoadsAsWhatWasShown) {
    const ScratchFolder folder;
    folder.write("paint.glsl", "uniform vec2 amount = vec2(1); void surface(inout Surface s) { s.color.rg = amount; }");
    const SceneText text(folder.write("a.toml", R"(
        environment = { sky = true, intensity = 2 }
        light = [{ type = "spot", position = [0, 3, 0], target = [1, 0, 0] }]
        [[object]]
        name = "base"
        shape = "walker"
        rotation = [10, 20, 30]
        scale = [1, 2, 1]
        [[object]]
        shape = "box"
        attach = { object = "base", joint = "hand.R" }
        position = [0, 1, 0]
        material = { shader = "paint.glsl" }
        [[object]]
        shape = "sphere"
        grid = { count = [2, 1, 2], spacing = 3 })"));
    viewer::LoadedScene scene("a.toml", text, text.load());
    std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
    const auto any = [&] { return std::uniform_real_distribution(0.1f, 0.9f)(random); };
    for (int round = 0; round < 6; ++round) {
        viewer::Edits edits{.environment =
                                viewer::EnvironmentEdit{viewer::surroundings_of(scene), {any(), 0, round % 2 * any()}}};
        for (const uint32_t object : {1, 2}) {
            const glm::dquat turn = round == 0 ? glm::dquat(glm::radians(glm::dvec3(25, 90, 0)))
                                               : normalize(glm::dquat(any() - 0.5, any() - 0.5, any(), any()));
            edits.objects[object] = {scene.data.objects[object].transform,
                                     {{any(), any(), any()}, turn, {any(), any(), any()}}};
        }
        for (size_t index = 0; index < 2; ++index) {
            Light light = scene.opening.lights[index];
            light.color = {any(), any(), any()};
            if (index == 0) light.position.x += any();
            edits.lights[index] = {scene.opening.lights[index], light};
        }
        for (const viewer::NamedMaterial& own : scene.materials) {
            Material material = *own.material;
            material.color.g = any();
            material.clearcoat = any();
            if (material.shader) material.parameters["amount"] = {any(), any(), 0, 0};
            edits.materials[own.material.get()] = std::make_shared<const Material>(material);
        }
        Snapshot shown = scene.opening;
        viewer::Editor().apply(edits, scene.sky, shown);
        SceneText edited = text;
        viewer::write_edits(scene, {}, edits, edited);
        const Snapshot loaded = Simulation(edited.load()).snapshot();

        EXPECT_TRUE(is_near(loaded.environment.color, shown.environment.color));
        EXPECT_NEAR(loaded.environment.haze, shown.environment.haze, 1e-5);
        ASSERT_EQ(loaded.lights.size(), 2);
        for (size_t index = 0; index < 2; ++index) {
            const Light &light = loaded.lights[index], &expected = shown.lights[index];
            EXPECT_TRUE(is_near(light.color * light.intensity, expected.color * expected.intensity));
            EXPECT_TRUE(is_near(light.position + glm::dvec3(light.direction),
                                expected.position + glm::dvec3(expected.direction)));
        }
        for (size_t index = 0; index < shown.drawables->size(); ++index) {
            const Drawable &drawable = *loaded.drawables->at(index), &expected = *shown.drawables->at(index);
            EXPECT_TRUE(is_near(drawable.transforms.back() * glm::dvec4(1, 2, 3, 1),
                                expected.transforms.back() * glm::dvec4(1, 2, 3, 1)))
                << edited.text();
            EXPECT_TRUE(is_near(glm::vec3(drawable.material->color) * drawable.material->clearcoat,
                                glm::vec3(expected.material->color) * expected.material->clearcoat));
            for (const auto& [name, value] : expected.material->parameters)
                EXPECT_TRUE(is_near(glm::vec3(drawable.material->parameters.at(name)), glm::vec3(value)));
        }
    }
}

TEST(ViewerEditing, AMaterialWithAGlossinessTakesANewRoughness) {
    const ScratchFolder folder;
    SceneText text(folder.write("a.toml", "[[object]]\nshape = 'box'\nmaterial = { glossiness = 0.75 }\n"));
    const viewer::LoadedScene scene("a.toml", text, text.load());
    const Material& own = *scene.materials.at(0).material;
    Material rough = own;
    rough.roughness = 0.5f;
    viewer::write_edits(scene, {}, {.materials = {{&own, std::make_shared<const Material>(rough)}}}, text);
    const Material loaded = *text.load().objects.at(0).material;
    EXPECT_EQ(std::tie(loaded.roughness, loaded.metallic, loaded.ior, loaded.specular_color),
              std::tie(rough.roughness, own.metallic, own.ior, own.specular_color));
}

TEST(ViewerEditing, AViewThatIsKeptReplacesAParallelProjection) {
    const ScratchFolder folder;
    SceneText text(folder.write("a.toml", "[camera]\northo_height = 6\n[[object]]\nshape = 'box'\n"));
    viewer::write_camera({.position = {0, 0, 5}, .fov = 30}, {0, 0, 0}, "camera", text);
    const Camera camera = Simulation(text.load()).snapshot().camera;
    EXPECT_EQ(camera.ortho_height, 0);
    EXPECT_EQ(camera.fov, 30);
}

// The object is carried by something that is turned and twice the size.
TEST(ViewerEditing, AHandleStaysUnderThePointer) {
    Camera camera{.position = {4, 3, 6}};
    camera.look_at({0, 0, 0});
    const glm::dvec2 size(800, 600);
    const Projector projector(camera, size);
    const Transform own{{1, 0, 0}, glm::angleAxis(0.5, glm::dvec3(0, 0, 1))};
    const glm::dmat4x3 placement(
        Transform{{0, -1, 0}, glm::angleAxis(1.0, glm::dvec3(0, 1, 0)), glm::dvec3(2)}.matrix() * own.matrix());
    const auto seen = [&](const glm::dvec3& offset) { return projector.project(placement[3] + offset).value(); };
    const auto after = [&](viewer::GizmoMode mode, int handle, const glm::dvec2& from, const glm::dvec2& to) {
        return viewer::Gizmo(mode, camera, size, placement, {own, own}, 75)
            .dragged(handle, from, to)
            .applied_to(placement);
    };
    using enum viewer::GizmoMode;
    EXPECT_EQ(viewer::Gizmo(move, camera, size, placement, {own, own}, 75).handle_near(seen({0, 0, 0.5}), 5), 2);
    EXPECT_TRUE(is_near(after(move, 2, seen({0, 0, 0.5}), seen({0, 0, 2}))[3], placement[3] + glm::dvec3(0, 0, 1.5)));
    EXPECT_LT(distance(projector.project(after(move, 3, seen({}), {100, 90})[3]).value(), {100, 90}), 1e-6);
    EXPECT_TRUE(is_near(after(scale, 1, seen(placement[1] * 0.2), seen(placement[1] * 0.6))[1], placement[1] * 3.0));
    const glm::dvec2 middle = seen({});
    const glm::dmat4 turned = after(turn, 1, middle + glm::dvec2(50, 0), middle + glm::dvec2(0, -50));
    EXPECT_TRUE(is_near(turned[0], glm::angleAxis(glm::half_pi<double>(), glm::dvec3(0, 1, 0)) * placement[0]));
}

}  // namespace
}  // namespace dewdrop::test
