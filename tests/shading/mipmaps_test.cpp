#include "shading/mipmaps.hpp"

#include <gmock/gmock.h>

namespace dewdrop::shading {
namespace {

using testing::ElementsAre;

Mipmaps mipmaps_of(const Bitmap& bitmap, TexelKind kind, uint32_t max_size) {
    return make_mipmaps(std::make_shared<Bitmap>(bitmap), kind, max_size);
}

std::vector<int> last_level(const Mipmaps& mipmaps) {
    return {mipmaps.texels.end() - 4, mipmaps.texels.end()};
}

TEST(Mipmaps, ColourIsAveragedAsLightAndDataAsNumbers) {
    const Bitmap black_and_white{2, 1, {0, 0, 0, 255, 255, 255, 255, 255}};
    EXPECT_THAT(last_level(mipmaps_of(black_and_white, TexelKind::color, 16)), ElementsAre(188, 188, 188, 255));
    EXPECT_THAT(last_level(mipmaps_of(black_and_white, TexelKind::data, 16)), ElementsAre(128, 128, 128, 255));
}

TEST(Mipmaps, TransparentTexelsDoNotTintTheOthers) {
    const Bitmap red_beside_clear_green{2, 1, {255, 0, 0, 255, 0, 255, 0, 0}};
    EXPECT_THAT(last_level(mipmaps_of(red_beside_clear_green, TexelKind::color_with_alpha, 16)),
                ElementsAre(255, 0, 0, 128));
}

TEST(Mipmaps, OddSizesKeepEveryTexel) {
    Bitmap last_column_lit{5, 3, std::vector<uint8_t>(60, 0)};
    for (size_t row = 0; row < 3; ++row) last_column_lit.rgba[4 * (5 * row + 4)] = 250;
    const Mipmaps mipmaps = mipmaps_of(last_column_lit, TexelKind::data, 16);
    EXPECT_EQ(mipmaps.shape.levels, 3u);
    EXPECT_EQ(last_level(mipmaps)[0], 50);
}

TEST(Mipmaps, LevelsOverTheLimitAreLeftOut) {
    const Mipmaps mipmaps = mipmaps_of({16, 4, std::vector<uint8_t>(256, 77)}, TexelKind::color, 4);
    EXPECT_EQ(glm::uvec3(mipmaps.shape.width, mipmaps.shape.height, mipmaps.shape.levels), glm::uvec3(4, 1, 3));
    EXPECT_EQ(mipmaps.texels, std::vector<uint8_t>(4 * (4 + 2 + 1), 77));
}

}  // namespace
}  // namespace dewdrop::shading
