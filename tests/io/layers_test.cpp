// PNG files of 16 bits, and EXR files with layers.
#include "io/loading.hpp"

namespace dewdrop::test {
namespace {

using ImageOutput = Loading;

TEST_F(ImageOutput, APngOf16BitsKeepsStepsThatBytesWouldLose) {
    const Image ramp{2, 1, 4, {0.5f, 0.5002f, 0.001f, 0.25f, 2, -1, NAN, 1}};
    save_image(folder / "a.png", ramp);
    constexpr size_t kBitDepthOffset = 24;
    EXPECT_EQ(read_file(folder / "a.png")[kBitDepthOffset], 16);
    EXPECT_THAT(load_image(folder / "a.png").values,
                testing::Pointwise(testing::FloatNear(2e-5f),
                                   std::vector{0.5f, 0.5002f, 0.001f, 0.25f, 1.0f, 0.0f, 0.0f, 1.0f}));
    EXPECT_EQ(load_bitmap(folder / "a.png").rgba[0], 188);
}

TEST_F(ImageOutput, LayersComeBackByName) {
    const Image color{2, 1, 4, {1, 2, 3, 1, 4, 5, 6, 1}}, depth{2, 1, 1, {7, 8}}, motion{2, 1, 2, {9, -10, 11, 12}};
    save_layers(folder / "a.exr", color, {{"depth", depth}, {"motion", motion}});
    EXPECT_EQ(load_image(folder / "a.exr").values, color.values);
    EXPECT_EQ(load_layer(folder / "a.exr", "depth").values, depth.values);
    EXPECT_EQ(load_layer(folder / "a.exr", "motion").values, motion.values);
    EXPECT_THAT(error_from([&] { load_layer(folder / "a.exr", "id"); }),
                HasSubstr(R"(no layer "id"; it has "depth", "motion")"));
    EXPECT_THAT(error_from([&] {
                    save_layers(folder / "a.exr", color, {{"small", {1, 1, 1, {0}}}});
                }),
                HasSubstr("it must be 2x1"));
}

}  // namespace
}  // namespace dewdrop::test
