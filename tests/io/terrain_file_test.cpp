#include <spng.h>

#include <dewdrop/scene.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

class TerrainFiles : public testing::Test {
protected:
    template <typename Sample>
    std::filesystem::path raw(const std::string& name, const std::vector<Sample>& samples) {
        return folder_.write(name, {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)});
    }

    std::filesystem::path grey_png(uint32_t width, const std::vector<uint16_t>& samples) {
        const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                          spng_ctx_free);
        spng_ihdr header{width, uint32_t(samples.size() / width), 16, SPNG_COLOR_TYPE_GRAYSCALE};
        spng_set_ihdr(context.get(), &header);
        spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
        spng_encode_image(context.get(), samples.data(), 2 * samples.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
        size_t size = 0;
        int status = 0;
        const std::unique_ptr<char, decltype(&std::free)> bytes(
            static_cast<char*>(spng_get_png_buffer(context.get(), &size, &status)), std::free);
        return folder_.write("grey.png", {bytes.get(), size});
    }

    std::filesystem::path path(const std::string& name) const { return folder_ / name; }
    Scene scene(const std::string& text) { return load_scene(folder_.write("scene.toml", text)); }

private:
    ScratchFolder folder_;
};

TEST_F(TerrainFiles, SixteenBitsSurvive) {
    const std::vector<uint16_t> samples{30000, 30001, 0, 65535, 1, 2};
    for (const auto& file : {grey_png(3, samples), raw("a.R16", samples), raw("a.raw", samples)}) {
        const Terrain terrain = load_terrain(file, {.height = glm::dvec2(0, 1000), .samples = glm::uvec2(3, 2)});
        EXPECT_EQ(terrain.samples, glm::uvec2(3, 2));
        EXPECT_NEAR(terrain.heights[1] - terrain.heights[0], 0.01526, 1e-4);
        EXPECT_EQ(terrain.heights[3], 1000);
        EXPECT_EQ(height_at(terrain, 1, -0.5), 0);
    }
}

TEST_F(TerrainFiles, BytesAndFloatsAreRead) {
    EXPECT_THAT(load_terrain(raw<uint8_t>("a.raw", {0, 51, 102, 255}), {.height = glm::dvec2(10, 20)}).heights,
                ElementsAre(10, 12, 14, 20));
    save_image(path("a.exr"), {2, 2, 1, {-5, 1234.5f, 3, 4}});
    EXPECT_THAT(load_terrain(path("a.exr")).heights, ElementsAre(-5, 1234.5f, 3, 4));
    EXPECT_THAT(load_terrain(raw<float>("a.r32", {3, NAN, 3, INFINITY})).heights, ElementsAre(3, 3, 3, 3));
}

TEST_F(TerrainFiles, AnSrtmTileHasItsTrueSizeAndNoVoids) {
    std::vector<uint16_t> samples;
    for (int index = 0; index < 81; ++index) {
        const bool is_void = std::abs(index % 9 - 4) < 2 && std::abs(index / 9 - 4) < 2;
        const auto metres = uint16_t(is_void ? INT16_MIN : 100 * (index % 9) - 300);
        samples.push_back(metres << 8 | metres >> 8);
    }
    const Terrain terrain = load_terrain(raw("N59E010.hgt", samples));
    EXPECT_NEAR(terrain.size.x / terrain.size.y, 0.5075, 1e-3);
    for (int index = 0; index < 81; ++index) EXPECT_NEAR(terrain.heights[index], 100 * (index % 9) - 300, 0.5);
}

TEST_F(TerrainFiles, WhatCannotBeAHeightmapIsRefusedWithTheCause) {
    const auto refusal = [](const std::filesystem::path& file, const HeightmapOptions& options = {}) {
        return error_from([&] { load_terrain(file, options); });
    };
    EXPECT_THAT(refusal(raw("a.raw", std::vector<uint8_t>(24))), HasSubstr("ambiguous"));
    EXPECT_THAT(refusal(path("a.raw"), {.samples = glm::uvec2(5, 5)}), HasSubstr("not 5x5"));
    EXPECT_THAT(refusal(raw("b.raw", std::vector<uint8_t>())), HasSubstr("0x0 samples"));
    EXPECT_THAT(refusal(raw<float>("a.r32", {NAN, NAN, NAN, NAN})), HasSubstr("void"));
    save_bitmap(path("photo.png"), {2, 2, {9, 9, 9, 255, 9, 9, 9, 255, 9, 9, 9, 255, 9, 80, 9, 255}});
    EXPECT_THAT(refusal(path("photo.png")), HasSubstr("colour image"));
    EXPECT_THAT(error_from([&] { scene("[terrain]\nsize = 9"); }), HasSubstr("heightmap"));
}

