#include <random>

#include <glm/gtc/constants.hpp>

#include <dewdrop/compare.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "render/surfaces/logluv.h"
#include "scene/lighting/equirect.hpp"
#include "set.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using Lighting = Set;

std::shared_ptr<Image> paint_panorama(uint32_t width, const std::function<glm::vec3(const glm::vec3&)>& radiance) {
    auto image = std::make_shared<Image>(Image{width, width / 2, 3, std::vector<float>(3 * width * width / 2)});
    for_each_pixel(*image, [&](uint32_t x, uint32_t y) {
        const glm::vec3 color = radiance(equirect_direction((glm::vec2(x, y) + 0.5f) / glm::vec2(width, width / 2)));
        std::copy_n(&color.x, 3, image->at(x, y));
    });
    return image;
}

/// On a level surface, by glTF's definition of each light.
double irradiance_from(const Light& light, const glm::dvec3& point) {
    if (light.type == LightType::directional) return light.intensity * std::max(-light.direction.y, 0.0f);
    const double distance = glm::distance(light.position, point);
    const glm::dvec3 toward = (light.position - point) / distance;
    const double window = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4), 0.0) : 1;
    const double outer = std::cos(glm::radians(light.outer_angle)), inner = std::cos(glm::radians(light.inner_angle));
    const double fade =
        light.type == LightType::spot
            ? glm::clamp((glm::dot(-toward, glm::dvec3(light.direction)) - outer) / (inner - outer), 0.0, 1.0)
            : 1;
    return light.intensity * std::max(toward.y, 0.0) * window * fade * fade / (distance * distance);
}

TEST(LogLuv, KeepsLuminanceOverTenDecadesAndGreysGrey) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit(0, 1);
    const glm::vec3 weights(0.2126f, 0.7152f, 0.0722f);
    for (int trial = 0; trial < 20'000; ++trial) {
        const float scale = std::pow(10.0f, 12 * unit(random) - 6);
        const glm::vec3 color =
            scale * (trial < 300 ? glm::mat3(1)[trial % 3] : glm::vec3{unit(random), unit(random), unit(random)});
        const glm::vec3 back = render::decode_logluv(render::encode_logluv(color));
        ASSERT_NEAR(glm::dot(back, weights) / glm::dot(color, weights), 1, 0.01);
        ASSERT_TRUE(is_near(back, color, 0.01 * glm::length(color)));
        const glm::vec3 grey = render::decode_logluv(render::encode_logluv(glm::vec3(scale)));
        ASSERT_NEAR(grey.r / grey.b, 1, 1e-4);
    }
    EXPECT_EQ(render::decode_logluv(render::encode_logluv(glm::vec3(0))), glm::vec3(0));
}

TEST_F(Lighting, ThousandsOfClusteredLightsMatchTheirSum) {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> unit(0, 1);
    for (int index = 0; index < 2500; ++index) {
        snapshot.lights.push_back({.type = index == 0       ? LightType::directional
                                           : index % 3 == 0 ? LightType::spot
                                                            : LightType::point,
                                   .intensity = index == 0 ? 0.01f : unit(random),
                                   .position = {30 * unit(random) - 15, 0.3 + 2 * unit(random), 5 - 45 * unit(random)},
                                   .direction = glm::normalize(glm::vec3{unit(random) - 0.5, -0.5, unit(random) - 0.5}),
                                   .range = index % 900 == 1 ? 0 : 0.5f + 3 * unit(random),
                                   .inner_angle = 10,
                                   .outer_angle = 25 + 60 * unit(random),
                                   .shadows = false});
    }
    add(floor_of(500), matte(glm::vec3(1)));
    look({0, 3, 0}, {0, 0, -6});
    options.height = 48;
    const Image image = radiance();
    for_each_pixel(image, [&](uint32_t x, uint32_t y) {
        const glm::dvec3 ray = ray_through(x, y);
        if ((x + y) % 5 != 0) return;
        double expected = 0;
        for (const Light& light : snapshot.lights)
            expected += irradiance_from(light, snapshot.camera.position - ray * (3 / ray.y)) / glm::pi<double>();
        ASSERT_NEAR(*image.at(x, y), expected, 0.003 * expected) << x << ", " << y;
    });
}

TEST_F(Lighting, AWhiteSphereVanishesInAWhiteEnvironment) {
    look({0, 0, 3}, {0, 0, 0});
    snapshot.environment.color = glm::vec3(1);
    for (const auto& image :
         {std::shared_ptr<Image>(), paint_panorama(64, [](const glm::vec3&) { return glm::vec3(1); })}) {
        snapshot.environment.image = image;
        for (const float metallic : {0.0f, 0.5f, 1.0f}) {
            for (const float roughness : {0.0f, 0.2f, 0.6f, 1.0f}) {
                clear();
                add(ball(1), {.color = glm::vec4(1), .metallic = metallic, .roughness = roughness});
                const auto [least, most] = range_of(radiance(), 1);
                EXPECT_GT(least, 0.98) << metallic << " " << roughness;
                EXPECT_LT(most, 1.02) << metallic << " " << roughness;
            }
        }
    }
}

