#include <fstream>
#include <random>

#include <dewdrop/projector.hpp>

#include "shading/camera_model.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

constexpr glm::dvec2 kSize(640, 480);
constexpr Intrinsics kWebcam{600, 600, 319.5, 239.5};

glm::dvec2 pixel_of(const Camera& camera, const glm::dvec3& point, const glm::dvec2& size = kSize) {
    return Projector(camera, size).project(point).value_or(glm::dvec2(NAN));
}

testing::AssertionResult is_at(const glm::dvec2& actual, const glm::dvec2& expected, double tolerance = 1e-9) {
    return is_near({actual, 0}, {expected, 0}, tolerance);
}

TEST(Projector, AgreesWithOpenCvInDoublesAndInFloats) {
    std::ifstream table(source_path("tests/shading/data/opencv_points.txt"));
    Camera camera{.position = {1e5, 3, -2e4}, .rotation = glm::normalize(glm::dquat(1, 2, 3, 4))};
    glm::dvec2 size(0);
    int points = 0;
    for (std::string kind; table >> kind;) {
        if (kind == "camera") {
            bool is_fisheye = false;
            Intrinsics& k = camera.intrinsics.emplace();
            Distortion& d = camera.distortion;
            table >> is_fisheye >> size.x >> size.y >> k.fx >> k.fy >> k.cx >> k.cy >> d.k1 >> d.k2 >> d.p1 >> d.p2 >>
                d.k3 >> d.k4 >> d.k5 >> d.k6;
            camera.projection = is_fisheye ? Projection::fisheye : Projection::perspective;
            continue;
        }
        glm::dvec3 local;
        glm::dvec2 pixel;
        table >> local.x >> local.y >> local.z >> pixel.x >> pixel.y;
        const glm::dvec3 offset = camera.rotation * (local * glm::dvec3(1, -1, -1));
        const double depth = camera.projection == Projection::fisheye ? glm::length(local) : local.z;
        EXPECT_TRUE(is_at(pixel_of(camera, camera.position + offset, size), pixel, 1e-6));
        EXPECT_TRUE(is_near(Projector(camera, size).unproject(pixel, depth).value_or(glm::dvec3(0)),
                            camera.position + offset, 1e-6));

        const shading::CameraModel model = shading::relative_to(shading::model_of(camera, size), camera.position);
        EXPECT_TRUE(is_at(pixel_of_offset(model, offset).place - 0.5f, pixel, 1e-3));
        EXPECT_TRUE(is_near(ray_through_pixel(model, pixel + 0.5).direction, glm::normalize(offset), 2e-6));
        ++points;
    }
    EXPECT_EQ(points, 144);
}

TEST(Projector, ARandomDistortionIsRefusedOrInvertedAllOverThePicture) {
    std::mt19937 random(1);
    const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
    int accepted = 0, refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        Camera camera{.intrinsics = Intrinsics{500 + within(200), 500 + within(200), 320 + within(40), 240},
                      .distortion = {within(0.6), within(0.4), within(0.02), within(0.02), within(0.2)}};
        if (trial % 2 == 0) camera.distortion.k4 = within(0.6), camera.distortion.k5 = within(0.3);
        const std::string error = error_from([&] {
            const shading::CameraModel model = shading::relative_to(shading::model_of(camera, kSize), {0, 0, 0});
            for (int probe = 0; probe < 200; ++probe) {
                const glm::vec2 pixel(320 + within(320), 240 + within(240));
                const shading::CameraRay ray = ray_through_pixel(model, pixel);
                ASSERT_TRUE(ray.is_in_image) << trial;
                ASSERT_TRUE(is_at(pixel_of_offset(model, ray.direction).place, pixel, 0.01)) << trial;
            }
        });
        ++(error.empty() ? accepted : refused);
        EXPECT_THAT(error, testing::AnyOf("", HasSubstr("cannot be inverted")));
    }
    EXPECT_GT(accepted, 100);
    EXPECT_GT(refused, 50);
}

