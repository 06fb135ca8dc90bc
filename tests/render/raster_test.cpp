#include <random>

#include <dewdrop/rays.hpp>

#include "set.hpp"
#include "support/errors.hpp"
#include "support/shared_device.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

class Raster : public Set {
protected:
    /// Large and tiny triangles, mirrored copies, and much that is hidden or behind the camera.
    void scatter_things() {
        std::mt19937 random(3);
        std::uniform_real_distribution<double> unit(-1, 1);
        Drawable lumps{std::make_shared<const Mesh>(lumpy_ball(24)), std::make_shared<const Material>(matte())};
        for (int index = 0; index < 60; ++index) {
            const Transform place{glm::dvec3{unit(random), 0.1 * unit(random), unit(random)} * 14.0,
                                  glm::normalize(glm::dquat{unit(random), unit(random), unit(random), unit(random)}),
                                  {index % 3 == 0 ? -1 : 1, 0.6, 1.2}};
            lumps.transforms.emplace_back(place.matrix());
        }
        add(lumps);
        add(floor_of(2000), matte(), {{0, -1.5, 0}});
        add(box({6, 4, 0.3}), matte(), {{1, 0, 3}});
        snapshot.lights = {{.direction = glm::normalize(glm::vec3(1, -2, -1))}};
        options.width = 192;
        options.height = 128;
    }

    void orbit(int step) {
        look({10 * std::sin(0.9 * step), 2.5 + 0.2 * step, 10 * std::cos(0.9 * step)}, {0, 0, 0}, 70);
    }
};

TEST_F(Raster, DepthAgreesWithRaysUnderBothRasterizers) {
    scatter_things();
    options.detail_error = 0;
    const RayCaster caster(*snapshot.drawables);
    for (int step = 0; step < 3; ++step) {
        orbit(step);
        options.rasterizer = Rasterizer::compute;
        const Image depth = pass(Pass::depth);
        Image traced = depth;
        for_each_pixel(depth, [&](uint32_t x, uint32_t y) {
            const auto hit = caster.closest_hit({snapshot.camera.position, ray_through(x, y)});
            *traced.at(x, y) = hit ? hit->distance / glm::length(ray_through(x, y)) : 0;
        });
        EXPECT_LT(share_differing(depth, traced, 1e-3f), 0.005);
        options.rasterizer = Rasterizer::hardware;
        EXPECT_LT(share_differing(depth, pass(Pass::depth), 1e-4f), 0.005);
    }
}

TEST_F(Raster, CullingChangesNoPixelAndSavesTriangles) {
    scatter_things();
    for (int step = 0; step < 5; ++step) {
        orbit(step);
        options.culling = true;
        const Frame culled = frame();
        const Frame again = frame();
        options.culling = false;
        const Frame whole = frame();
        EXPECT_EQ(culled.radiance.values, whole.radiance.values);
        EXPECT_EQ(again.radiance.values, whole.radiance.values);
        EXPECT_LT(again.stats.counts.at("triangles"), 0.7 * whole.stats.counts.at("triangles"));
        options.culling = true;
        frame();  // Leaves a depth pyramid that is wrong for the next view.
    }
}

TEST_F(Raster, AFrameDoesNotDependOnThoseBeforeIt) {
    scatter_things();
    snapshot.environment.color = glm::vec3(0.3f);
    options.samples = 3;
    options.bloom = 0.1f;
    options.display.auto_exposure = true;
    for (int step = 0; step < 3; ++step) {
        orbit(step);
        frame();
    }
    const Frame late = frame();
    const Frame alone = Renderer({.shared_device = other_device()}).render(snapshot, options);
    EXPECT_EQ(late.radiance.values, alone.radiance.values);
    EXPECT_EQ(late.picture.rgba, alone.picture.rgba);
}

TEST_F(Raster, AClosedMeshShowsNoHoleAtAnyDetail) {
    Material inside = matte();
    inside.double_sided = true;
    add(lumpy_ball(96), inside);
    snapshot.environment.transparent = true;
    options.width = options.height = 160;
    std::mt19937 random(5);
    std::uniform_real_distribution<double> unit(-0.5, 0.5);
    for (const float detail_error : {0.0f, 0.5f, 2.0f, 6.0f}) {
        options.detail_error = detail_error;
        for (int trial = 0; trial < 4; ++trial) {
            look({unit(random), unit(random), unit(random)}, {unit(random), unit(random), unit(random)}, 150);
            EXPECT_EQ(range_of(radiance(), 3).first, 1) << detail_error;
        }
    }
}

