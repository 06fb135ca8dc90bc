#include "set.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using Surfaces = Set;

Texture checker(uint32_t side) {
    Bitmap bitmap{side, side};
    for (uint32_t index = 0; index < side * side; ++index) {
        const uint8_t value = (index + index / side) % 2 * 255;
        bitmap.rgba.insert(bitmap.rgba.end(), {value, value, value, 255});
    }
    return {std::make_shared<const Bitmap>(std::move(bitmap))};
}

TEST_F(Surfaces, TexturesFollowPerspectiveAndFadeToTheirMean) {
    Material material = unlit(glm::vec3(1));
    material.color_texture = checker(2);
    material.color_texture.smooth = false;
    material.color_texture.transform = glm::mat3x2(200);
    add(card(400, 400), material, {.rotation = glm::angleAxis(glm::radians(-90.0), glm::dvec3(1, 0, 0))});
    look({0, 2, 0}, {0.4, 0, -4}, 70);
    options.width = options.height = 128;
    const Image image = radiance();
    for (int x = -1; x <= 0; ++x) {
        for (int z = -4; z <= -3; ++z) EXPECT_NEAR(seen_at(image, {x + 0.5, 0, z + 0.5}).r, (x + z + 100) % 2, 0.02);
    }
    for (int x = -10; x < 10; ++x) EXPECT_NEAR(seen_at(image, {x * 1.3, 0, -150}).r, 0.5, 0.02);
}

TEST_F(Surfaces, NormalMapsTiltAlongTheTangents) {
    Mesh mesh = card(2, 2);
    mesh.normals.assign(4, {0, 0, 1});
    mesh.tangents.assign(4, {1, 0, 0, 1});
    Material material;
    material.normal_texture.image = std::make_shared<const Bitmap>(Bitmap{1, 1, {189, 209, 204, 255}});
    look({0, 0, 3}, {0, 0, 0});
    for (const double mirror : {1, -1}) {
        clear();
        add(mesh, material, {.scale = {mirror, 1, 1}});
        EXPECT_TRUE(is_near(seen_at(pass(Pass::normal), {0, 0, 0}), {0.48 * mirror, 0.64, 0.6}, 0.01));
    }
}

TEST_F(Surfaces, AMaskShowsWhatIsBehindItsHoles) {
    Material masked = unlit({1, 0, 0});
    masked.alpha_mode = AlphaMode::mask;
    Mesh fading = card(4, 2);
    fading.colors = {{1, 1, 1, 0}, glm::vec4(1), glm::vec4(1), {1, 1, 1, 0}};
    add(fading, masked);
    add(card(9, 9), unlit({0, 1, 0}), {{0, 0, -1}});
    look({0, 0, 3}, {0, 0, 0});
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        const Image image = radiance();
        EXPECT_TRUE(is_near(seen_at(image, {-0.05, 0, 0}), {0, 1, 0}, 0.01));
        EXPECT_TRUE(is_near(seen_at(image, {0.05, 0, 0}), {1, 0, 0}, 0.01));
    }
}

TEST_F(Surfaces, CrossingBlendedSurfacesAreOrderedAtEachPixel) {
    const auto turned = [](double angle) { return Transform{.rotation = glm::angleAxis(angle, glm::dvec3(0, 1, 0))}; };
    add(card(3, 2), unlit({1, 0, 0}, 0.5f), turned(0.5));
    add(card(3, 2), unlit({0, 1, 0}, 0.5f), turned(-0.5));
    add(card(9, 9), unlit({0, 0, 1}), {{0, 0, -2}});
    add(card(9, 0.3), unlit({1, 1, 1}), {{0, 0.6, 1}});
    look({0, 0, 4}, {0, 0, 0});
    const Image image = radiance();
    EXPECT_TRUE(is_near(seen_at(image, {-0.5, 0, 0}), {0.5, 0.25, 0.25}, 0.005));
    EXPECT_TRUE(is_near(seen_at(image, {0.5, 0, 0}), {0.25, 0.5, 0.25}, 0.005));
    EXPECT_TRUE(is_near(seen_at(image, {0.3, 0.6, 1}), {1, 1, 1}, 0.005));
}

TEST_F(Surfaces, ABlendedSurfaceIsLitAsAnOpaqueOneIs) {
    snapshot.lights = {{.type = LightType::point, .intensity = 8, .position = {1, 2, 2}, .range = 9}};
    snapshot.environment = {.color = glm::vec3(0.2f), .backdrop = glm::vec3(0)};
    look({0, 0, 3}, {0, 0, 0});
    options.shadows = options.ambient_occlusion = false;
    options.detail_error = 0;
    add(ball(1), {.color = {0.8f, 0.4f, 0.2f, 1}});
    Image expected = radiance();
    for (size_t index = 0; index < expected.values.size(); ++index)
        expected.values[index] *= index % 4 == 3 ? 1 : 0.25f;
    clear();
    add(ball(1), {.color = {0.8f, 0.4f, 0.2f, 0.25f}, .alpha_mode = AlphaMode::blend});
    const Image blended = radiance();
    for (size_t index = 0; index < expected.values.size(); ++index)
        ASSERT_NEAR(blended.values[index], expected.values[index], 0.001);
}