TEST(Projector, RefusesADistortionJustWhereItFolds) {
    // r (1 + k r^2) is greatest at r^2 = -1 / 3k, and the corners are 2/3 from the axis: so k must be above -1/3.
    const auto error_with = [](double k1) {
        return error_from([&] { Projector({.intrinsics = kWebcam, .distortion = {k1}}, kSize); });
    };
    EXPECT_EQ(error_with(-0.33), "");
    EXPECT_THAT(error_with(-0.34), HasSubstr("distortion cannot be inverted"));
    // Past the fold, OpenCV's formula would bring a point back into the picture.
    EXPECT_FALSE(Projector({.intrinsics = kWebcam, .distortion = {-0.3}}, kSize).project({1.7, 0, -1}));
}

TEST(Projector, RefusesLensesThatMakeNoSense) {
    const std::pair<Camera, std::string> cases[] = {
        {{.intrinsics = Intrinsics{0, 600, 320, 240}}, "focal lengths are 0 and 600"},
        {{.intrinsics = Intrinsics{600, 600, NAN, 240}}, "must be finite"},
        {{.intrinsics = Intrinsics{600, 600, 320, 240, 640, 0}}, "both the width and the height"},
        {{.distortion = {INFINITY}}, "must be finite"},
        {{.ortho_height = 2, .distortion = {0.1}}, "only a perspective or a fisheye"},
        {{.ortho_height = 2, .projection = Projection::fisheye}, "ortho_height"},
        {{.projection = Projection::equirectangular, .intrinsics = kWebcam}, "only a perspective or a fisheye"},
        {{.fov = 361, .projection = Projection::fisheye}, "between 0 and 360"},
        {{.projection = Projection::fisheye, .distortion = {.p1 = 0.1}}, "only k1, k2, k3 and k4"},
        {{.fov = 180, .projection = Projection::fisheye, .distortion = {-1}}, "folds back 33 degrees"},
        {{.near = 2, .far = 1}, "beyond its near"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(error_from([&] { Projector(entry.first, kSize); }), HasSubstr(entry.second));
}

TEST(Projector, AFisheyeIsEquidistantAndSeesBehindItself) {
    const Camera camera{.fov = 270, .projection = Projection::fisheye};
    EXPECT_TRUE(is_at(pixel_of(camera, {0, 0, -1}), {319.5, 239.5}));
    EXPECT_TRUE(is_at(pixel_of(camera, {1, 0, 0}), {319.5 + 160, 239.5}));
    EXPECT_TRUE(is_at(pixel_of(camera, {0, std::sqrt(3.0), 1}), {319.5, 239.5 - 240.0 * 120 / 135}));
    const Projector projector(camera, kSize);
    EXPECT_FALSE(projector.project({0.1, 0, 1}));
    EXPECT_FALSE(projector.unproject({0, 0}, 1));
    EXPECT_EQ(projector.ray({0, 0}).direction, glm::dvec3(0));
}

TEST(Projector, APanoramaRunsThroughLongitudeAndLatitude) {
    const Camera camera{.projection = Projection::equirectangular};
    EXPECT_TRUE(is_at(pixel_of(camera, {1, 0, 0}), {479.5, 239.5}));
    EXPECT_TRUE(is_at(pixel_of(camera, {-1, std::sqrt(2.0), 1}), {79.5, 119.5}));
    EXPECT_TRUE(is_near(Projector(camera, kSize).unproject({159.5, 239.5}, 3).value_or(glm::dvec3(0)), {-3, 0, 0}));
}

TEST(Projector, NothingOfAFrameOrACalibrationIsCropped) {
    const Camera wide{.fov = 90, .aspect = 2};
    EXPECT_TRUE(is_at(pixel_of(wide, {2, 1, -1}, {100, 100}), {99.5, 24.5}));
    EXPECT_TRUE(is_at(pixel_of(wide, {2, 1, -1}, {400, 100}), {299.5, -0.5}));

    const Camera calibrated{.intrinsics = Intrinsics{600, 500, 300, 200, 640, 480}};
    const Intrinsics half = Projector(calibrated, {320, 300}).intrinsics();
    EXPECT_EQ(half, (Intrinsics{300, 250, 149.75, 129.75, 320, 300}));
    EXPECT_TRUE(is_near(camera_ray(calibrated, {300.5 / 640, 200.5 / 480}, 4.0 / 3).direction, {0, 0, -1}));
    EXPECT_THAT(error_from([] { camera_ray({.intrinsics = kWebcam}, {0, 0}, 1); }), HasSubstr("Projector"));
}

}  // namespace
}  // namespace dewdrop::test
