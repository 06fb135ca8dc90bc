#include "image/develop.hpp"

#include <gmock/gmock.h>

#include <dewdrop/error.hpp>

#include "image/tone_map.h"

namespace dewdrop::image {
namespace {

TEST(ToneMap, ABaseColourUnderWhiteLightComesThroughUnchanged) {
    const vec3 base(0.7f, 0.3f, 0.05f);
    EXPECT_LT(glm::distance(neutral_tone_map(base + 0.04f), base), 1e-6f);
}

TEST(ToneMap, RisesSteadilyToWhite) {
    float previous = -1;
    for (int stop = -40; stop <= 40; ++stop) {
        const vec3 mapped = neutral_tone_map(vec3(1, 0.5f, 0.1f) * std::exp2(stop / 4.0f));
        EXPECT_GT(mapped.r, previous);
        EXPECT_LT(mapped.r, 1);
        previous = mapped.r;
    }
    EXPECT_GT(neutral_tone_map(vec3(1e5f, 0, 0)).b, 0.999f);
}

vec3 shown(const vec3& radiance, DisplayOptions options) {
    Frame frame{.radiance = {1, 1, 3, {radiance.r, radiance.g, radiance.b}}};
    options.precise = true;
    develop(frame, options);
    const float* pixel = frame.precise_picture.at(0, 0);
    return {pixel[0], pixel[1], pixel[2]};
}

TEST(ToneMap, EachKeepsGreyGreyAndRisesFromBlackToWhite) {
    for (const ToneMap map : {ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::none}) {
        float previous = 0;
        for (int stop = -12; stop <= 8; ++stop) {
            const vec3 grey = shown(vec3(std::exp2(stop)), {.tone_map = map});
            EXPECT_NEAR(grey.r, grey.b, 1e-3 * grey.g + 1e-7);
            EXPECT_GE(grey.g, previous);
            previous = grey.g;
        }
        EXPECT_LT(shown(vec3(0), {.tone_map = map}).g, 1e-5);
        EXPECT_GT(shown(vec3(1e30f), {.tone_map = map}).g, 0.999);
    }
}

TEST(ToneMap, AgxKeepsMidGreyTheColourOfShadowsAndTheOrderOfAFlamesChannels) {
    const DisplayOptions agx{.tone_map = ToneMap::agx};
    EXPECT_NEAR(shown(vec3(0.18f), agx).g, 0.18, 1e-4);
    const vec3 shadow = shown({0.02f, 0.015f, 0.01f}, agx);
    EXPECT_NEAR(shadow.b / shadow.r, 0.5, 0.15);
    // Pink would have as much blue as green.
    const vec3 flame = shown(vec3(1, 0.25f, 0.03f) * 4.0f, agx);
    EXPECT_GT(flame.g, 1.3 * flame.b);
}

TEST(WhiteBalance, ShowsTungstenLightAsWhiteAndTintsTowardMagenta) {
    // CIE illuminant A, a black body at 2,856 K, at a luminance of 1.
    const vec3 tungsten(1.8452f, 0.8261f, 0.2333f);
    EXPECT_LT(glm::distance(shown(0.5f * tungsten, {.tone_map = ToneMap::none, .white_balance = 2856}), vec3(0.5f)),
              0.01);
    const vec3 tinted = shown(vec3(0.5f), {.tone_map = ToneMap::none, .tint = 0.5f});
    EXPECT_LT(tinted.g, 0.98 * std::min(tinted.r, tinted.b));
    EXPECT_THROW(shown(tungsten, {.white_balance = 100}), Error);
}

TEST(Develop, AutomaticExposureIgnoresScaleAndBackground) {
    const Bitmap dim = develop({2, 1, 3, {0.002f, 0.002f, 0.002f, 0, 0, 0}}, {.auto_exposure = true});
    const Bitmap bright = develop({2, 1, 3, {9000, 9000, 9000, 0, 0, 0}}, {.auto_exposure = true});
    EXPECT_THAT(dim.rgba, testing::ElementsAre(105, 105, 105, 255, 0, 0, 0, 255));  // 0.18 - 0.04 in sRGB.
    EXPECT_EQ(bright.rgba, dim.rgba);
}

TEST(Develop, APixelThatIsNotFiniteSpoilsNoOther) {
    const Image image{3, 1, 3, {5, 5, 5, NAN, NAN, NAN, INFINITY, INFINITY, INFINITY}};
    EXPECT_THAT(develop(image, {.auto_exposure = true}).rgba,
                testing::ElementsAre(105, 105, 105, 255, 0, 0, 0, 255, 255, 255, 255, 255));
}

}  // namespace
}  // namespace dewdrop::image
