#include <dewdrop/eyes.hpp>

#include "set.hpp"
#include "support/device.hpp"

namespace dewdrop::test {
namespace {

using Output = Set;

TEST_F(Output, FramesReadBackLaterAreThoseThatWereDrawnThen) {
    add(box(glm::dvec3(1)), matte());
    snapshot.environment.color = glm::vec3(1);
    options.passes = {Pass::depth, Pass::normal};
    const auto set_up = [&](uint32_t number) {
        look({number, 2, 4}, {0, 0, 0});
        options.width = 64 + 16 * (number % 3);
    };
    std::vector<std::future<Frame>> pending;
    {
        Renderer short_lived({.validate = use_validation()});
        for (uint32_t number = 0; number < 6; ++number) {
            set_up(number);
            pending.push_back(short_lived.render_async(snapshot, options));
        }
    }
    for (uint32_t number = 0; number < pending.size(); ++number) {
        set_up(number);
        const Frame expected = frame(), later = pending[number].get();
        EXPECT_EQ(later.picture.rgba, expected.picture.rgba);
        EXPECT_EQ(later.radiance.values, expected.radiance.values);
        EXPECT_EQ(later.passes.at(Pass::normal).values, expected.passes.at(Pass::normal).values);
    }
}

TEST_F(Output, EyeViewsSayWhereAPointIsDrawn) {
    const glm::dvec3 point(0.3, -0.2, 1);
    add(ball(0.15), unlit(glm::vec3(1)), {point});
    look({1, 1, 4}, {0, 0, 0});
    snapshot.camera.eye_distance = 0.5;
    options.stereo = Stereo::over_under;
    options.height = 128;
    const Image image = radiance();
    const std::vector<EyeView> views = eye_views(snapshot.camera, {options.width, options.height}, options.stereo);
    ASSERT_EQ(views.size(), 2);
    for (const EyeView& view : views) {
        const glm::dvec3 seen = glm::inverse(view.camera.rotation) * (point - view.camera.position);
        const glm::uvec2 pixel(view.principal_point + glm::dvec2(seen.x, -seen.y) * view.focal_length / -seen.z);
        EXPECT_GT(*image.at(view.corner.x + pixel.x, view.corner.y + pixel.y), 0.9);
    }
}

TEST_F(Output, DebugViewsPaintEdgesLevelsAndCascades) {
    add(card(2, 2), matte());
    look({0, 0, 3}, {0, 0, 0});
    options.debug_view = DebugView::wireframe;
    options.samples = 4;
    const Image edges = radiance();
    EXPECT_LT(seen_at(edges, {0.01, 0.01, 0}).x, 0.7f * seen_at(edges, {0.5, -0.5, 0}).x);

    clear();
    add(lumpy_ball(40), matte());
    options.debug_view = DebugView::detail_levels;
    const auto is_grey = [&] {
        const glm::vec3 color = seen_at(radiance(), {0, 0, 0});
        return color.r > 0 && color == glm::vec3(color.r);
    };
    EXPECT_FALSE(is_grey());
    options.detail_error = 0;
    EXPECT_TRUE(is_grey());

    options.debug_view = DebugView::cascades;
    EXPECT_TRUE(is_grey());
    snapshot.lights = {{}};
    EXPECT_FALSE(is_grey());
}

TEST_F(Output, MemoryStaysFlatAsObjectsComeAndGo) {
    snapshot.lights = {{}};
    look({0, 2, 4}, {0, 0, 0});
    options = {.width = 16, .height = 16, .samples = 1, .shadow_size = 128, .global_illumination = false};
    Mesh heavy = card(1, 1);  // Its 1.2 MB would soon outgrow a block of device memory, if any were kept.
    heavy.uvs[0].resize(150'000, glm::vec2(0));
    heavy.positions.resize(heavy.uvs[0].size(), glm::vec3(0));
    renderer = Renderer({.validate = use_validation()});  // Other tests leave room that would hide a leak.
    uint64_t settled = 0;
    for (int round = 0; round < 40; ++round) {
        clear();
        add(heavy, matte());
        frame();
        if (round == 5) settled = renderer.memory_in_use();
    }
    EXPECT_EQ(renderer.memory_in_use(), settled);
}

}  // namespace
}  // namespace dewdrop::test
