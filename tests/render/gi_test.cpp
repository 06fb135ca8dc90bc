// Global illumination against closed forms, the path tracer on the CPU, and the reference images.
#include <random>

#include <dewdrop/compare.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "set.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

class GlobalIllumination : public Set {
protected:
    GlobalIllumination() {
        options = {.width = 64, .height = 64, .samples = 4, .shadow_size = 512, .read_radiance = true};
    }

    /// Two metres each way inside, with walls of two centimetres. The camera is in it.
    void add_closed_room(const Material& material, const glm::dvec3& center) {
        for (int axis = 0; axis < 3; ++axis) {
            glm::dvec3 size(2.04), offset(0);
            size[axis] = 0.02;
            offset[axis] = 1.01;
            for (const double side : {-1, 1}) add(box(size), material, {center + side * offset});
        }
        look(center + glm::dvec3(0.5, 0.3, 0.8), center + glm::dvec3(-1, -1, -1), 70);
    }

    ImageDifference difference_from_tracing(uint32_t samples) {
        const Frame traced =
            Tracer({.device = "cpu"})
                .render(snapshot, {.width = options.width, .height = options.height, .samples = samples});
        return compare_images(radiance(), traced.radiance);
    }
};

TEST_F(GlobalIllumination, AGlowingRoomIsAsBrightAsTheSeriesOfItsBouncesEvenFarOut) {
    Material walls = matte(glm::vec3(0.5f));
    walls.emission = glm::vec3(1);
    add_closed_room(walls, {1e5, 0, 0});
    for (const uint32_t bounces : {1, 2, 16}) {
        options.bounces = bounces;
        const double expected = 2 * (1 - std::pow(0.5, bounces + 1));
        EXPECT_NEAR(sum_of(radiance()) / (options.width * options.height), expected, 0.02 * expected) << bounces;
    }
    const Image once = radiance();
    EXPECT_TRUE(radiance().values == once.values);
}

TEST_F(GlobalIllumination, NoSkyLightLeaksIntoAClosedRoom) {
    snapshot.environment.color = glm::vec3(1000);
    add_closed_room(matte(), glm::dvec3(0));
    add(card(1, 1), {.color = {1, 1, 1, 0.5f}, .alpha_mode = AlphaMode::blend}, {{-0.4, -0.4, -0.4}});
    const Emitter smoke{
        .burst = 1, .life = 9, .velocity = glm::vec3(0), .size = {0.5f}, .blend = ParticleBlend::alpha, .lit = true};
    snapshot.effects.push_back({std::make_shared<const Emitter>(smoke), {{.position = {-0.3, -0.5, 0}}}});
    const Frame dark = frame();
    EXPECT_EQ(dark.stats.counts.at("particles"), 1);
    EXPECT_LT(range_of(dark.radiance).second, 1e-6);
}

TEST_F(GlobalIllumination, NoLampLeaksAlongTheCornersOfAClosedRoom) {
    add_closed_room(matte(), glm::dvec3(0));
    add(floor_of(40), matte(), {{0, -1, 0}});
    options.bounces = 1;
    options.samples = 1;
    options.shadow_size = 256;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> across(0.3f, 1);
    for (int trial = 0; trial < 12; ++trial) {
        const glm::vec3 way = normalize(glm::vec3(across(random) * (trial % 2 == 0 ? 1 : -1), across(random),
                                                  across(random) * (trial % 3 == 0 ? 1 : -1)));
        snapshot.lights = {{.direction = -way}};
        if (trial >= 6) snapshot.lights = {{.type = LightType::point, .intensity = 25, .position = 5.0f * way}};
        if (trial % 6 >= 3) snapshot.lights[0].angle = 2, snapshot.lights[0].radius = 0.1f;
        EXPECT_EQ(range_of(radiance()).second, 0) << trial;
    }
}

TEST_F(GlobalIllumination, WhiteSmokeAndGauzeVanishInAnEvenlyGlowingRoom) {
    Material walls = matte(glm::vec3(0)), gauze = matte(glm::vec3(1));
    walls.emission = glm::vec3(1);
    gauze.color.a = 0.5f;
    gauze.alpha_mode = AlphaMode::blend;
    add_closed_room(walls, glm::dvec3(0));
    add(card(0.6, 0.6), gauze, {{-0.5, -0.2, -0.6}});
    const Emitter smoke{.burst = 1,
                        .life = 9,
                        .velocity = glm::vec3(0),
                        .size = {0.5f},
                        .color = {glm::vec3(1)},
                        .blend = ParticleBlend::alpha,
                        .lit = true};
    snapshot.effects.push_back({std::make_shared<const Emitter>(smoke), {{.position = {-0.3, -0.5, 0}}}});
    const auto [least, most] = range_of(radiance());
    EXPECT_GT(least, 0.85);
    EXPECT_LT(most, 1.15);
}

TEST_F(GlobalIllumination, ARoomLitOnlyThroughADoorwayIsAsWhenTraced) {
    // Two rooms in one shell, parted by a wall with a gap at one end.
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 size(6.04, 2.54, 3.04), offset(0);
        offset[axis] = size[axis] / 2 - 0.01;
        size[axis] = 0.02;
        for (const double side : {-1, 1}) add(box(size), matte({0.8f, 0.7f, 0.6f}), {side * offset});
    }
    add(box({0.02, 2.5, 2.2}), matte(), {{0, 0, 0.4}});
    snapshot.lights = {{.type = LightType::point, .intensity = 5, .position = {2, 0.5, 1}}};
    look({-0.3, 0, -1}, {-3, -0.4, 0.8}, 70);
    options.samples = 16;
    const ImageDifference difference = difference_from_tracing(512);
    EXPECT_LT(difference.bias, 0.04);
    EXPECT_LT(difference.error, 0.07);
}

