// Every tracer sees through every lens what Projector says that it should.

#include <dewdrop/projector.hpp>

#include "rig.hpp"
#include "support/lenses.hpp"

namespace dewdrop::test {
namespace {

TEST_P(EveryTracer, DepthProjectsBackOntoTheWallsOfARoomThroughEveryLens) {
    Stage stage;
    stage.add(block({4, 4, 4}), glowing(1));
    for (const auto& [name, camera] : every_lens()) {
        stage.camera = camera;
        const Frame frame = render(
            stage, {.width = kLensPictureSize.x, .height = kLensPictureSize.y, .samples = 1, .passes = {Pass::depth}});
        const Projector projector(camera, kLensPictureSize);
        for (uint32_t y = 0; y < kLensPictureSize.y; ++y) {
            for (uint32_t x = 0; x < kLensPictureSize.x; ++x) {
                const float depth = *frame.passes.at(Pass::depth).at(x, y);
                const glm::dvec3 point = glm::abs(projector.unproject({x, y}, depth).value_or(glm::dvec3(2 + depth)));
                ASSERT_NEAR(std::max({point.x, point.y, point.z}), 2, 1e-4) << name << ' ' << x << ' ' << y;
            }
        }
        EXPECT_EQ(frame.radiance.at(0, 0)[0], name == "circular fisheye" ? 0 : 1) << name;
        EXPECT_EQ(frame.radiance.at(0, 0)[3], 1) << name;
    }
}

TEST_P(EveryTracer, NothingIsSeenBeyondFarThoughItStillGivesLight) {
    Stage stage;
    stage.environment.backdrop = glm::vec3(0.25f);
    stage.add(block({20, 20, 20}), glowing(1));
    stage.add(block({1, 4, 1}), matte(0.5f), {{-0.5, 0, -2}});
    stage.camera.far = 5;
    const Frame frame = render(stage, {.width = 8, .height = 8, .samples = 16, .passes = {Pass::id}});
    EXPECT_EQ(*frame.passes.at(Pass::id).at(6, 4), 0);
    EXPECT_EQ(*frame.radiance.at(6, 4), 0.25f);
    EXPECT_EQ(*frame.passes.at(Pass::id).at(2, 4), 2);
    EXPECT_NEAR(*frame.radiance.at(2, 4), 0.5, 0.1);
}

}  // namespace
}  // namespace dewdrop::test
