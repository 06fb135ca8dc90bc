// Scenes whose radiance is known.
#include <cmath>
#include <numbers>

#include <dewdrop/compare.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/simulation.hpp>

#include "rig.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

constexpr double kInversePi = std::numbers::inv_pi;

/// A white floor under an overhead sun that gives it a radiance of 1, seen from just above.
Stage sunlit_floor() {
    Stage stage;
    stage.add(sheet(10), matte(1));
    stage.lights = {{.intensity = std::numbers::pi_v<float>}};
    stage.look({0, 0.5, 0}, {0, 0, 0}, 45);
    return stage;
}

INSTANTIATE_TEST_SUITE_P(, EveryTracer, testing::Values("cpu", "photon", "vulkan"),
                         [](const auto& test) { return test.param; });

TEST_P(EveryTracer, WhiteBallsVanishInAFurnace) {
    const auto plastic = [](float roughness) { return Material{.color = glm::vec4(1), .roughness = roughness}; };
    int index = 0;
    for (Material material : {matte(1), plastic(0), plastic(0.3f), plastic(1), metal(0), metal(0.5f), metal(1),
                              glass(0), glass(0.3f), glass(1), glass(0.5f, 0)}) {
        material.double_sided = true;
        Stage stage;
        stage.environment.color = glm::vec3(1);
        stage.add(ball(1), material);
        stage.look({0, 1, 5}, {0, 0, 0}, 18);
        EXPECT_NEAR(mean(stage, 64).g, 1, GetParam() == "photon" ? 0.02 : 0.01) << "material " << index++;
    }
}

TEST_P(EveryTracer, GlassVanishesInAFurnaceWhateverSetsItsRoughness) {
    Material frosted = glass(0);
    frosted.shader = compile_shader("void surface(inout Surface s) { s.roughness = 0.7; }");
    for (const Material& material : {frosted, glass(std::nanf(""))}) {
        Stage stage;
        stage.environment.color = glm::vec3(1);
        stage.add(ball(1), material);
        stage.look({0, 1, 5}, {0, 0, 0}, 18);
        EXPECT_NEAR(mean(stage, 64).g, 1, 0.01) << material.roughness;
    }
}

TEST_P(EveryTracer, AClosedSphereKeepsLightInAndOutAtAnyScale) {
    for (const double radius : {1e-4, 1.0, 1e4}) {
        const glm::dvec3 center(1e5, 0, 1e5);
        Stage stage;
        stage.add(ball(radius), matte(0.5f), {center});
        stage.look(center + glm::dvec3(0.2 * radius), center, 90);
        stage.lights = {
            {.type = LightType::point, .intensity = static_cast<float>(radius * radius), .position = center}};
        EXPECT_NEAR(mean(stage, 32).g / kInversePi, 1, 0.02) << "radius " << radius;
        EXPECT_NEAR(mean(stage, 8, 1).g / kInversePi, 0.5, 0.005);
        EXPECT_NEAR(mean(stage, 16, 2).g / kInversePi, 0.75, 0.015);

        stage.lights = {{.intensity = 1000}};
        stage.environment.color = glm::vec3(1000);
        EXPECT_EQ(mean(stage, 32), glm::dvec3(0)) << "radius " << radius;
    }
}

TEST_P(EveryTracer, GlassAbsorbsAndPanesLetTheSunThrough) {
    Material tinted = glass(0);
    tinted.ior = 1;
    tinted.attenuation_color = {0.5f, 0.8f, 1};
    tinted.attenuation_distance = 1;
    Stage slab;
    slab.environment.color = glm::vec3(1);
    slab.add(block({9, 9, 2}), tinted);
    slab.look({0, 0, 5}, {0, 0, 0}, 1);
    EXPECT_LT(glm::distance(mean(slab, 16), glm::dvec3(0.25, 0.64, 1)), 0.01);

    Material pane = glass(0, 0);
    pane.color = {1, 0.5f, 0, 1};
    Stage room = sunlit_floor();
    room.add(sheet(10), pane, {{0, 1, 0}});
    room.add(sheet(10), pane, {{0, 2, 0}});
    EXPECT_LT(glm::distance(mean(room, 4, 1), glm::dvec3(1, 0.25, 0) * (0.96 * 0.96)), 1e-3);
}

TEST_P(EveryTracer, TexturesCutOutTiltAndColor) {
    const auto texture = [](const std::vector<uint8_t>& rgba) {
        return Texture{.image = std::make_shared<Bitmap>(Bitmap{static_cast<uint32_t>(rgba.size() / 4), 1, rgba}),
                       .smooth = false};
    };
    Material mapped = matte(1);
    mapped.color_texture = texture({255, 188, 0, 255});
    mapped.normal_texture = texture({204, 128, 230, 255});  // (0.6, 0, 0.8), toward +X.
    Stage floor;
    floor.add(sheet(10), mapped);
    floor.lights = {{.intensity = std::numbers::pi_v<float>, .direction = {-0.8f, -0.6f, 0}}};
    floor.look({0, 0.5, 0}, {0, 0, 0}, 45);
    EXPECT_LT(glm::distance(mean(floor, 4, 1), glm::dvec3(1, 0.503, 0) * 0.96), 0.005);

    Material half_gone = matte(0);
    half_gone.alpha_mode = AlphaMode::mask;
    half_gone.color_texture = texture({0, 0, 0, 100, 0, 0, 0, 160});
    Material veil = matte(0);
    veil.alpha_mode = AlphaMode::blend;
    veil.color.a = 0.25f;
    Stage shaded = sunlit_floor();
    shaded.add(sheet(10), half_gone, {{0, 1, 0}});
    shaded.add(sheet(10), veil, {{0, 0.25, 0}});
    EXPECT_NEAR(mean(shaded, 64, 1).g, 0.5 * 0.75 * 0.75, 0.01);
}

