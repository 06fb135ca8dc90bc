#include "set.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

class Eyes : public Set {
protected:
    Frame with(Stereo stereo) {
        options.stereo = stereo;
        return frame();
    }

    void add_colored_things() {
        add(floor_of(9), matte({0.9f, 0.5f, 0.2f}), {{0, -0.5, 0}});
        add(ball(0.3), matte({0.2f, 0.6f, 0.9f}));
        snapshot.lights = {{.intensity = 2, .direction = glm::normalize(glm::vec3(1, -2, -1))}};
        look({0, 0.2, 1.5}, {0, 0, 0});
    }
};

TEST_F(Eyes, DisparityMatchesTheGeometryAndIsNeverVertical) {
    look({1, 2, 3}, {4, 1, -3});
    snapshot.camera.convergence = 2;
    options = {.width = 256, .height = 192, .samples = 16, .read_radiance = true, .global_illumination = false};
    const double focal_length = 96 / std::tan(glm::radians(22.5));
    for (const double distance : {0.5, 2.0, 30.0}) {
        const Camera& camera = snapshot.camera;
        clear();
        add(card(0.05 * distance, 0.05 * distance), unlit(glm::vec3(1)),
            {camera.position + camera.rotation * glm::dvec3(0.35, 0.3, -1) * distance, camera.rotation});
        const glm::dvec2 disparity =
            centroid(with(Stereo::right_eye).radiance) - centroid(with(Stereo::left_eye).radiance);
        EXPECT_NEAR(disparity.x, focal_length * 0.064 * (1 / 2.0 - 1 / distance), 0.1);
        EXPECT_NEAR(disparity.y, 0, 0.01);
    }
}

TEST_F(Eyes, WhatOnlyOneEyeSeesIsDrawnForIt) {
    snapshot.camera.fov = 30;
    options.width = 128;
    for (const double side : {-1, 1}) {
        clear();
        add(ball(0.004), unlit(glm::vec3(1)), {{side * 0.075, 0, -0.2}});
        options.culling = true;
        const Image image = with(Stereo::side_by_side).radiance;
        ASSERT_GT(sum_of(image), 10);
        for_each_pixel(image,
                       [&](uint32_t x, uint32_t y) { ASSERT_TRUE(*image.at(x, y) == 0 || (x >= 64) == (side > 0)); });
        options.culling = false;
        EXPECT_EQ(frame().radiance.values, image.values);
    }
}

TEST_F(Eyes, EachLayoutPlacesTheSameTwoPictures) {
    add_colored_things();
    options.passes = {Pass::depth};
    const std::array eyes{with(Stereo::left_eye), with(Stereo::right_eye)};
    EXPECT_EQ(eyes[1].stats.counts.at("shadow_maps_drawn"), 0);
    EXPECT_NE(eyes[0].picture.rgba, eyes[1].picture.rgba);
    const auto expect_layout = [&](const Frame& whole, const std::function<size_t(uint32_t, uint32_t)>& eye_at) {
        for_each_pixel(whole.radiance, [&](uint32_t x, uint32_t y) {
            const Frame& eye = eyes.at(eye_at(x, y));
            ASSERT_EQ(color_at(whole.radiance, x, y), color_at(eye.radiance, x % 96, y % 64));
            ASSERT_EQ(*whole.passes.at(Pass::depth).at(x, y), *eye.passes.at(Pass::depth).at(x % 96, y % 64));
            ASSERT_EQ(whole.picture.rgba[4 * (y * whole.picture.width + x)],
                      eye.picture.rgba[4 * (y % 64 * 96 + x % 96)]);
        });
    };
    expect_layout(with(Stereo::interlaced), [](uint32_t, uint32_t y) { return y % 2; });
    options.width = 192;
    expect_layout(with(Stereo::side_by_side), [](uint32_t x, uint32_t) { return x / 96; });
    options.width = 96;
    options.height = 128;
    expect_layout(with(Stereo::over_under), [](uint32_t, uint32_t y) { return y / 64; });
}

TEST_F(Eyes, AnaglyphsTakeRedFromTheLeftAndKeepGreysGrey) {
    add_colored_things();
    snapshot.environment = {.backdrop = glm::vec3(0.5f)};
    const Frame left = with(Stereo::left_eye), right = with(Stereo::right_eye), plain = with(Stereo::anaglyph);
    for (size_t index = 0; index < plain.picture.rgba.size(); ++index) {
        const Frame& source = index % 4 == 0 ? left : right;
        ASSERT_EQ(plain.picture.rgba[index], source.picture.rgba[index]);
        ASSERT_EQ(plain.radiance.values[index], source.radiance.values[index]);
    }
    const Frame dubois = with(Stereo::dubois);
    EXPECT_TRUE(is_near(color_at(dubois.radiance, 0, 0), glm::dvec3(0.5), 0.002));
    // Green that the left eye sees reaches it as red, which the plain anaglyph would lose.
    EXPECT_GT(seen_at(dubois.radiance, {0, 0.1, 0.25}).r, 1.5 * seen_at(plain.radiance, {0, 0.1, 0.25}).r);
}

TEST_F(Eyes, WhatCannotBeSeenInStereoIsRefused) {
    options.width = 95;
    EXPECT_THAT(error_from([&] { with(Stereo::side_by_side); }), testing::HasSubstr("make its width even"));
    snapshot.camera.ortho_height = 2;
    EXPECT_THAT(error_from([&] { with(Stereo::anaglyph); }), testing::HasSubstr("perspective"));
}

}  // namespace
}  // namespace dewdrop::test