TEST_F(GlobalIllumination, ASolidGlassBallTurnsTheLitSceneOverAsTracingDoes) {
    snapshot.environment.color = {0.2f, 0.4f, 1};
    add(floor_of(40), matte({0.9f, 0.2f, 0.1f}));
    add(ball(1), {.color = glm::vec4(1), .roughness = 0, .transmission = 1, .thickness = 2}, {{0, 2, 0}});
    look({0, 2, 5}, {0, 2, 0}, 20);
    const Image image = radiance();
    EXPECT_LT(color_at(image, 32, 16).b, 0.2);
    EXPECT_GT(color_at(image, 32, 48).b, 0.8);
    EXPECT_LT(difference_from_tracing(64).error, 0.05);
}

TEST_F(GlobalIllumination, ANormalMapShowsInTheLightOfAPanelAndInThePasses) {
    Mesh ground = floor_of(20);
    ground.tangents.assign(ground.positions.size(), {1, 0, 0, 1});
    snapshot.lights = {{.type = LightType::rectangle,
                        .intensity = 20,
                        .position = {3, 3, 0},
                        .direction = glm::normalize(glm::vec3(-1, -1, 0))}};
    look({0, 3, 0.01}, {0, 0, 0}, 10);
    for (const uint8_t tilt : {96, 160}) {
        Material material = matte(glm::vec3(0.5f));
        material.normal_texture.image = std::make_shared<const Bitmap>(Bitmap{1, 1, {tilt, 128, 251, 255}});
        clear();
        add(ground, material);
        EXPECT_LT(difference_from_tracing(16).bias, 0.05) << int(tilt);
        EXPECT_NEAR(0.5 * sum_of(pass(Pass::diffuse)) / sum_of(radiance()), 1, 0.02);
    }
}

TEST_F(GlobalIllumination, NoiseStaysOnTheSurfacesAsTheCameraMoves) {
    // The floor has only what bounces off a thin rail, which few rays hit.
    snapshot.lights = {{.intensity = 100, .direction = {-1, 0, 0}, .shadows = false}};
    add(floor_of(20), matte());
    add(box({0.01, 0.05, 40}), matte(), {{-1.5, 1, 0}});
    options = {.width = 256, .height = 512, .samples = 1, .ambient_occlusion = false, .read_radiance = true};
    // The light is the same along Z, so all that differs along it is noise.
    const auto draw_from = [&](double z) {
        look({0, 1, z + 1e-6}, {0, 0, z});
        snapshot.camera.ortho_height = 2;
        return radiance();
    };
    constexpr uint32_t kShift = 37;
    const Image before = draw_from(0), after = draw_from(kShift * 2.0 / options.height);
    double on_surface = 0, on_screen = 0;
    for (uint32_t y = 128; y < 384; ++y) {
        for (uint32_t x = 64; x < 192; ++x) {
            on_surface += std::abs(*after.at(x, y) - *before.at(x, y + kShift));
            on_screen += std::abs(*after.at(x, y) - *before.at(x, y));
        }
    }
    EXPECT_LT(on_surface, 0.5 * on_screen);
}

TEST_F(GlobalIllumination, AMirrorShowsALitSceneAsTracingDoesInPerspectiveAndInParallel) {
    snapshot.environment.color = glm::vec3(0.2f);
    snapshot.lights = {{.intensity = 2, .direction = glm::normalize(glm::vec3(0.3f, -1, 0.2f))}};
    add(floor_of(20), matte({0.8f, 0.3f, 0.1f}));
    add(box(glm::dvec3(1)), matte({0.1f, 0.7f, 0.2f}), {{1, 0.5, 0}});
    add(card(4, 2), {.color = {0.9f, 0.9f, 0.9f, 1}, .metallic = 1, .roughness = 0}, {{0, 1, -1.5}});
    look({-1, 2, 4}, {0, 0.7, -1});
    options.samples = 8;
    for (const double ortho_height : {0, 3}) {
        snapshot.camera.ortho_height = ortho_height;
        const ImageDifference difference = difference_from_tracing(64);
        EXPECT_LT(difference.bias, 0.03) << ortho_height;
        EXPECT_LT(difference.error, 0.05) << ortho_height;
    }
}

TEST_F(GlobalIllumination, MatchesTheReferenceImages) {
    SKIP_WITHOUT_SHARED_DATA();
    options = {.width = 128, .height = 128, .read_radiance = true};
    for (const std::string name : {"cornell", "point_room", "sun_yard", "spot_steps"}) {
        snapshot = Simulation(load_scene(shared_path("reference/" + name + ".gltf"))).snapshot(0, 1);
        const ImageDifference difference =
            compare_images(radiance(), load_image(shared_path("reference/" + name + ".exr")));
        EXPECT_LT(difference.bias, 0.03) << name;
        EXPECT_LT(difference.error, 0.05) << name;
    }
}

TEST_F(GlobalIllumination, MatchesTheTracedInteriors) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto clipped = [](Image image) {
        for (float& value : image.values) value = std::min(value, 1.0f);
        return image;
    };
    options = {.width = 256, .height = 144, .read_radiance = true};
    for (const std::string name : {"kitchen_day", "kitchen_night", "hotel_day"}) {
        snapshot = Simulation(load_scene(shared_path("data/interiors/" + name + ".toml"))).snapshot();
        const ImageDifference difference =
            compare_images(clipped(radiance()), clipped(load_image(shared_path("data/interiors/" + name + ".exr"))));
        EXPECT_LT(difference.bias, 0.04) << name;
        EXPECT_LT(difference.error, 0.07) << name;
    }
}

}  // namespace
}  // namespace dewdrop::test