TEST_F(TerrainFiles, SmoothingTakesTheMeanOfTheNeighboursThatExist) {
    raw<float>("a.r32", {36, 0, 0, 0, 0, 0, 0, 0, 0});
    EXPECT_THAT(scene("[terrain]\nheightmap = 'a.r32'\nsmooth = 1").terrain->heights,
                ElementsAre(9, 6, 0, 6, 4, 0, 0, 0, 0));
}

TEST_F(TerrainFiles, NoiseSpansItsHeightsAndKeepsItsLandAtAnyResolution) {
    const Terrain coarse = make_terrain({.samples = glm::uvec2(129)}),
                  fine = make_terrain({.samples = glm::uvec2(257)});
    EXPECT_THAT(std::ranges::max(fine.heights), FloatNear(300, 1e-3));
    EXPECT_THAT(std::ranges::min(fine.heights), FloatNear(0, 1e-3));
    for (int x = -1000; x < 1000; x += 50) EXPECT_NEAR(height_at(coarse, x, 0.3 * x), height_at(fine, x, 0.3 * x), 15);
    EXPECT_NE(make_terrain({.samples = glm::uvec2(129), .seed = 1}).heights, coarse.heights);
}

TEST_F(TerrainFiles, ABlendMapsWeightsBecomeMasks) {
    save_bitmap(path("blend.png"), {1, 1, {51, 102, 51, 255}});
    const auto layers = scene("[terrain]\nnoise = true\nsamples = 2\nblend_map = 'blend.png'\nlayer = [{}, {}, {}, {}]")
                            .terrain->layers;
    std::vector<float> shares;
    float uncovered = 1;
    for (size_t index = layers.size(); index-- > 0; uncovered -= shares.back())
        shares.push_back(uncovered * layers[index].mask->rgba[layers[index].mask_channel] / 255);
    EXPECT_THAT(shares, testing::Pointwise(FloatNear(0.005), std::vector{0.2f, 0.2f, 0.4f, 0.2f}));
}

TEST_F(TerrainFiles, ThingsStandOnTheGround) {
    const Scene loaded = scene(R"(
        terrain = { noise = true, samples = 33, size = 100, height = [10, 40] }
        light = [{ type = "point", position = [5, 2, 7], on_terrain = true }]
        crowd = [{ shape = "walker", count = 1 }]
        object = [{ shape = "box", position = [5, 1, 7], on_terrain = true },
                  { shape = "box", scatter = { count = 50, height = [20, 25], scale = [1, 2] } }])");
    EXPECT_DOUBLE_EQ(loaded.lights[0].position.y, height_at(*loaded.terrain, 5, 7) + 2);
    EXPECT_DOUBLE_EQ(loaded.objects[0].transform.position.y, height_at(*loaded.terrain, 5, 7) + 1);
    EXPECT_EQ(loaded.crowds[0].ground, loaded.terrain);
    ASSERT_EQ(loaded.objects[1].copies.size(), 50);
    for (const Transform& copy : loaded.objects[1].copies) {
        EXPECT_DOUBLE_EQ(copy.position.y, height_at(*loaded.terrain, copy.position.x, copy.position.z));
        EXPECT_NEAR(copy.position.y, 22.5, 2.5);
    }
    EXPECT_THAT(error_from([&] { scene("camera.on_terrain = true"); }), HasSubstr("no [terrain]"));
    EXPECT_THAT(error_from([&] {
                    scene(
                        "terrain = { noise = true, samples = 2 }\nobject = [{ shape = 'box', scatter = { count = 1, "
                        "height = [-9, -8] } }]");
                }),
                HasSubstr("widen"));
}

TEST_F(TerrainFiles, EmittersStartFromPresetsAndRefuseNegativeValues) {
    const Emitter emitter = scene("[[emitter]]\npreset = 'smoke'\nrate = 5\ncolor = ['#ff0000', [0, 1, 0]]\nsize = 2")
                                .emitters.at(0)
                                .emitter;
    EXPECT_TRUE(emitter.lit);
    EXPECT_EQ(emitter.rate, 5);
    EXPECT_THAT(emitter.color, ElementsAre(glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)));
    EXPECT_THAT(emitter.size, ElementsAre(2));
    EXPECT_THAT(error_from([&] { scene("[[emitter]]\nrate = -5"); }), HasSubstr("scene.toml:2: emitter.0.rate"));
    EXPECT_THAT(error_from([&] { scene("[[emitter]]\nlife = -1"); }), HasSubstr("emitter.0.life"));
    EXPECT_THAT(error_from([&] { scene("[[emitter]]\npreset = 'fier'"); }), HasSubstr("fire"));
}

}  // namespace
}  // namespace dewdrop::test