TEST_F(Lighting, ATurnedEnvironmentLightsAsThePathTracerSays) {
    snapshot.environment = {.color = {1, 2, 1}, .rotation = 70};
    snapshot.environment.image = paint_panorama(100, [](const glm::vec3& d) {
        return glm::vec3(1 + d.x, 0.6f + 0.5f * d.y, 0.2f + d.z * d.z + 0.3f * d.x * d.y);
    });
    snapshot.lights = {{.intensity = 2, .direction = glm::normalize(glm::vec3(1, -1, -1))}};
    look({1, 1, 2.5}, {0, 0, 0});
    options.width = options.height = 48;
    options.samples = 8;
    for (const Material& material : {matte(), Material{.color = {0.8f, 0.3f, 0.1f, 1}, .roughness = 0.4f},
                                     Material{.metallic = 1, .roughness = 0.35f}}) {
        clear();
        add(ball(1), material);
        const Image traced =
            Tracer({.device = "cpu"}).render(snapshot, {.width = 48, .height = 48, .samples = 64}).radiance;
        const ImageDifference difference = compare_images(radiance(), traced);
        EXPECT_LT(difference.bias, 0.02);
        EXPECT_LT(difference.error, 0.04);
    }
}

TEST_F(Lighting, ASunBrighterThanHalfFloatsStaysFiniteAndBrightest) {
    const glm::vec3 sun = glm::normalize(glm::vec3(0, 0.3f, -1));
    snapshot.environment.color = glm::vec3(1);
    snapshot.environment.image = paint_panorama(
        512, [&](const glm::vec3& d) { return glm::vec3(glm::distance(d, sun) < 0.012f ? 200'000 : 1); });
    add(ball(0.5), {.color = glm::vec4(1), .metallic = 1, .roughness = 0}, {{0, -1.6, -2}});
    add(ball(0.5), {.roughness = 0.8f}, {{1.2, -1.6, -2}});
    look({0, 0, 0}, {0, -0.3, -1}, 80);
    options = {.width = 200,
               .height = 200,
               .bloom = 0.05f,
               .read_radiance = true,
               .passes = {Pass::diffuse, Pass::specular},
               .global_illumination = false};
    const Frame result = frame();
    EXPECT_LT(range_of(result.radiance).second, 300'000);
    EXPECT_GT(seen_at(result.radiance, sun).r, 65'504);
    for (const auto& entry : result.passes) EXPECT_TRUE(std::isfinite(sum_of(entry.second)));

    const glm::dvec3 mirror(0, -1.6, -2);
    const glm::dvec3 glint = mirror + 0.5 * glm::normalize(glm::dvec3(sun) - glm::normalize(mirror));
    EXPECT_LT(glm::distance(centroid(result.passes.at(Pass::specular)), project(glint)), 12);
    EXPECT_GT(range_of(result.passes.at(Pass::specular)).second,
              100 * range_of(result.passes.at(Pass::diffuse)).second);
}

TEST_F(Lighting, TheSunOfAnEnvironmentKeepsItsEnergyAndCastsShadows) {
    snapshot.environment = {.color = glm::vec3(1), .rotation = 90};
    snapshot.environment.image = paint_panorama(512, [](const glm::vec3& d) {
        return glm::vec3(glm::distance(d, glm::normalize(glm::vec3(1, 1, 0))) < 0.03f ? 2000 : 0.1f);
    });
    double expected = 0;
    for_each_pixel(*snapshot.environment.image, [&](uint32_t x, uint32_t y) {
        const double polar = glm::pi<double>() * (y + 0.5) / 256;
        expected += *snapshot.environment.image->at(x, y) * std::max(std::cos(polar), 0.0) * std::sin(polar) *
                    glm::pi<double>() / (256 * 256);
    });
    add(floor_of(20), matte(glm::vec3(1)));
    add(ball(0.5), matte(), {{0, 2, 0}});
    look({0, 9, 0}, {0, 0, 0});
    const Image image = radiance();
    EXPECT_NEAR(seen_at(image, {2, 0, 0}).r, expected, 0.02 * expected);
    EXPECT_LT(seen_at(image, {0, 0, 2}).r, 0.12);
}

TEST_F(Lighting, TheBackgroundIsVisibleHiddenOrTransparent) {
    add(ball(0.5), matte(glm::vec3(0.5f)));
    look({0, 0, 3}, {0, 0, 0});
    snapshot.environment = {.color = glm::vec3(1), .backdrop = glm::vec3(0, 0.25f, 0)};
    EXPECT_EQ(color_at(radiance(), 0, 0), glm::vec3(0, 0.25f, 0));
    snapshot.environment.transparent = true;
    options.samples = 4;
    const Frame result = frame();
    for_each_pixel(result.radiance, [&](uint32_t x, uint32_t y) {
        const float* pixel = result.radiance.at(x, y);
        ASSERT_NEAR(pixel[0], 0.5 * pixel[3], 0.005);
        const uint8_t* bytes = &result.picture.rgba[4 * (y * options.width + x)];
        ASSERT_NEAR(bytes[3], 255 * pixel[3], 1);
        ASSERT_NEAR(bytes[0], bytes[3] > 0 ? 181 : 0, 1);  // No dark fringe.
    });
    EXPECT_NEAR(sum_of(result.radiance, 3), glm::pi<double>() * std::pow(32 / std::tan(glm::pi<double>() / 8), 2) / 35,
                15);
}

TEST_F(Lighting, SubsurfaceLightWrapsAroundAndShowsThroughThinThings) {
    look({0, 0, 3}, {0, 0, 0});
    const auto brightness = [&](float subsurface, const glm::vec3& direction) {
        clear();
        Material leaf = matte(glm::vec3(1));
        leaf.subsurface = subsurface;
        add(card(1, 1), leaf);
        snapshot.lights = {{.intensity = glm::pi<float>(), .direction = glm::normalize(direction)}};
        return seen_at(radiance(), {0, 0, 0}).r;
    };
    EXPECT_EQ(brightness(0, {0, 0, 1}), 0);
    EXPECT_NEAR(brightness(1, {0, 0, 1}), 0.4, 0.01);
    EXPECT_NEAR(brightness(1, {0, 0, -1}), 0.4, 0.01);
    EXPECT_GT(brightness(1, {1, 0, 0.1f}), 0.1);
}

TEST_F(Lighting, AGlowingBallAloneLightsAFloorAsItsSolidAngleSays) {
    constexpr double kRadius = 0.2, kRadiance = 50;
    options.global_illumination = true;
    options.samples = 32;
    look({0, 3, 6}, {0, 0, 0});
    for (const double mirror : {1, -1}) {
        const glm::dvec3 center(mirror, 2, 0);
        clear();
        add(floor_of(20), matte(glm::vec3(1)));
        add(ball(kRadius), {.double_sided = mirror > 0, .emission = glm::vec3(kRadiance)},
            {.position = center, .scale = {mirror, 1, 1}});
        const Image image = radiance();
        for (const glm::dvec3 point : {glm::dvec3(1, 0, 0), {-2, 0, 1}, {0, 0, -2}}) {
            const double distance = glm::distance(point, center);
            const double expected = kRadiance * kRadius * kRadius * center.y / std::pow(distance, 3);
            EXPECT_NEAR(seen_at(image, point).g, expected, 0.1 * expected);
        }
    }
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Lighting, AGlowingPanelAloneLightsAndShadesAsInTheTracer) {
    options.global_illumination = true;
    options.samples = 8;
    options.bounces = 1;
    look({0, 1, 5}, {0, 0, 0}, 20);
    add(floor_of(20), matte());
    add(box({0.5, 0.5, 0.5}), matte(), {{0, 0.25, 0}});
    add(card(1, 0.6), {.double_sided = true, .emission = {20, 10, 5}}, {{-1, 2, 0}, glm::dquat(glm::dvec3(1, 0.5, 0))});
    const Frame traced = Tracer({"cpu"}).render(
        snapshot, {.width = options.width, .height = options.height, .samples = 32, .bounces = 1});
    const ImageDifference difference = compare_images(radiance(), traced.radiance);
    EXPECT_LT(difference.bias, 0.02);
    EXPECT_LT(difference.error, 0.04);
}

TEST_F(Lighting, ASceneLitOnlyByEmissiveSurfacesSaysSoWithoutGlobalIllumination) {
    add(card(1, 1), {.emission = glm::vec3(5)}, {{0, 0, -2}});
    EXPECT_NEAR(seen_at(radiance(), {0, 0, -2}).g, 5, 0.02);
    frame();
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("add a light"), std::string::npos);
}

TEST_F(Lighting, DirectLightMatchesTheReferenceImages) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string name : {"point_room", "sun_yard", "spot_steps"}) {
        snapshot = Simulation(load_scene(shared_path("reference/" + name + ".gltf"))).snapshot(0, 1);
        options = {.width = 128, .height = 128, .read_radiance = true, .global_illumination = false};
        const ImageDifference difference =
            compare_images(radiance(), load_image(shared_path("reference/" + name + ".direct.exr")));
        EXPECT_LT(difference.bias, 0.02) << name;
        EXPECT_LT(difference.error, 0.04) << name;
    }
}

}  // namespace
}  // namespace dewdrop::test