TEST_F(Raster, SharedEdgesCoverEachPixelOnce) {
    // Every vertex and edge lies exactly on pixel centres, and a pixel that is blended twice is brighter.
    Mesh grid;
    for (uint32_t index = 0; index < 81; ++index) {
        const glm::uvec2 cell(index % 9, index / 9);
        grid.positions.emplace_back(glm::vec2(cell * cell) * 2.0f - 63.5f, 0);
        if (cell.x < 8 && cell.y < 8)
            grid.indices.insert(grid.indices.end(), {index, index + 1, index + 10, index, index + 10, index + 9});
    }
    add(grid, unlit(glm::vec3(1), 0.5f));
    look({0, 0, 1}, {0, 0, 0});
    snapshot.camera.ortho_height = options.width = options.height = 126;
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        EXPECT_EQ(range_of(radiance()), std::pair(0.5f, 0.5f));
    }
}

TEST_F(Raster, DetailLevelsCutTrianglesAndKeepTheOutline) {
    add(lumpy_ball(96), unlit(glm::vec3(1)));
    options.samples = 8;
    for (const double distance : {4.0, 12.0}) {
        look({0, 0, distance}, {0, 0, 0});
        options.detail_error = 0;
        const Frame full = frame();
        options.detail_error = 1;
        const Frame reduced = frame();
        EXPECT_LT(reduced.stats.counts.at("triangles"), full.stats.counts.at("triangles") / distance);
        for_each_pixel(full.radiance, [&](uint32_t x, uint32_t y) {
            ASSERT_LT(std::abs(*full.radiance.at(x, y) - *reduced.radiance.at(x, y)), 0.9f);
        });
    }
}

TEST_F(Raster, TheNearPlaneCutsTriangles) {
    add(floor_of(100), matte());
    look({0, 1, 0}, {0, 0, -2}, 90);
    snapshot.camera.near = 1.5;
    const Image depth = pass(Pass::depth);
    for (uint32_t y = 20; y < options.height; ++y) {
        const double expected = -1 / ray_through(7, y).y;
        EXPECT_NEAR(*depth.at(7, y), expected > 1.5 ? expected : 0, 1e-4 * expected) << y;
    }
}

TEST_F(Raster, AParallelViewKeepsSizesAndMeasuresDepthFromItsPlane) {
    add(box({1, 1, 1}), matte(), {{-1, 0, 0}});
    add(box({1, 1, 1}), matte(), {{1, 0, -50}});
    look({0, 0, 3}, {0, 0, 0});
    snapshot.camera.ortho_height = 4;
    const Image depth = pass(Pass::depth);
    EXPECT_NEAR(sum_of(depth), 16 * 16 * (2.5 + 52.5), 0.1);
    EXPECT_NEAR(seen_at(depth, {1, 0, 0}).x, 52.5, 1e-4);
}

TEST_F(Raster, AMirroredCopyIsAnExactMirrorImage) {
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(0, -1, -2)), .shadows = false}};
    look({0, 2, 6}, {0, 0, 0});
    const glm::dmat4 place = Transform{{1.3, 0, 0}, glm::angleAxis(0.5, glm::dvec3(0, 1, 0))}.matrix();
    for (const bool double_sided : {false, true}) {
        for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
            clear();
            add({std::make_shared<const Mesh>(box({1, 1, 1})),
                 std::make_shared<const Material>(Material{.double_sided = double_sided}),
                 nullptr,
                 {place, Transform{.scale = {-1, 1, 1}}.matrix() * place}});
            options.rasterizer = rasterizer;
            const Image image = radiance();
            EXPECT_GT(seen_at(image, {-1.3, 0, 0}).r, 0.1f);
            for_each_pixel(image, [&](uint32_t x, uint32_t y) {
                ASSERT_NEAR(*image.at(x, y), *image.at(image.width - 1 - x, y), 1e-3);
            });
        }
    }
}

