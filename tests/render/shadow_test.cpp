#include <random>

#include <glm/gtc/constants.hpp>

#include "set.hpp"
#include "support/shared_device.hpp"

namespace dewdrop::test {
namespace {

class Shadows : public Set {
protected:
    Image unshadowed() {
        options.shadows = false;
        Image image = radiance();
        options.shadows = true;
        return image;
    }

    double maps_drawn() { return frame().stats.counts.at("shadow_maps_drawn"); }

    /// Checks the floor at y = 0 against a square shadow, leaving out `blur` metres on each side of its edge.
    void expect_square_shadow(const glm::dvec2& center, double half_side, double blur) {
        const Image shadow = pass(Pass::shadow), depth = pass(Pass::depth);
        for_each_pixel(shadow, [&](uint32_t x, uint32_t y) {
            const glm::dvec3 point = snapshot.camera.position + ray_through(x, y) * double(*depth.at(x, y));
            const double outside = std::max(std::abs(point.x - center.x), std::abs(point.z - center.y)) - half_side;
            if (*depth.at(x, y) == 0 || std::abs(point.y) > blur / 10 || std::abs(outside) < blur) return;
            shaded_pixels_ += outside < 0;
            ASSERT_NEAR(*shadow.at(x, y), outside > 0, 0.01) << x << ", " << y;
        });
    }

    int shaded_pixels() const { return shaded_pixels_; }

private:
    int shaded_pixels_ = 0;
};

TEST_F(Shadows, APlateFarAboveTheViewCastsAWholeSquare) {
    add(floor_of(200), matte());
    add(floor_of(4), matte(), {{0, 50, 0}});
    snapshot.lights = {{}};
    options.shadow_size = 1024;
    for (int step = 0; step < 12; ++step) {
        const glm::dvec3 eye(2.5, 1.5, 1);
        look(eye,
             eye + glm::dvec3(std::sin(step * glm::pi<double>() / 6), -0.5, std::cos(step * glm::pi<double>() / 6)),
             70);
        expect_square_shadow({0, 0}, 2, 0.1);
    }
    EXPECT_GT(shaded_pixels(), 10'000);
}

TEST_F(Shadows, NeedNoTuningAtAnyScale) {
    for (const double scale : {1e-3, 1.0, 1e4}) {
        clear();
        add(floor_of(400 * scale), matte());
        add(floor_of(2 * scale), matte(), {{0, scale, 0}});
        look(glm::dvec3(4, 3, 5) * scale, {0, 0, 0});
        snapshot.lights = {{.direction = glm::normalize(glm::vec3(2, -1, 0))}};
        expect_square_shadow({2 * scale, 0}, scale, 0.35 * scale);
        for (const LightType type : {LightType::point, LightType::spot}) {
            snapshot.lights = {
                {.type = type, .intensity = float(scale * scale), .position = {0, 2 * scale, 0}, .outer_angle = 90}};
            expect_square_shadow({0, 0}, 2 * scale, 0.15 * scale);
        }
    }
    EXPECT_GT(shaded_pixels(), 4000);
}

TEST_F(Shadows, APointLightInAClosedBoxLightsNothingOutside) {
    Material wall = matte();
    wall.double_sided = true;
    add(box({1, 1, 1}), matte());
    add(box({8, 8, 8}), wall);
    snapshot.lights = {{.type = LightType::point, .intensity = 50}};
    for (const glm::dvec3& direction :
         {glm::dvec3(1, 0, 0), {0, 1, 0}, {0, 0, -1}, {1, 1, 0}, {1, 1, 1}, {-1, -1, -1}}) {
        look(direction, 2.0 * direction, 120);
        EXPECT_GT(range_of(unshadowed()).first, 0.1);
        EXPECT_LT(range_of(radiance()).second, 1e-6);
    }
}

TEST_F(Shadows, AnEmptyRoomHasNoSeams) {
    Material wall = matte();
    wall.double_sided = true;
    add(box({6, 6, 6}), wall);
    options.width = options.height = 128;
    for (const glm::dvec3& position : {glm::dvec3(0), {0.7, 1, -0.4}}) {
        snapshot.lights = {{.type = LightType::point, .intensity = 10, .position = position}};
        for (const glm::dvec3& direction : {glm::dvec3(1, 0, 0), {0, -1, 0}, {1, 1, 0}, {1, 1, 1}, {-1, 1, -1}}) {
            look({0, 0, 0}, direction, 40);
            EXPECT_EQ(share_differing(radiance(), unshadowed(), 0.02f), 0);
        }
    }
}

TEST_F(Shadows, WhatIsBehindASpotLightCastsNoGhost) {
    add(floor_of(20), matte());
    add(box({3, 0.1, 3}), matte(), {{0, 4, 0}});
    snapshot.lights = {{.type = LightType::spot, .intensity = 9, .position = {0, 3, 0}, .inner_angle = 30}};
    look({0, 2, 6}, {0, 0, 0});
    EXPECT_GT(range_of(radiance()).second, 0.2);
    EXPECT_EQ(share_differing(radiance(), unshadowed(), 0.001f), 0);
}

TEST_F(Shadows, CurvedSurfacesDoNotShadeThemselves) {
    add(ball(1), matte());
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(-1, -0.6f, -0.2f))}};
    look({0, 0, 3}, {0, 0, 0});
    options.width = options.height = 200;
    const Image shaded = radiance(), plain = unshadowed();
    for_each_pixel(plain, [&](uint32_t x, uint32_t y) { ASSERT_NEAR(*shaded.at(x, y), *plain.at(x, y), 0.01); });
}

