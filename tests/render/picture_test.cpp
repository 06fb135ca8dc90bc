#include <set>

#include "image/develop.hpp"
#include "render/eyes.hpp"
#include "set.hpp"

namespace dewdrop::test {
namespace {

class Pictures : public Set {
protected:
    /// A white half plane with a shallow edge, on black.
    void add_slanted_edge() {
        add(card(400, 200), unlit(glm::vec3(0.7f)), {{0, -100, 0}, glm::angleAxis(0.11, glm::dvec3(0, 0, 1))});
        look({0, 0, 5}, {0, 0, 0});
        snapshot.camera.ortho_height = options.height;
    }

    /// How far the edge in the picture strays from a straight line, in pixels: 0.29 with no anti-aliasing.
    double raggedness() {
        const Bitmap picture = frame().picture;
        double sum = 0, sum_of_squares = 0;
        const int first = 16, last = int(picture.width) - 16;
        for (int x = first; x < last; ++x) {
            double height = -std::tan(0.11) * x;
            for (uint32_t y = 0; y < picture.height; ++y)
                height += std::pow(
                    double(picture.rgba[4 * (y * picture.width + x)]) / picture.rgba[picture.rgba.size() - 4], 2.2);
            sum += height;
            sum_of_squares += height * height;
        }
        return std::sqrt(sum_of_squares / (last - first) - std::pow(sum / (last - first), 2));
    }
};

TEST(SampleOffsets, TakeEachRowAndColumnOnce) {
    for (uint32_t count = 1; count <= 70; ++count) {
        std::set<long> columns, rows;
        glm::dvec2 sum(0);
        for (const glm::dvec2& offset : render::sample_offsets(count)) {
            columns.insert(std::lround((offset.x + 0.5) * count - 0.5));
            rows.insert(std::lround((offset.y + 0.5) * count - 0.5));
            sum += offset;
        }
        EXPECT_EQ(columns, rows);
        EXPECT_EQ(rows.size(), count);
        EXPECT_LT(glm::length(sum), 1e-9);
    }
}

TEST_F(Pictures, EveryKindOfAntiAliasingStraightensAnEdge) {
    add_slanted_edge();
    EXPECT_LT(raggedness(), 0.1);
    options.samples = 8;
    EXPECT_LT(raggedness(), 0.07);
    options.samples = 1;
    options.temporal = true;
    EXPECT_GT(raggedness(), 0.25);
    for (int count = 0; count < 30; ++count) frame();
    EXPECT_LT(raggedness(), 0.08);
}

TEST_F(Pictures, TemporalHistoryLeavesNoTrail) {
    Drawable moving{std::make_shared<const Mesh>(card(1, 1)), std::make_shared<const Material>(unlit(glm::vec3(0.7f)))};
    look({0, 0, 4}, {0, 0, 0});
    options.temporal = true;
    Bitmap picture;
    for (int step = 0; step <= 10; ++step) {
        moving.transforms = {Transform{{0.2 * step - 1, 0, 0}}.matrix()};
        clear();
        add(moving);
        picture = frame().picture;
    }
    const auto red_at = [&](double x) { return picture.rgba[4 * (32 * picture.width + int(project({x, 0, 0}).x))]; };
    EXPECT_EQ(red_at(0.35), 0);
    EXPECT_NEAR(red_at(1.35), 212, 2);
}

TEST_F(Pictures, TemporalHistoryLeavesNoFringeOnAPatternedBackground) {
    Drawable moving{std::make_shared<const Mesh>(card(1, 2)),
                    std::make_shared<const Material>(unlit({0.6f, 0.6f, 0.6f}))};
    look({0, 0, 4}, {0, 0, 0});
    const auto draw_step = [&](int step) {
        moving.transforms = {Transform{{0.13 * step - 1, 0, 0}}.matrix()};
        clear();
        add(moving);
        // Stripes of two pixels leave room for any grey in every neighbourhood.
        for (int stripe = -8; stripe < 8; ++stripe)
            add(card(9, 0.11), unlit(glm::vec3(0.7f)), {{0, 0.22 * stripe, -0.1}});
        return frame().picture;
    };
    options.temporal = true;
    for (int step = 0; step < 10; ++step) draw_step(step);
    const Bitmap picture = draw_step(10);
    const auto column = [&](double x) {
        double sum = 0;
        for (uint32_t y = 20; y < 44; ++y)
            sum += std::pow(picture.rgba[4 * (y * picture.width + int(project({x, 0, 0}).x))] / 255.0, 2.2) / 24;
        return sum;
    };
    for (const double behind : {-0.3, -0.36, -0.45}) EXPECT_NEAR(column(behind), column(-2), 0.04) << behind;
}

TEST_F(Pictures, AreDevelopedAsOnTheHost) {
    Mesh ramp = card(9, 9);
    ramp.colors = {{0, 0, 0, 1}, {6, 0.5f, 0, 1}, {3, 3, 3, 1}, {0, 0.2f, 1, 1}};
    add(ramp, unlit(glm::vec3(1)));
    look({0, 0, 6}, {0, 0, 0});
    options.samples = 2;
    for (const DisplayOptions display : {DisplayOptions{-1.5f}, DisplayOptions{1, true}}) {
        options.display = display;
        const Frame result = frame();
        const Bitmap expected = image::develop(result.radiance, display);
        for (size_t index = 0; index < expected.rgba.size(); ++index)
            ASSERT_NEAR(result.picture.rgba[index], expected.rgba[index], 1);
    }
}

TEST_F(Pictures, AutomaticExposureHidesTheUnitOfLight) {
    add(ball(1), matte());
    look({0, 0, 3}, {0, 0, 0});
    options.display.auto_exposure = true;
    snapshot.lights = {{.intensity = 1.0f / 64, .direction = {0, 0, -1}}};
    const Bitmap dim = frame().picture;
    snapshot.lights[0].intensity = 131'072;
    const Bitmap bright = frame().picture;
    EXPECT_NEAR(dim.rgba[4 * (32 * 96 + 48)], 128, 15);
    for (size_t index = 0; index < dim.rgba.size(); ++index) ASSERT_NEAR(dim.rgba[index], bright.rgba[index], 1);
}

TEST_F(Pictures, BloomSpreadsBrightLightInThePictureOnly) {
    add(card(0.2, 0.2), unlit(glm::vec3(500)));
    look({0, 0, 3}, {0, 0, 0});
    options.width = options.height = 256;
    const Frame plain = frame();
    options.bloom = 0.05f;
    const Frame glowing = frame();
    const auto red_at = [](const Frame& result, int x) { return result.picture.rgba[4 * (128 * 256 + x)]; };
    EXPECT_EQ(red_at(plain, 146), 0);
    EXPECT_GT(red_at(glowing, 146), red_at(glowing, 156));
    EXPECT_GT(red_at(glowing, 156), 0);
    EXPECT_NEAR(red_at(glowing, 146), red_at(glowing, 109), 1);
    EXPECT_EQ(glowing.radiance.values, plain.radiance.values);
}

}  // namespace
}  // namespace dewdrop::test
