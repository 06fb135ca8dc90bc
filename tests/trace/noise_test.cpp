// Denoising, adaptive sampling and the clamp.
#include <numbers>

#include <dewdrop/compare.hpp>
#include <dewdrop/denoise.hpp>

#include "rig.hpp"
#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

class PathTracers : public EveryTracer {};
INSTANTIATE_TEST_SUITE_P(, PathTracers, testing::Values("cpu", "vulkan"), [](const auto& test) { return test.param; });

/// A ball's soft shadow on a floor, under a plain sky that fills the top of the picture.
Stage overcast_stage() {
    Stage stage;
    stage.environment.color = glm::vec3(0.6f);
    stage.add(sheet(4), matte(0.7f));
    stage.add(ball(0.5), matte(0.4f), {{0, 0.6, 0}});
    stage.look({0, 1, 3}, {0, 0.7, 0}, 45);
    return stage;
}

TEST(Denoiser, BringsAFewSamplesCloseToManyAndKeepsAlpha) {
    if (const std::string error = error_from([] { Denoiser(); }); !error.empty()) GTEST_SKIP() << error;
    Stage stage = overcast_stage();
    stage.environment.transparent = true;
    Tracer tracer({.device = "cpu"});
    const Image truth = tracer.render(stage, {.width = 64, .height = 64, .samples = 256}).radiance;
    const Frame noisy = tracer.render(stage, {.width = 64, .height = 64, .samples = 4});
    const Frame clean = tracer.render(stage, {.width = 64, .height = 64, .samples = 4, .denoise = true});
    EXPECT_LT(compare_images(clean.radiance, truth).pixel_error,
              0.5 * compare_images(noisy.radiance, truth).pixel_error);
    EXPECT_TRUE(clean.passes.empty());
    EXPECT_EQ(clean.radiance.at(2, 2)[3], 0);
    EXPECT_EQ(clean.radiance.at(32, 32)[3], 1);
    EXPECT_THAT(error_from([&] {
                    Denoiser().denoise(truth, {1, 1, 3, {0, 0, 0}});
                }),
                testing::HasSubstr("albedo is 1x1"));
}

TEST_P(PathTracers, SamplesGoWhereTheNoiseIsUntilItIsUnderTheThreshold) {
    const Stage stage = overcast_stage();
    const Bitmap truth =
        Tracer({.device = "cpu"}).render(stage, {.width = 32, .height = 32, .samples = 2048, .seed = 1}).picture;
    double samples = 0;
    for (const float threshold : {0.02f, 0.005f}) {
        Frame frame = render(stage, {.width = 32, .height = 32, .samples = 4096, .noise_threshold = threshold});
        double squares = 0;
        for (size_t index = 1; index < truth.rgba.size(); index += 4)
            squares += std::pow((frame.picture.rgba[index] - truth.rgba[index]) / 255.0, 2);
        EXPECT_LT(std::sqrt(squares / (32 * 32)), threshold);
        EXPECT_GT(frame.stats.counts["samples_per_pixel"], samples);
        samples = frame.stats.counts["samples_per_pixel"];
    }
    EXPECT_LT(samples, 400);
}

TEST_P(PathTracers, TheClampLimitsIndirectLightAlone) {
    // The walls have a radiance of 8 from the lamp, and 4 more from the first bounce.
    Stage stage;
    stage.add(ball(1), matte(0.5f));
    stage.look(glm::dvec3(0.2), glm::dvec3(0), 90);
    stage.lights = {{.type = LightType::point, .intensity = 16 * std::numbers::pi_v<float>}};
    for (const float clamp : {1.0f, 5.0f}) {
        const Frame frame = render(stage, {.width = 8, .height = 8, .samples = 16, .bounces = 2, .clamp = clamp});
        EXPECT_NEAR(mean_of(frame.radiance).g, 8 + std::min(clamp, 4.0f), 0.1);
    }
}

}  // namespace
}  // namespace dewdrop::test