TEST_F(Surfaces, GlassTintsAbsorbsAndBends) {
    add(card(0.3, 0.3), unlit(glm::vec3(1)), {{0, 0, -1}});
    const auto behind = snapshot.drawables;
    look({0, 0, 5}, {0, 0, 0});
    snapshot.camera.ortho_height = 2;
    Material glass{.color = {1, 0.5f, 1, 1},
                   .roughness = 0,
                   .transmission = 1,
                   .thickness = 1,
                   .attenuation_color = {1, 1, 0.5f},
                   .attenuation_distance = 0.5f};
    add(card(2, 2), glass);
    EXPECT_TRUE(is_near(seen_at(radiance(), {0, 0, 0}), glm::dvec3(1, 0.5, 0.25) * 0.96, 0.005));

    snapshot.drawables = behind;
    const double angle = glm::radians(40.0);
    add(card(2, 2), glass, {.rotation = glm::angleAxis(angle, glm::dvec3(0, 1, 0))});
    EXPECT_NEAR(centroid(radiance()).x, project({std::sin(angle - std::asin(std::sin(angle) / 1.5)), 0, 0}).x, 0.5);

    snapshot.drawables = behind;
    glass.roughness = 0.7f;
    add(card(2, 2), glass);
    const Image frosted = radiance();
    EXPECT_LT(range_of(frosted).second, 0.5);
    EXPECT_NEAR(sum_of(frosted), 0.96 * 100, 5);
}

TEST_F(Surfaces, PassesRecombineIntoThePicture) {
    add(floor_of(9), {.color = {0.3f, 0.6f, 0.9f, 1}});
    add(ball(1), {.color = {0.9f, 0.5f, 0.2f, 1}, .metallic = 0.5f, .roughness = 0.5f}, {{0, 1, 0}});
    snapshot.lights = {
        {.color = {1, 0.8f, 0.5f}, .intensity = 2, .direction = glm::normalize(glm::vec3(1, -1, -0.5f))}};
    snapshot.environment = {.color = {0.2f, 0.3f, 0.4f}, .backdrop = glm::vec3(0)};
    look({0, 3, 6}, {0, 0.5, 0});
    options.passes = {Pass::albedo, Pass::diffuse, Pass::specular, Pass::id, Pass::normal, Pass::id};
    const Frame result = frame();
    const auto& passes = result.passes;
    for_each_pixel(result.radiance, [&](uint32_t x, uint32_t y) {
        const glm::vec3 sum = color_at(passes.at(Pass::albedo), x, y) * color_at(passes.at(Pass::diffuse), x, y) +
                              color_at(passes.at(Pass::specular), x, y);
        ASSERT_TRUE(is_near(color_at(result.radiance, x, y), sum, 0.02 * glm::length(sum))) << x << ", " << y;
    });
    EXPECT_EQ(seen_at(passes.at(Pass::id), {0, 1, 0}).x, 2);
    EXPECT_EQ(seen_at(passes.at(Pass::id), {2, 0, 1}).x, 1);
    EXPECT_EQ(*passes.at(Pass::id).at(0, 0), 0);
    EXPECT_TRUE(is_near(seen_at(passes.at(Pass::normal), {2, 0, 1}), {0, 1, 0}));
}

TEST_F(Surfaces, MotionFollowsObjectsAndTheCamera) {
    Drawable moving{
        std::make_shared<const Mesh>(card(1, 1)), std::make_shared<const Material>(), nullptr, {glm::dmat4x3(1)}};
    add(moving);
    look({0, 0, 3}, {0, 0, 0});
    EXPECT_TRUE(is_near(seen_at(pass(Pass::motion), {0, 0, 0}), {0, 0, 0}, 1e-3));
    const glm::dvec2 before = project({0, 0, 0});

    const glm::dvec3 place(0.4, 0.1, 0);
    moving.transforms = {Transform{place}.matrix()};
    clear();
    add(moving);
    look({0, -0.2, 3}, {0, -0.2, 0});
    EXPECT_TRUE(is_near(seen_at(pass(Pass::motion), place), {project(place) - before, 0}, 1e-3));
    EXPECT_TRUE(is_near(seen_at(pass(Pass::motion), place), {0, 0, 0}, 1e-3));
}

}  // namespace
}  // namespace dewdrop::test
