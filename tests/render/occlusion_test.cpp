#include "set.hpp"

namespace dewdrop::test {
namespace {

using Occlusion = Set;

TEST_F(Occlusion, AFlatFloorAtAGrazingAngleIsOpen) {
    add(floor_of(200), matte());
    options.width = 321;
    options.height = 181;
    for (const double height : {0.05, 1.7}) {
        look({0, height, 0}, {3, height - 0.5, -10}, 90);
        const Image access = pass(Pass::ao), depth = pass(Pass::depth);
        EXPECT_GT(*depth.at(0, 180), 0);
        for_each_pixel(access, [&](uint32_t x, uint32_t y) {
            ASSERT_GE(*access.at(x, y), *depth.at(x, y) > 0 ? 0.98 : 0) << x << ", " << y;
        });
    }
}

TEST_F(Occlusion, TheFootOfAWallGetsHalfTheSky) {
    add(floor_of(40), matte());
    add(card(40, 40), matte());
    look({0, 3, 3}, {0, 0, 0});
    options.width = options.height = 256;
    options.occlusion_radius = 1;
    const Image access = pass(Pass::ao);
    EXPECT_NEAR(seen_at(access, {0, 0, 0.04}).x, 0.5, 0.1);
    EXPECT_GT(seen_at(access, {0, 0, 0.5}).x, seen_at(access, {0, 0, 0.1}).x);
    EXPECT_GT(seen_at(access, {0, 0, 1.5}).x, 0.98);
}

TEST_F(Occlusion, DimsAmbientLightOnly) {
    Mesh baked = card(1, 1);
    baked.access.assign(4, 0.25f);
    Material textured = matte(glm::vec3(1));
    textured.occlusion_texture.image = std::make_shared<const Bitmap>(Bitmap{1, 1, {102, 0, 0, 255}});
    add(baked, matte(glm::vec3(1)), {{-1, 0, 0}});
    add(card(1, 1), textured, {{1, 0, 0}});
    look({0, 0, 4}, {0, 0, 0});
    snapshot.environment.color = {1, 0, 0};
    snapshot.lights = {{.color = {0, 1, 0}, .intensity = 3.14159f, .direction = {0, 0, -1}}};
    const Image image = radiance();
    EXPECT_NEAR(seen_at(image, {-1, 0, 0}).r, 0.25, 0.005);
    EXPECT_NEAR(seen_at(image, {1, 0, 0}).r, 0.4, 0.005);
    EXPECT_NEAR(seen_at(image, {-1, 0, 0}).g, 1, 0.005);
    EXPECT_NEAR(seen_at(image, {1, 0, 0}).g, 1, 0.005);
}

}  // namespace
}  // namespace dewdrop::test
