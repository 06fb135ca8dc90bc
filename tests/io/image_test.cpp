#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <turbojpeg.h>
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

/// Every pixel of the data window has the colour (0.75, 0.25, 0.125).
Image exr_read_back(const std::filesystem::path& path, const Imf::Header& header, Imf::RgbaChannels channels) {
    {
        Imf::RgbaOutputFile file(path.c_str(), header, channels);
        const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
        std::vector<Imf::Rgba> pixels(size_t(size.x) * size.y, {0.75f, 0.25f, 0.125f});
        file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), header.dataWindow()), 1, size.x);
        file.writePixels(size.y);
    }
    return load_image(path);
}

TEST_F(Images, AnExrSitsInItsDisplayWindow) {
    // The data reaches past the picture on the left, and stops short of its other sides.
    const Imf::Header header(Imath::Box2i({10, 20}, {17, 25}), Imath::Box2i({6, 22}, {13, 23}));
    for (const Imf::RgbaChannels channels : {Imf::WRITE_RGB, Imf::WRITE_YC}) {
        const Image image = exr_read_back(folder / "a.exr", header, channels);
        ASSERT_EQ(glm::uvec3(image.width, image.height, image.channels), glm::uvec3(8, 6, 3));
        for (uint32_t y = 0; y < 6; ++y) {
            for (uint32_t x = 0; x < 8; ++x) {
                const float* pixel = image.at(x, y);
                const double inside = x < 4 && (y == 2 || y == 3);
                EXPECT_TRUE(is_near({pixel[0], pixel[1], pixel[2]}, inside * glm::dvec3(0.75, 0.25, 0.125), 0.02));
            }
        }
    }
}

TEST_F(Images, AnExrInAcesPrimariesBecomesRec709) {
    Imf::Header header(1, 1);
    Imf::addChromaticities(header, {{0.713f, 0.293f}, {0.165f, 0.83f}, {0.128f, 0.044f}, {0.32168f, 0.33767f}});
    const std::vector<float> rgb = exr_read_back(folder / "a.exr", header, Imf::WRITE_RGB).values;
    // The well-known matrix from ACEScg, row by row.
    const glm::dmat3 rows(1.70505, -0.62179, -0.08326, -0.13026, 1.14080, -0.01055, -0.02400, -0.12897, 1.15297);
    EXPECT_TRUE(is_near({rgb[0], rgb[1], rgb[2]}, glm::dvec3(0.75, 0.25, 0.125) * rows, 1e-3));
}

TEST_F(Images, HdrIsDividedByItsExposuresAndStoredAnyWayUp) {
    const auto values_of = [](const std::string& lines, const std::string& order = "-Y 1 +X 2") {
        return decode_radiance_hdr("#?RADIANCE\n" + lines + "\n" + order + "\n\x80\x80\x80\x81\x80\x80\x80\x82").values;
    };
    EXPECT_THAT(values_of("EXPOSURE=  2.0\nEXPOSURE=4\n"), ElementsAre(0.125, 0.125, 0.125, 0.25, 0.25, 0.25));
    EXPECT_THAT(values_of("EXPOSURE=0\nCOLORCORR=1 2 4\n"), ElementsAre(1, 0.5, 0.25, 2, 1, 0.5));
    EXPECT_THAT(values_of("", "+Y 2 +X 1"), ElementsAre(2, 2, 2, 1, 1, 1));
    EXPECT_THAT(values_of("", "-Y 1 -X 2"), ElementsAre(2, 2, 2, 1, 1, 1));
}

TEST_F(Images, ACmykJpegIsRead) {
    // Inverted, as Adobe has it: no cyan, half magenta, all yellow and a fifth of black.
    std::vector<uint8_t> inks;
    for (int pixel = 0; pixel < 256; ++pixel) inks.insert(inks.end(), {255, 128, 0, 204});
    const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
    for (const int subsampling : {TJSAMP_444, TJSAMP_420}) {
        std::string bytes(1 << 14, '\0');
        auto* data = reinterpret_cast<uint8_t*>(bytes.data());
        unsigned long size = bytes.size();
        ASSERT_EQ(tjCompress2(encoder.get(), inks.data(), 16, 0, 16, TJPF_CMYK, &data, &size, subsampling, 100,
                              TJFLAG_NOREALLOC),
                  0);
        const std::vector<uint8_t> rgba = decode_bitmap(bytes.substr(0, size)).rgba;
        EXPECT_TRUE(is_near({rgba[0], rgba[1], rgba[2]}, {204, 102, 0}, 2));
        EXPECT_EQ(rgba[3], 255);
    }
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