TEST_F(Raster, OnlyDoubleSidedSurfacesShowFromBehind) {
    Material material = matte();
    add(card(1, 1), material, {{-1, 0, 0}});
    material.double_sided = true;
    add(card(1, 1), material, {{1, 0, 0}});
    look({0, 0, -4}, {0, 0, 0});
    const Image normal = pass(Pass::normal);
    EXPECT_EQ(seen_at(normal, {-1, 0, 0}), glm::vec3(0));
    EXPECT_EQ(seen_at(normal, {1, 0, 0}), glm::vec3(0, 0, -1));
}

TEST_F(Raster, FarFromTheOriginLooksTheSame) {
    const glm::dvec3 far(1e5, 0, 1e5);
    snapshot.lights = {{.type = LightType::point, .intensity = 9}};
    options.width = options.height = 200;
    for (int step = 0; step < 4; ++step) {
        std::vector<Image> images;
        for (const glm::dvec3& offset : {glm::dvec3(0), far}) {
            clear();
            add(lumpy_ball(16), matte(), {offset + glm::dvec3(0.003, 0, 0.002), {1, 0, 0, 0}, glm::dvec3(0.5)});
            snapshot.lights[0].position = offset + glm::dvec3(1, 2, 2);
            look(offset + glm::dvec3(1.5 * std::sin(0.002 * step), 0.2, 1.5 * std::cos(0.002 * step)), offset);
            images.push_back(radiance());
        }
        EXPECT_LT(share_differing(images[0], images[1], 0.01f), 0.001);
    }
}

TEST_F(Raster, QueuesGrowRatherThanDropGeometry) {
    // More instances, and more see-through fragments, than any queue starts with room for.
    constexpr int side = 300;
    Drawable tiles{std::make_shared<const Mesh>(card(1, 1)), std::make_shared<const Material>(unlit(glm::vec3(1)))};
    for (int index = 0; index < side * side; ++index) {
        tiles.transforms.emplace_back(
            Transform{glm::dvec3(glm::ivec2(index % side, index / side), 0) + glm::dvec3(0.5, 0.5, 0)}.matrix());
    }
    add(tiles);
    add(card(1000, 1000), unlit(glm::vec3(0), 0.75f), {{0, 0, 1}});
    look({side / 2, side / 2, 5}, {side / 2, side / 2, 0});
    snapshot.camera.ortho_height = options.width = options.height = side;
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        const auto [least, most] = range_of(radiance());
        EXPECT_NEAR(least, 0.25, 1e-3);
        EXPECT_NEAR(most, 0.25, 1e-3);
    }
}

TEST_F(Raster, NothingToDrawGivesTheBackground) {
    snapshot.environment.color = {0.25f, 0.5f, 2};
    snapshot.lights = {{}};
    EXPECT_EQ(color_at(radiance(), 3, 3), snapshot.environment.color);
    add(Mesh{.indices = {0, 0, 0}, .positions = {{0, 0, -1}}}, matte());
    options.width = options.height = 1;
    options.bloom = 0.1f;
    EXPECT_EQ(color_at(radiance(), 0, 0), snapshot.environment.color);
}

TEST_F(Raster, BadInputIsRefusedByNameAndTheRendererGoesOn) {
    const auto refusal = [&] { return error_from([&] { frame(); }); };
    options.samples = 0;
    EXPECT_THAT(refusal(), HasSubstr("samples in real time is 0; expected 1 to 1024"));
    options.samples = 1;
    snapshot.camera.fov = 180;
    EXPECT_THAT(refusal(), HasSubstr("fov"));
    look({0, 0, 3}, {0, 0, 0});
    snapshot.lights = {{.intensity = NAN}};
    EXPECT_THAT(refusal(), HasSubstr("light 0"));
    snapshot.lights = {};
    add(Mesh{.indices = {0, 1, 7}, .positions = card(1, 1).positions}, matte());
    EXPECT_THAT(refusal(), HasSubstr("7"));
    clear();
    add(card(1, 1), matte(), {glm::dvec3(INFINITY)});
    EXPECT_THAT(refusal(), HasSubstr("not finite"));
    clear();
    add(card(1, 1), unlit(glm::vec3(1)));
    EXPECT_NEAR(seen_at(radiance(), {0, 0, 0}).r, 1, 0.01);
}

}  // namespace
}  // namespace dewdrop::test