TEST_F(Shadows, FollowAlphaMasksAndAreLighterUnderBlendedSurfaces) {
    Material masked = matte();
    masked.alpha_mode = AlphaMode::mask;
    masked.color_texture = {
        .image = std::make_shared<const Bitmap>(Bitmap{2, 1, {255, 255, 255, 0, 255, 255, 255, 255}}), .smooth = false};
    const glm::dquat level = glm::angleAxis(-glm::half_pi<double>(), glm::dvec3(1, 0, 0));
    snapshot.lights = {{}};
    look({0, 4.5, 0}, {0, 0, 0});
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        clear();  // New drawables, so that the map is drawn again.
        add(floor_of(10), matte());
        add(card(4, 1), masked, {{0, 5, -1}, level});
        add(card(4, 1), unlit(glm::vec3(1), 1.0f / 3), {{0, 5, 1}, level});
        options.rasterizer = rasterizer;
        const Image shadow = pass(Pass::shadow);
        EXPECT_NEAR(seen_at(shadow, {-1, 0, -1}).x, 1, 1e-3);
        EXPECT_NEAR(seen_at(shadow, {1, 0, -1}).x, 0, 1e-3);
        EXPECT_NEAR(seen_at(shadow, {0.3, 0, 1}).x, 2.0 / 3, 1e-3);
    }
}

TEST_F(Shadows, AMapIsReusedUntilSomethingInItMoves) {
    add(floor_of(40), matte());
    snapshot.lights = {{.type = LightType::spot, .position = {-5, 3, 0}, .range = 5},
                       {.type = LightType::spot, .position = {5, 3, 0}, .range = 5}};
    look({0, 12, 8}, {0, 0, 0});
    EXPECT_EQ(maps_drawn(), 2);
    look({0, 12, 9}, {0, 0, 0});
    EXPECT_EQ(maps_drawn(), 0);
    const auto without_box = snapshot.drawables;
    add(box({1, 0.1, 1}), matte(), {{5, 2, 0}});
    EXPECT_EQ(maps_drawn(), 1);
    EXPECT_EQ(seen_at(radiance(), {5, 0, 0.8}).r, 0);
    snapshot.drawables = without_box;
    EXPECT_EQ(maps_drawn(), 1);
    EXPECT_GT(seen_at(radiance(), {5, 0, 0.8}).r, 0);
    snapshot.lights[0].position.y = 2;
    EXPECT_EQ(maps_drawn(), 1);
}