TEST_P(EveryTracer, TheCameraSeesThroughBackFacesThatStillCastShadows) {
    Material one_sided = glowing(3);
    one_sided.double_sided = false;
    Stage stage = sunlit_floor();
    stage.add(sheet(10), one_sided, {{0, 0.25, 0}, {1, 0, 0, 0}, {1, -1, 1}});
    EXPECT_NEAR(mean(stage, 64, 1).g, 3, 0.04) << "the floor should be lit by the lamp's front, and not by the sun";
}

TEST_P(EveryTracer, InstancesLookLikeTheCopyInView) {
    const Transform place{{0.1, 0, 0}, glm::dquat(glm::dvec3(0.3, 0.2, 1)), {-1, 0.6, 0.8}};
    std::vector<Transform> crowd{place};
    const Mesh mesh = ball(1);
    while (crowd.size() * mesh.triangle_count() < 600000)
        crowd.push_back({{3.0 * static_cast<double>(crowd.size()), -9, 0}});
    std::vector<Image> images;
    for (const std::vector<Transform>& places : {std::vector{place}, crowd}) {
        Stage stage;
        stage.add_copies(mesh, {.roughness = 0.4f}, places);
        stage.add(sheet(5), matte(0.5f), {{0, -1, 0}});
        stage.lights = {{.direction = {-0.6f, -0.8f, 0}}};
        stage.look({0, 2, 3}, {0, -0.5, 0}, 40);
        images.push_back(render(stage, {.width = 32, .height = 32, .samples = 4, .bounces = 1}).radiance);
    }
    EXPECT_LT(compare_images(images[1], images[0]).pixel_error, 1e-3);
}

TEST_P(EveryTracer, PassesHoldDepthIdAlbedoAndNormal) {
    Stage stage;
    stage.environment = {.color = glm::vec3(1), .transparent = true};
    stage.add(block({2, 9, 1}), matte(0.25f), {{-1, 0, -0.5}});
    stage.look({0, 0, 4}, {0, 0, 0}, 30);
    Frame frame = render(
        stage, {.width = 9, .height = 9, .samples = 16, .passes = {Pass::depth, Pass::id, Pass::albedo, Pass::normal}});
    EXPECT_NEAR(*frame.passes[Pass::depth].at(0, 0), 4, 1e-5);
    EXPECT_EQ(*frame.passes[Pass::depth].at(8, 0), 0);
    EXPECT_EQ(*frame.passes[Pass::id].at(0, 0), 1);
    EXPECT_FLOAT_EQ(frame.passes[Pass::normal].at(0, 0)[2], 1);
    EXPECT_FLOAT_EQ(*frame.passes[Pass::albedo].at(0, 0), 0.25f);
    EXPECT_FLOAT_EQ(*frame.passes[Pass::albedo].at(4, 4), 0.125f) << "an edge is filtered as the picture is";
    EXPECT_FLOAT_EQ(frame.radiance.at(4, 4)[3], 0.5f);
    EXPECT_EQ(frame.radiance.at(8, 4)[0], 0);
}

/// Each pixel is the mean of a 4x4 block.
Image quartered(const Image& image) {
    Image small{image.width / 4, image.height / 4, 3, std::vector<float>(image.width * image.height / 16 * 3)};
    for (uint32_t i = 0; i < image.width * image.height * 3; ++i) {
        const uint32_t x = i / 3 % image.width;
        const uint32_t y = i / 3 / image.width;
        small.at(x / 4, y / 4)[i % 3] += image.at(x, y)[i % 3] / 16;
    }
    return small;
}

TEST_P(EveryTracer, MatchesTheReferenceImages) {
    SKIP_WITHOUT_SHARED_DATA();
    const bool is_photon = GetParam() == "photon";
    for (const std::string name : {"cornell", "caustic", "point_room", "point_room.direct", "sun_yard",
                                   "sun_yard.direct", "spot_steps", "spot_steps.direct"}) {
        const std::string stem = name.substr(0, name.find('.'));
        const Snapshot snapshot = Simulation(load_scene(shared_path("reference/" + stem + ".gltf"))).snapshot(0, 1);
        TraceOptions options{.width = 32, .height = 32, .samples = stem == "caustic" ? 256U : 128U, .photons = 20000};
        if (stem != name) options.bounces = 1;
        const ImageDifference difference =
            compare_images(render(snapshot, options).radiance,
                           quartered(load_image(shared_path("reference/" + name + ".exr"))), {.block_size = 4});
        EXPECT_LT(difference.bias, is_photon ? 0.03 : 0.01) << name;
        EXPECT_LT(difference.error, is_photon ? 0.06 : 0.03) << name;
    }
}

}  // namespace
}  // namespace dewdrop::test
