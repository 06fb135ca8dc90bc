// The real-time renderer sees through every lens what Projector says that it should.

#include <random>

#include <dewdrop/eyes.hpp>
#include <dewdrop/projector.hpp>

#include "render/resampling/faces.hpp"
#include "render/resampling/resampling.h"
#include "render/set.hpp"
#include "support/errors.hpp"
#include "support/lenses.hpp"

namespace dewdrop::test {
namespace {

class Lenses : public Set {
protected:
    Lenses() { std::tie(options.width, options.height) = std::pair(kLensPictureSize.x, kLensPictureSize.y); }

    /// A cube of 4 m around the origin.
    void add_room(Material material) {
        material.double_sided = true;
        add(box({4, 4, 4}), material);
    }

    Projector projector() const { return {snapshot.camera, kLensPictureSize}; }
};

TEST_F(Lenses, DepthProjectsBackOntoTheWallsOfARoomAndMotionToWhereTheyWere) {
    add_room(unlit({1, 1, 1}));
    options.passes = {Pass::depth, Pass::motion};
    for (const auto& entry : every_lens()) {
        SCOPED_TRACE(entry.first);
        snapshot.camera = entry.second;
        snapshot.camera.position = {0.05, -0.02, 0.03};
        const Projector before = projector();
        options.motion_from = std::make_shared<Snapshot>(snapshot);
        snapshot.camera = entry.second;
        const Frame drawn = frame();
        const Projector now = projector();
        int inexact = 0;
        for_each_pixel(drawn.radiance, [&](uint32_t x, uint32_t y) {
            const float depth = *drawn.passes.at(Pass::depth).at(x, y);
            const std::optional<glm::dvec3> point = now.unproject({x, y}, depth);
            ASSERT_NEAR(color_at(drawn.radiance, x, y).g, point ? 1 : 0, 0.01) << x << ' ' << y;
            ASSERT_EQ(depth > 0, point.has_value());
            if (!point) return;
            // At the tip of a triangle, none of the texels around a pixel may show it.
            const double error = std::abs(std::max({std::abs(point->x), std::abs(point->y), std::abs(point->z)}) - 2);
            ASSERT_LT(error, 0.1) << x << ' ' << y;
            const std::optional<glm::dvec2> was = before.project(*point);
            if (!was) return;
            const float* motion = drawn.passes.at(Pass::motion).at(x, y);
            const glm::dvec2 miss = glm::dvec2(x - motion[0], y - motion[1]) - *was;
            inexact += error > 1e-3 || std::hypot(std::remainder(miss.x, kLensPictureSize.x), miss.y) > 0.02;
        });
        EXPECT_LT(inexact, 12);
    }
}

TEST_F(Lenses, APointLandsWithinATenthOfAPixel) {
    options.samples = 16;
    for (const auto& [name, camera] : every_lens()) {
        snapshot.camera = camera;
        for (const glm::dvec2 pixel : {glm::dvec2(47.3, 30.6), glm::dvec2(24.1, 40.8), glm::dvec2(60.45, 20.2)}) {
            // A patch of the picture itself, so that no lens moves its centre: four pixels square, as a grid.
            Mesh patch;
            for (uint32_t i = 0; i < 25; ++i) {
                const glm::dvec2 corner = pixel + glm::dvec2(glm::uvec2(i % 5, i / 5)) - 2.0;
                patch.positions.emplace_back(projector().unproject(corner, 3).value_or(glm::dvec3(0)));
                if (i % 5 < 4 && i < 20)
                    patch.indices.insert(patch.indices.end(), {i, i + 5, i + 1, i + 1, i + 5, i + 6});
            }
            clear();
            add(patch, unlit({1, 1, 1}));
            const Image image = radiance();
            EXPECT_LT(glm::distance(centroid(image) - 0.5, pixel), 0.1) << name << " at " << pixel.x;
            EXPECT_NEAR(sum_of(image), 16, 1) << name << " at " << pixel.x;
        }
    }
}

TEST_F(Lenses, LightAndShadowsReachAllAround) {
    add(floor_of(40), matte(glm::vec3(1)), {{0, -1, 0}});
    for (const glm::dvec3 place :
         {glm::dvec3(0, 3, 2), glm::dvec3(0, 3, -2), glm::dvec3(2, 3, 0), glm::dvec3(-2, 3, 0)})
        add(box({1.5, 0.1, 1.5}), matte(), {place});
    snapshot.lights = {{.intensity = glm::pi<float>()},
                       {.type = LightType::point, .color = {0, 0, 1}, .position = {2, -0.5, 2}, .range = 1.5}};
    snapshot.camera.projection = Projection::equirectangular;
    const Image image = radiance();
    const auto seen = [&](double x, double z) {
        const glm::uvec2 pixel = projector().project({x, -1, z}).value_or(glm::dvec2(0)) + 0.5;
        return color_at(image, pixel.x, pixel.y);
    };
    for (const double side : {-2.0, 2.0}) {
        EXPECT_EQ(seen(0.1, side).r, 0);
        EXPECT_EQ(seen(side, 0.1).r, 0);
        EXPECT_NEAR(seen(-2, side).r, 1, 0.01);
    }
    EXPECT_GT(seen(2, 2).b, 1.5);
}

TEST_F(Lenses, NothingIsSeenBeyondFar) {
    Material veil = unlit({0, 1, 0}, 0.5f);
    veil.alpha_mode = AlphaMode::blend;
    add(floor_of(100), unlit({0, 0, 0}), {{0, -1, 0}});
    add(card(100, 100), veil, {{0, 0, -6}});
    snapshot.camera = {.rotation = glm::angleAxis(-0.3, glm::dvec3(1, 0, 0)), .far = 4};
    for (const double ortho_height : {0.0, 1.8}) {
        snapshot.camera.ortho_height = ortho_height;
        const float farthest = range_of(pass(Pass::depth)).second;
        EXPECT_LE(farthest, 4.001);
        EXPECT_GT(farthest, 3.7);
        EXPECT_EQ(sum_of(radiance(), 1), 0);
    }
}

TEST_F(Lenses, EachEyeOfAFisheyeSeesWhatACameraThereDoesAndTaaSettlesOnIt) {
    add_room(unlit({0, 0, 1}));
    add(ball(0.3), unlit({1, 0, 0}), {{0.5, 0, -0.5}});
    snapshot.camera = {.fov = 180, .eye_distance = 0.2, .projection = Projection::fisheye};
    options.samples = 8;
    options.stereo = Stereo::right_eye;
    const Image right = radiance();
    snapshot.camera = eye_views(snapshot.camera, kLensPictureSize, options.stereo).at(0).camera;
    options.stereo = Stereo::off;
    const Frame alone = frame();
    EXPECT_LT(glm::distance(centroid(right), centroid(alone.radiance)), 0.01);

    options.samples = 1;
    options.temporal = true;
    for (int count = 0; count < 15; ++count) frame();
    const Bitmap settled = frame().picture;
    double difference = 0;
    for (size_t i = 0; i < settled.rgba.size(); ++i) difference += std::abs(settled.rgba[i] - alone.picture.rgba[i]);
    EXPECT_LT(difference / double(settled.rgba.size()), 0.5);

    snapshot.camera.projection = Projection::equirectangular;
    options.stereo = Stereo::anaglyph;
    EXPECT_THAT(error_from([&] { frame(); }), testing::HasSubstr("panorama"));
}

TEST(Faces, HoldEveryPixelOfAnyFisheye) {
    std::mt19937 random(2);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    for (int trial = 0; trial < 400; ++trial) {
        const glm::uvec2 size(between(1, 3000), between(1, 3000));
        Camera camera{.fov = between(5, 360), .projection = Projection::fisheye};
        if (trial % 2 == 0)
            camera.intrinsics =
                Intrinsics{between(300, 900), between(300, 900), between(0, size.x), between(0, size.y)};
        const shading::precise::CameraModel model = shading::model_of(camera, size);
        const std::vector<render::Face> faces = render::plan_faces(model, size);
        uint32_t sides = 0;
        for (const render::Face& face : faces) sides |= 1U << face.side;
        for (int probe = 0; probe < 500; ++probe) {
            const glm::dvec2 share = glm::clamp(glm::dvec2(between(-0.2, 1.2), between(-0.2, 1.2)), 0.0, 1.0);
            const shading::precise::CameraRay ray = ray_through_pixel(model, share * glm::dvec2(size));
            if (!ray.is_in_image) continue;
            const uint32_t side = render::face_toward(ray.direction * model.axes, sides);
            const render::Face& face = *std::ranges::find(faces, side, &render::Face::side);
            const glm::dvec2 place = pixel_of_offset(face.pinhole, ray.direction).place;
            ASSERT_EQ(place, glm::clamp(place, glm::dvec2(1), glm::dvec2(face.size) - 1.0)) << trial;
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