TEST_F(Shadows, StayStillAsTheCameraMoves) {
    add(floor_of(500), matte());
    add(box({1, 1, 1}), matte(), {{0, 3, 0}, glm::angleAxis(0.4, glm::dvec3(0, 1, 0))});
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(0.1f, -1, 0.05f))}};
    // Sliding by whole pixels puts the same points of the floor under pixel centres.
    const double pixel = 2 * 2 * std::tan(glm::pi<double>() / 8) / options.height;
    look({0, 2, 0}, {0, 0, 0});
    const Image before = pass(Pass::shadow);
    look({17 * pixel, 2, 0}, {17 * pixel, 0, 0});
    const Image after = pass(Pass::shadow);
    EXPECT_EQ(range_of(before), std::pair(0.0f, 1.0f));
    for_each_pixel(after, [&](uint32_t x, uint32_t y) {
        if (x + 17 >= options.width) return;
        ASSERT_NEAR(*after.at(x, y), *before.at(x + 17, y), 0.01);
    });
}

TEST_F(Shadows, CastersThatAreLeftOutOfACascadeShadeNothingInView) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> unit(-1, 1);
    const auto around = [&](double reach) {
        return reach * glm::dvec3{unit(random), 0.1 + unit(random) / 10, unit(random)};
    };
    Drawable boxes{std::make_shared<const Mesh>(box(glm::dvec3(1))), std::make_shared<const Material>(matte())};
    for (int index = 0; index < 1500; ++index) {
        const double reach = std::pow(300, (1 + unit(random)) / 2);
        boxes.transforms.push_back(Transform{around(reach), glm::dquat(around(3)), glm::dvec3(reach / 40)}.matrix());
    }
    options.shadow_size = 256;
    double all = 0, needed = 0;
    for (int round = 0; round < 16; ++round) {
        clear();
        add(floor_of(700), matte());
        add(boxes);
        look(around(4) + glm::dvec3(0, 1, 0), around(20), 60 + 40 * unit(random));
        snapshot.lights = {{.direction = glm::normalize(around(1) - glm::dvec3(0, 0.3, 0))}};
        snapshot.camera.eye_distance = 0.5;
        snapshot.camera.ortho_height = round == 0 ? 20 : 0;
        options.stereo = round % 4 == 1 ? Stereo::side_by_side : Stereo::off;
        options.culling = true;
        const Frame culled = frame();
        options.culling = false;
        const Frame whole = frame();
        ASSERT_EQ(culled.radiance.values, whole.radiance.values) << round;
        needed += culled.stats.counts.at("shadow_triangles");
        all += whole.stats.counts.at("shadow_triangles");
    }
    EXPECT_LT(needed, all / 4);

    // Once things stand still, a map that lacks casters must not outlast the view that it was drawn for.
    options.culling = true;
    add(boxes);
    frame();
    EXPECT_EQ(maps_drawn(), 0);
    snapshot.camera.rotation *= glm::angleAxis(0.02, glm::dvec3(0, 1, 0));
    const Image turned = radiance();
    EXPECT_EQ(turned.values, Renderer({.shared_device = other_device()}).render(snapshot, options).radiance.values);
}

TEST_F(Shadows, TooManyCastersGetOneWarning) {
    add(floor_of(4), matte());
    snapshot.lights.assign(300, {.type = LightType::spot, .position = {0, 1, 0}});
    look({0, 2, 0}, {0, 0, 0});
    options = {.width = 8, .height = 8, .samples = 1, .shadow_size = 128, .global_illumination = false};
    EXPECT_EQ(maps_drawn(), 256);
    frame();
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("shadows = false"), std::string::npos);
}

}  // namespace
}  // namespace dewdrop::test
