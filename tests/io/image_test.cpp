#include <webp/encode.h>

#include "core/files.hpp"
#include "io/loading.hpp"

namespace dewdrop::test {
namespace {

using Images = Loading;

Bitmap gradient(uint8_t alpha) {
    Bitmap bitmap{37, 23};
    for (uint32_t y = 0; y < bitmap.height; ++y) {
        for (uint32_t x = 0; x < bitmap.width; ++x) {
            bitmap.rgba.insert(bitmap.rgba.end(),
                               {static_cast<uint8_t>(x * 7), static_cast<uint8_t>(y * 11), 40, alpha});
        }
    }
    return bitmap;
}

TEST_F(Images, PngIsExact) {
    for (const uint8_t alpha : {255, 100}) {
        save_bitmap(folder / "new/a.PNG", gradient(alpha));
        const Bitmap read = load_bitmap(folder / "new/a.PNG");
        EXPECT_EQ(read.width, 37);
        EXPECT_EQ(read.rgba, gradient(alpha).rgba);
    }
}

TEST_F(Images, JpegIsClose) {
    const Bitmap written = gradient(255), read = decode_bitmap(encode_jpeg(written));
    ASSERT_EQ(read.rgba.size(), written.rgba.size());
    for (size_t i = 0; i < read.rgba.size(); ++i) ASSERT_NEAR(read.rgba[i], written.rgba[i], 5);
}

TEST_F(Images, WebpIsRead) {
    const Bitmap written = gradient(100);
    uint8_t* data = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(written.rgba.data(), 37, 23, 37 * 4, &data);
    const std::string webp(data, data + size);
    WebPFree(data);

    const GltfFile file = GltfFile::with_triangle();
    folder.write("t.webp", webp);
    const Model model =
        load("a.glb", file.as_glb(one_primitive(R"("attributes": {"POSITION": 0}, "material": 0)") + R"(,
        "extensionsRequired": ["EXT_texture_webp"], "materials": [{"emissiveTexture": {"index": 0}}],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}], "images": [{"uri": "t.webp"}])"));
    ASSERT_EQ(warnings.text, "");
    EXPECT_EQ(first_part(model).material->emission_texture.image->rgba, written.rgba);
}

TEST_F(Images, ExrKeepsEveryBitOfOneToFourChannels) {
    for (uint32_t channels = 1; channels <= 4; ++channels) {
        Image image{3, 2, channels};
        for (uint32_t i = 0; i < 6 * channels; ++i)
            image.values.push_back(200'000.1f / static_cast<float>(1 + i * i) - 999);
        save_image(folder / "a.exr", image);
        const Image read = load_image(folder / "a.exr");
        EXPECT_EQ(read.channels, channels);
        EXPECT_EQ(read.values, image.values);
    }
}

TEST_F(Images, RadianceHdrAndSrgbBecomeLinear) {
    const Image hdr =
        load_image(folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x92"));
    EXPECT_THAT(hdr.values, ElementsAre(131072, 65536, 32768));
    save_bitmap(folder / "a.png", {1, 1, {255, 188, 0, 51}});
    const Image png = load_image(folder / "a.png");
    EXPECT_TRUE(is_near({png.values[0], png.values[1], png.values[3]}, {1, 0.5029, 0.2}, 1e-4));
}

TEST_F(Images, ThatAreCutShortAreRefusedByName) {
    for (const std::string& whole :
         {encode_png(gradient(9)), encode_jpeg(gradient(255)), encode_exr({4, 4, 1, std::vector(16, 1.0f)})}) {
        for (const size_t size : {size_t{0}, size_t{9}, whole.size() / 2, whole.size() - 20}) {
            EXPECT_THAT(error_from([&] { load_image(folder.write("cut.img", whole.substr(0, size))); }),
                        HasSubstr("cut.img: "));
        }
    }
    EXPECT_THAT(error_from([&] { load_image(folder.write("a.hdr", "#?RADIANCE\n\n-Y 99999 +X 99999\n")); }),
                HasSubstr("99999"));
}

TEST_F(Images, AnHdrRowIsNotAllocatedUnlessTheFileCanFillIt) {
    EXPECT_THAT(error_from([] { decode_radiance_hdr("#?RADIANCE\n\n-Y 1 +X 266666666\nrgbe"); }),
                HasSubstr("cannot hold"));
    EXPECT_EQ(decode_radiance_hdr(fixture("stripes.hdr")).at(7, 1)[0], 2);
}

TEST_F(Images, ThatCannotBeSavedLeaveTheOldFile) {
    const std::filesystem::path path = folder.write("a.png", "old");
    EXPECT_THAT(error_from([&] { save_bitmap(path, {2, 2, {1, 2, 3}}); }), HasSubstr("cannot hold"));
    EXPECT_EQ(read_file(path), "old");
}

}  // namespace
}  // namespace dewdrop::test
