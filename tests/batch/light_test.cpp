// A batch's colours, against closed forms, the real-time renderer and the path tracer.
#include <gmock/gmock.h>

#include <dewdrop/compare.hpp>
#include <dewdrop/projector.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "support/vectors.hpp"
#include "worlds.hpp"

namespace dewdrop::test {
namespace {

class BatchLight : public Worlds {
protected:
    Snapshot snapshot() const { return Simulation(scene).snapshot(0, double(options.width) / options.height); }

    Image traced(uint32_t bounces) const {
        const TraceOptions trace{.width = options.width,
                                 .height = options.height,
                                 .samples = 128,
                                 .bounces = bounces,
                                 .display = scene.render.display};
        return linear_picture(Tracer({.device = "cpu"}).render(snapshot(), trace).picture);
    }

    glm::vec3 seen_at(const Image& picture, const glm::dvec3& point) const {
        const glm::uvec2 pixel(
            round(Projector(snapshot().camera, {options.width, options.height}).project(point).value()));
        const float* values = picture.at(pixel.x, pixel.y);
        return {values[0], values[1], values[2]};
    }

    /// Walls on three sides and a ceiling, around what the scene has.
    void add_room() {
        scene.objects.push_back(
            shape("left", {.size = {0.02, 3, 6}}, {{-2.5, 1.5, 0}}, {.color = {0.7f, 0.1f, 0.1f, 1}}));
        scene.objects.push_back(
            shape("right", {.size = {0.02, 3, 6}}, {{2.5, 1.5, 0}}, {.color = {0.1f, 0.6f, 0.1f, 1}}));
        scene.objects.push_back(shape("back", {.size = {5, 3, 0.02}}, {{0, 1.5, -2}}));
        scene.objects.push_back(shape("ceiling", {.size = {5, 0.02, 6}}, {{0, 3, 0}}));
    }
};

TEST_F(BatchLight, DirectLightMatchesThePathTracer) {
    scene.environment.color = glm::vec3(0);
    scene.objects[2].material = std::make_shared<Material>(Material{.metallic = 1, .roughness = 0.5f});
    scene.lights.push_back({.type = LightType::point, .color = {1, 0.5f, 0.2f}, .position = {0, 2, 2}, .radius = 0.2f});
    scene.lights.push_back({.type = LightType::spot, .intensity = 8, .position = {2, 3, 0}, .inner_angle = 20});
    scene.lights.push_back(
        {.type = LightType::rectangle, .intensity = 5, .position = {-2, 3, 1}, .size = glm::vec2(0.5f)});
    scene.lights[0].intensity = 1;
    options.samples = 16;
    const ImageDifference difference =
        compare_images(picture_of(Batch(scene, options).render().color), traced(1), {.block_size = 2});
    EXPECT_LT(difference.bias, 0.01);
    EXPECT_LT(difference.error, 0.025);
}

TEST_F(BatchLight, BouncedLightMatchesThePathTracer) {
    add_room();
    scene.lights = {{.type = LightType::point, .intensity = 1.5f, .position = {1, 1.5, 1.5}}};
    scene.objects.push_back(
        shape("panel", {.type = PrimitiveType::plane}, {{-1, 2.9, 0}, {0, 1, 0, 0}}, {.emission = glm::vec3(3)}));
    scene.objects[2].material = std::make_shared<Material>(Material{.metallic = 1, .roughness = 0.35f});
    options.global_illumination = true;
    options.bounces = 6;
    options.width = 88;
    options.height = 60;
    const Image truth = traced(6);
    for (const auto& [samples, most_error] : {std::pair(1, 0.07), std::pair(32, 0.03)}) {
        options.samples = samples;
        const ImageDifference difference =
            compare_images(picture_of(Batch(scene, options).render().color), truth, {.block_size = 4});
        EXPECT_LT(difference.bias, 0.03) << samples;
        EXPECT_LT(difference.error, most_error) << samples;
    }
}

TEST_F(BatchLight, MatchesTheRealTimeRendererWithTexturesFinishesAndASky) {
    scene.sky = 1;
    scene.environment.haze = 60;
    scene.render.display = {.auto_exposure = true, .tone_map = ToneMap::agx};
    scene.objects[1].material =
        std::make_shared<Material>(Material{.color_texture = {checks({255, 200, 0, 255}, {0, 60, 255, 255})}});
    scene.objects[2].material =
        std::make_shared<Material>(Material{.color = {0.6f, 0, 0, 1}, .clearcoat = 1, .sheen_color = glm::vec3(0.5f)});
    scene.objects.push_back(shape("pane", {.size = {1, 1, 0.01}}, {{0, 0.7, 2}},
                                  {.color = {0, 1, 0, 0.4f}, .alpha_mode = AlphaMode::blend}));
    options.samples = 8;
    const RenderOptions alone{.width = options.width,
                              .height = options.height,
                              .shadow_size = 1024,
                              .ambient_occlusion = false,
                              .display = scene.render.display,
                              .global_illumination = false};
    const Image truth = linear_picture(Renderer(options.renderer).render(snapshot(), alone).picture);
    const ImageDifference difference =
        compare_images(picture_of(Batch(scene, options).render().color), truth, {.block_size = 2});
    EXPECT_LT(difference.bias, 0.02);
    EXPECT_LT(difference.error, 0.03);
}

TEST_F(BatchLight, EachWorldIsAsIfItWereAloneAndHadBeenBuiltSo) {
    add_room();
    scene.lights.push_back({.type = LightType::spot});
    options.global_illumination = true;
    options.textures = {checks({255, 0, 0, 255}, {255, 255, 255, 255})};
    options.environments = {{.color = {0.9f, 0.5f, 0.1f}}};
    options.passes = {Pass::albedo};
    options.worlds = 3;
    const size_t bodies = scene.objects.size();
    std::vector<Scene> truths(3, scene);
    std::vector<glm::vec3> positions, light_positions, light_directions, light_colors, colors, tints;
    std::vector<glm::vec4> intrinsics;
    std::vector<int64_t> textures;
    const std::vector<int32_t> environments{0, -1, 0};
    for (size_t world = 0; world < 3; ++world) {
        Scene& truth = truths[world];
        for (Object& object : truth.objects) {
            object.transform.position = positions.emplace_back(object.transform.position + somewhere(0.2));
            const glm::vec3 color = colors.emplace_back(abs(somewhere(1)));
            const bool is_textured = textures.emplace_back(uniform(0, 1) < 0.5 ? 0 : -1) == 0;
            object.material = std::make_shared<Material>(
                Material{.color = {color, 1}, .color_texture = {is_textured ? options.textures[0] : nullptr}});
        }
        for (Light& light : truth.lights) {
            light.position = light_positions.emplace_back(somewhere(1) + glm::dvec3(0, 1.5, 0));
            light.direction = normalize(light_directions.emplace_back(-somewhere(1)));
            light.color = light_colors.emplace_back(abs(somewhere(3)));
            light.intensity = 1;
        }
        truth.environment.color = (environments[world] < 0 ? scene.environment : options.environments[0]).color *
                                  tints.emplace_back(abs(somewhere(1)));
        const glm::vec4 lens = intrinsics.emplace_back(uniform(30, 40), uniform(30, 40), 20, 16);
        truth.camera.intrinsics = Intrinsics{lens.x, lens.y, lens.z, lens.w};
    }
    const auto state_from = [&](size_t first, size_t count) {
        const auto rows = [&](ArrayView all, size_t bytes) {
            all.data = static_cast<const std::byte*>(all.data) + first * bytes;
            return all;
        };
        return BatchState{.positions = rows(view_of(positions, {count, bodies, 3}), 12 * bodies),
                          .intrinsics = rows(view_of(intrinsics, {count, 1, 4}), 16),
                          .light_positions = rows(view_of(light_positions, {count, 2, 3}), 24),
                          .light_directions = rows(view_of(light_directions, {count, 2, 3}), 24),
                          .light_colors = rows(view_of(light_colors, {count, 2, 3}), 24),
                          .environments = rows(view_of<int32_t>(environments, {count}), 4),
                          .environment_colors = rows(view_of(tints, {count, 3}), 12),
                          .colors = rows(view_of(colors, {count, bodies, 3}), 12 * bodies),
                          .textures = rows(view_of<int64_t>(textures, {count, bodies}), 8 * bodies)};
    };
    options.renderer.shared_device = Device({.validate = options.renderer.validate});
    const BatchImages together = Batch(scene, options).render(state_from(0, 3));
    options.worlds = 1;
    for (size_t world = 0; world < 3; ++world) {
        const Image picture = picture_of(together.color, world);
        EXPECT_EQ(picture.values, picture_of(Batch(scene, options).render(state_from(world, 1)).color).values);
        EXPECT_LT(compare_images(picture, picture_of(Batch(truths[world], options).render().color)).pixel_error, 0.005);
    }
}

TEST_F(BatchLight, SeesThroughHolesPanesGlassAndBackFaces) {
    scene.camera = {.position = glm::dvec3(0, 5, 0), .target = glm::dvec3(0), .up = {0, 0, -1}, .ortho_height = 3};
    scene.environment = {.transparent = true};
    scene.lights = {{.intensity = glm::pi<float>(), .direction = glm::normalize(glm::vec3(0, -1, 1))}};
    const Primitive tile{.type = PrimitiveType::plane, .size = glm::dvec3(0.8)};
    const Material half_blue{.color = {0, 0, 1, 0.5f}, .alpha_mode = AlphaMode::blend, .unlit = true};
    scene.objects = {shape("floor", {.type = PrimitiveType::plane, .size = {4, 1, 2}}, {{0, 0, 0.5}},
                           {.color = glm::vec4(1), .specular = 0}),
                     shape("pane", tile, {{-1.5, 1, 0}}, half_blue),
                     shape("loose pane", tile, {{-1.5, 1, -1.1}}, half_blue),
                     shape("mask", tile, {{-0.5, 1, 0}},
                           {.color = {1, 0, 0, 1},
                            .color_texture = {checks(glm::u8vec4(255), {255, 255, 255, 0})},
                            .alpha_mode = AlphaMode::mask,
                            .unlit = true}),
                     shape("underside", tile, {{0.5, 1, 0}, glm::dquat(0, 1, 0, 0)}),
                     shape("glass", {.size = glm::dvec3(0.5)}, {{1.5, 0.25, 0}},
                           {.color = glm::vec4(1),
                            .roughness = 0,
                            .specular = 0,
                            .transmission = 1,
                            .thickness = 1,
                            .attenuation_color = {1, 0.5f, 0.25f},
                            .attenuation_distance = 0.5f})};
    options.passes = {Pass::id};
    const Tensor color = Batch(scene, options).render().color;
    const Image picture = picture_of(color);
    const double lit = std::sqrt(0.5), rounding = 0.01;
    EXPECT_TRUE(is_near(seen_at(picture, {-1.5, 0, 0.75}), glm::dvec3(lit / 2), rounding)) << "the pane's shadow";
    EXPECT_TRUE(is_near(seen_at(picture, {-1.5, 0, 0}), {lit / 4, lit / 4, lit / 4 + 0.5}, rounding));
    EXPECT_TRUE(is_near(seen_at(picture, {-0.7, 0, -0.2}), {1, 0, 0}, rounding));
    EXPECT_TRUE(is_near(seen_at(picture, {-0.3, 0, -0.2}), glm::dvec3(lit), rounding));
    EXPECT_TRUE(is_near(seen_at(picture, {-0.7, 0, 0.8}), glm::dvec3(0), rounding));
    EXPECT_TRUE(is_near(seen_at(picture, {-0.3, 0, 0.8}), glm::dvec3(lit), rounding));
    EXPECT_TRUE(is_near(seen_at(picture, {0.5, 0, 0}), glm::dvec3(lit), rounding)) << "a back face is not seen,";
    EXPECT_TRUE(is_near(seen_at(picture, {0.5, 0, 1}), glm::dvec3(0), rounding)) << "but has a shadow";
    EXPECT_TRUE(is_near(seen_at(picture, {1.5, 0, 0}), 0.75 * lit * glm::dvec3(1, 0.5, 0.25), rounding));
    const auto pixels = values_of<glm::u8vec4>(color);
    EXPECT_EQ(pixels[0].a, 0);
    EXPECT_NEAR(pixels[4 * options.width + 7].a, 128, 1);

    // With nothing to see through, it is rasterised.
    scene.objects = {scene.objects[0], scene.objects[4],
                     shape("wall", tile, {{-1, 1, 0}, glm::dquat(0, 1, 0, 0)},
                           {.color = {0, 1, 0, 1}, .double_sided = true, .unlit = true})};
    const Image opaque = picture_of(Batch(scene, options).render().color);
    EXPECT_TRUE(is_near(seen_at(opaque, {0.5, 0, 0}), glm::dvec3(lit), rounding));
    EXPECT_TRUE(is_near(seen_at(opaque, {0.5, 0, 1}), glm::dvec3(0), rounding));
    EXPECT_TRUE(is_near(seen_at(opaque, {-1, 0, 0}), {0, 1, 0}, rounding));
}

TEST_F(BatchLight, SceneryIsLitAsBodiesAre) {
    add_room();
    options.global_illumination = true;
    options.samples = 4;
    options.passes = {Pass::id};
    const Material leaf{.color_texture = {checks(glm::u8vec4(255), {255, 255, 255, 0})}, .alpha_mode = AlphaMode::mask};
    const Material pane{.color = {0, 0, 1, 0.5f}, .alpha_mode = AlphaMode::blend};
    for (const Material& material : {Material(), leaf, pane}) {
        scene.objects.push_back(shape("", {.size = {1.5, 0.1, 1.5}}, {somewhere(1.5), any_rotation()}, material));
        options.bodies.reset();
        const BatchImages as_bodies = Batch(scene, options).render();
        options.bodies = {"left", "ceiling"};
        const BatchImages as_scenery = Batch(scene, options).render();
        EXPECT_EQ(values_of<int32_t>(as_scenery.passes.at(Pass::id)),
                  values_of<int32_t>(as_bodies.passes.at(Pass::id)));
        EXPECT_LT(compare_images(picture_of(as_scenery.color), picture_of(as_bodies.color)).pixel_error, 0.005);
    }
}

TEST_F(BatchLight, RunsSurfaceFunctions) {
    const auto shader = compile_shader(R"(
        uniform float strength = 0.0;
        void surface(inout Surface s) {
            if (s.position.y > 0.5) discard;
            s.color = vec3(0, strength, 0);
        })");
    scene.objects[1].material = std::make_shared<Material>(
        Material{.unlit = true, .shader = shader, .parameters = {{"strength", glm::vec4(0.5f)}}});
    const Image picture = picture_of(Batch(scene, options).render().color);
    EXPECT_TRUE(is_near(seen_at(picture, {-1, 0.25, 0.5}), {0, 0.5, 0}, 0.01));
    const glm::vec3 through = seen_at(picture, {-1, 0.9, 0});
    EXPECT_GT(through.r, 0.1);
    EXPECT_EQ(through.r, through.g);
}

}  // namespace
}  // namespace dewdrop::test
