#include <numbers>
#include <random>

#include <dewdrop/overlay.hpp>

#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

Bitmap on_nothing(const Overlay& overlay) {
    Bitmap picture{overlay.size().x, overlay.size().y,
                   std::vector<uint8_t>(size_t{4} * overlay.size().x * overlay.size().y)};
    overlay.draw_on(picture);
    return picture;
}

/// The middle of what is drawn, and its area in pixels.
glm::dvec3 ink_of(const Overlay& overlay) {
    const Bitmap picture = on_nothing(overlay);
    glm::dvec3 sum(0);
    for (uint32_t pixel = 0; pixel < picture.width * picture.height; ++pixel)
        sum += (glm::dvec3(glm::uvec3(pixel % picture.width, pixel / picture.width, 1)) + glm::dvec3(0.5, 0.5, 0)) *
               (picture.rgba[4 * pixel + 3] / 255.0);
    return {glm::dvec2(sum) / std::max(sum.z, 1e-9), sum.z};
}

TEST(Overlays, TrianglesThatShareEdgesCoverEachPixelOnce) {
    std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
    for (int round = 0; round < 50; ++round) {
        // Some of the hubs are right on a pixel's centre.
        const glm::vec2 hub = glm::vec2(random() % 140, random() % 100) / 2.0f;
        std::vector<OverlayVertex> vertices;
        for (const glm::vec2 place : {hub, {-9.5f, -9.5f}, {99.5f, -9.5f}, {99.5f, 99.5f}, {-9.5f, 99.5f}})
            vertices.push_back({place, {}, {1, 0, 0, 0.4f}});
        Overlay overlay(70, 50);
        overlay.triangles(vertices, std::array{0U, 1U, 2U, 0U, 3U, 2U, 3U, 4U, 0U, 1U, 4U, 0U}, nullptr,
                          {{0, 0}, {60, 99}});
        Bitmap picture{70, 50, std::vector<uint8_t>(size_t{4} * 70 * 50, 255)};
        overlay.draw_on(picture);
        for (size_t pixel = 0; pixel < picture.rgba.size() / 4; ++pixel)
            ASSERT_EQ(picture.rgba[4 * pixel + 1], pixel % 70 < 60 ? 153 : 255) << round;
    }
}

TEST(Overlays, LinesHaveTheAreaAndThePlaceThatTheyShould) {
    Overlay overlay(100, 80);
    overlay.line({10, 20}, {70, 65}, glm::vec4(1), 3);
    EXPECT_LT(distance(ink_of(overlay), {40, 42.5, 3 * 75 + std::numbers::pi * 2.25}), 1);

    // From ahead of the camera to behind it, along the ground: it runs from the middle of the picture down and out.
    overlay.clear();
    const Projector view({.position = {0, 1, 0}, .fov = 90}, {100, 80});
    overlay.line(view, {0, 0, -4}, {0, 0, 50}, glm::vec4(1), 2);
    EXPECT_LT(distance(ink_of(overlay), {50, 64.6, 2 * 30 + std::numbers::pi / 2}), 1);

    overlay.clear();
    overlay.line({NAN, 0}, {9, 9}, glm::vec4(1));
    overlay.line({-1e30f, -5}, {1e30f, -5}, glm::vec4(1));
    overlay.text({INFINITY, 0}, "a");
    overlay.fill({{NAN, 0}, {9, 9}}, glm::vec4(1));
    EXPECT_EQ(ink_of(overlay).z, 0);
    EXPECT_THAT(error_from([&] {
                    overlay.triangles({}, std::array{0U, 0U, 0U}, nullptr, {});
                }),
                testing::HasSubstr("three indices"));
}

TEST(Overlays, EveryCharacterLooksLikeNoOther) {
    std::map<std::vector<uint8_t>, std::string> seen;
    for (int letter = ' '; letter <= '~' + 1; ++letter) {
        const std::string text = letter > '~' ? "é" : std::string(1, char(letter));
        Overlay overlay(24, 30);
        overlay.text({12, 15}, text, {.anchor = glm::vec2(0.5f)});
        EXPECT_EQ(seen.try_emplace(on_nothing(overlay).rgba, text).first->second, text);
        if (text == "H") {
            EXPECT_LT(distance(glm::dvec2(ink_of(overlay)), {12, 13}), 0.05);
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
