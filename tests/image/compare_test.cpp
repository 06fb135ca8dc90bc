#include <cmath>

#include <dewdrop/compare.hpp>

#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

/// Coloured squares of `side` pixels.
Image chequered(uint32_t side, float dark, float bright) {
    Image image{48, 32, 3};
    for (uint32_t i = 0; i < 48 * 32; ++i) {
        const float level = (i % 48 / side + i / 48 / side) % 2 ? bright : dark;
        image.values.insert(image.values.end(), {level, level / 2, dark});
    }
    return image;
}

TEST(CompareImages, RelativeErrorsAreWhatTheyAreDefinedAs) {
    const ImageDifference same = compare_images(chequered(4, 0.1f, 9), chequered(4, 0.1f, 9));
    EXPECT_EQ(same.error + same.pixel_error + same.bias + same.flip, 0);

    const ImageDifference darker = compare_images(chequered(4, 0.19f, 0.76f), chequered(4, 0.2f, 0.8f));
    for (const double figure : {darker.error, darker.pixel_error, darker.bias}) EXPECT_NEAR(figure, 0.05, 1e-6);

    const ImageDifference noisy = compare_images({2, 1, 1, {0.25f, 0.75f}}, {2, 1, 1, {0.5f, 0.5f}});
    EXPECT_EQ(noisy.error, 0);
    EXPECT_EQ(noisy.pixel_error, 0.5);
    EXPECT_TRUE(std::isinf(compare_images({1, 1, 1, {1}}, {1, 1, 1, {0}}).error));
}

// The expected means are from the published formulas, worked in doubles with whole two-dimensional filters.
TEST(CompareImages, FlipMatchesItsDefinition) {
    EXPECT_NEAR(compare_images(chequered(8, 0.1f, 0.9f), chequered(5, 0.2f, 0.7f)).flip, 0.7531, 1e-3);
    EXPECT_NEAR(compare_images(chequered(8, 0.1f, 9), chequered(9, 0.2f, 30)).flip, 0.8806, 1e-3);
}

TEST(CompareImages, TheHeatMapBrightensWithTheError) {
    const Bitmap map = make_heat_map({4, 1, 1, {0, 0.3f, 0.7f, 1}});
    EXPECT_EQ(map.rgba[0] + map.rgba[1] + map.rgba[2], 0);
    for (size_t pixel = 1; pixel < 4; ++pixel) EXPECT_GT(map.rgba[4 * pixel + 1], map.rgba[4 * pixel - 3]);
}

TEST(CompareImages, RefusesWhatCannotBeCompared) {
    const Image pixel{1, 1, 1, {1}};
    EXPECT_THAT(error_from([&] { compare_images(chequered(1, 0, 1), pixel); }), testing::HasSubstr("48x32"));
    EXPECT_THAT(error_from([&] { compare_images({1, 1, 1, {NAN}}, pixel); }), testing::HasSubstr("NaN"));
    EXPECT_THAT(error_from([&] { compare_images({1, 1, 3, {1}}, pixel); }), testing::HasSubstr("size"));
}

}  // namespace
}  // namespace dewdrop::test
