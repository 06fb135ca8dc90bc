#include "shading/develop.hpp"

#include <gmock/gmock.h>

#include "shading/tone_map.h"

namespace dewdrop::shading {
namespace {

TEST(ToneMap, ABaseColourUnderWhiteLightComesThroughUnchanged) {
    const vec3 base(0.7f, 0.3f, 0.05f);
    EXPECT_LT(glm::distance(tone_map(base + 0.04f), base), 1e-6f);
}

TEST(ToneMap, RisesSteadilyToWhite) {
    float previous = -1;
    for (int stop = -40; stop <= 40; ++stop) {
        const vec3 mapped = tone_map(vec3(1, 0.5f, 0.1f) * std::exp2(stop / 4.0f));
        EXPECT_GT(mapped.r, previous);
        EXPECT_LT(mapped.r, 1);
        previous = mapped.r;
    }
    EXPECT_GT(tone_map(vec3(1e5f, 0, 0)).b, 0.999f);
}

TEST(Develop, AutomaticExposureIgnoresScaleAndBackground) {
    const Bitmap dim = develop({2, 1, 3, {0.002f, 0.002f, 0.002f, 0, 0, 0}}, {.auto_exposure = true});
    const Bitmap bright = develop({2, 1, 3, {9000, 9000, 9000, 0, 0, 0}}, {.auto_exposure = true});
    EXPECT_THAT(dim.rgba, testing::ElementsAre(105, 105, 105, 255, 0, 0, 0, 255));  // 0.18 - 0.04 in sRGB.
    EXPECT_EQ(bright.rgba, dim.rgba);
}

}  // namespace
}  // namespace dewdrop::shading
