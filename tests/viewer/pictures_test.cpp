// What decides the picture, without a window.

#include <gtest/gtest.h>

#include <dewdrop/simulation.hpp>
#include <dewdrop/walker.hpp>

#include "support/errors.hpp"
#include "viewer/editing/edits.hpp"
#include "viewer/pictures/resolution.hpp"
#include "viewer/pictures/traced.hpp"
#include "viewer/timeline.hpp"
#include "waiting.hpp"

namespace dewdrop::test {
namespace {

TEST(ViewerEdits, ReplaceOnlyWhatHasTheMaterial) {
    const auto own = std::make_shared<const Material>();
    const Snapshot plain = Simulation({.objects = {{.shape = Primitive(), .material = own}, {.shape = Primitive()}},
                                       .crowds = {make_crowd(make_walker(), {.count = 2})}})
                               .snapshot();
    const auto shiny = std::make_shared<const Material>(Material{.metallic = 1});
    viewer::Editor editor;
    const auto edited = [&](const viewer::Edits::Materials& materials) {
        Snapshot snapshot = plain;
        editor.apply({.materials = materials}, 0, snapshot);
        return snapshot;
    };

    const Snapshot first = edited({{own.get(), shiny}});
    EXPECT_EQ((*first.drawables)[0]->material, shiny);
    EXPECT_EQ((*first.drawables)[0]->mesh, (*plain.drawables)[0]->mesh);
    EXPECT_EQ((*first.drawables)[1], (*plain.drawables)[1]);
    EXPECT_EQ(first.crowds, plain.crowds);
    EXPECT_EQ(edited({{own.get(), shiny}}).drawables, first.drawables);

    const viewer::Edits::Materials both{{own.get(), shiny}, {plain.crowds[0]->model->parts[0].material.get(), shiny}};
    const Snapshot second = edited(both);
    EXPECT_EQ(second.crowds[0]->model->parts[0].material, shiny);
    EXPECT_EQ(*second.drawables, *first.drawables);
    EXPECT_EQ(edited(both).crowds, second.crowds);
    EXPECT_EQ(edited({}).drawables, plain.drawables);
}

TEST(ViewerEdits, LeaveALightMovingAndTakeTheSkyWithTheSun) {
    const Light lamp{LightType::point};
    const viewer::LightEdit brighter{lamp, {.type = LightType::point, .intensity = 5}};
    EXPECT_EQ(brighter.applied_to({.type = LightType::point, .position = {1, 2, 3}}),
              (Light{.type = LightType::point, .intensity = 5, .position = {1, 2, 3}}));

    const Light noon, evening{.direction = {0.96f, -0.28f, 0}};
    Snapshot snapshot = Simulation({.sky = 1, .lights = {lamp, noon}}).snapshot();
    viewer::Editor().apply({.lights = {{1, {noon, evening}}}}, 1, snapshot);
    const Snapshot expected = Simulation({.sky = 1, .lights = {lamp, evening}}).snapshot();
    EXPECT_EQ(snapshot.lights, expected.lights);
    EXPECT_TRUE(snapshot.environment.image->values == expected.environment.image->values);
}

TEST(ViewerResolution, SettlesOnTheLargestThatIsQuickAndIgnoresOneSlowFrame) {
    viewer::Resolution resolution;
    const auto settled = [&](double at_full_size) {
        for (int frame = 0; frame < 20; ++frame)
            resolution.note(0.005 + at_full_size * resolution.scale() * resolution.scale(), resolution.scale());
        return resolution.scale();
    };
    EXPECT_EQ(settled(0.002), 1);
    resolution.note(5, 1);
    EXPECT_EQ(resolution.scale(), 1);
    EXPECT_EQ(settled(0.14), 0.5);
    EXPECT_EQ(settled(30), 0.25);
    EXPECT_EQ(settled(0.02), 1);
}

TEST(ViewerTimeline, WaitsForASlowSimulationAndLoops) {
    viewer::Timeline timeline;
    timeline.set_scene(2, 0.1);
    for (int frame = 0; frame < 100; ++frame) timeline.advance(0.1, 0);
    EXPECT_EQ(timeline.time(), 0.25);
    timeline.step(-10);
    EXPECT_EQ(timeline.time(), 0);
    for (int frame = 0; frame < 24; ++frame) timeline.advance(0.125, timeline.time());
    EXPECT_EQ(timeline.end(), 3);
    timeline.loops = true;
    timeline.advance(0.125, timeline.time());
    EXPECT_EQ(timeline.time(), 0);
}

TEST(ViewerTracing, AddsUpBatchesAndKeepsThemThroughAChangeOfExposure) {
    const Snapshot snapshot =
        Simulation({.camera = {.position = {{0, 1, 2}}, .target = {{0, 0, 0}}},
                    .environment = {.color = glm::vec3(0.5f)},
                    .objects = {{.shape = Primitive{.size = {9, 0.1, 9}}}, {.shape = Primitive()}}})
            .snapshot();
    TraceOptions options{.width = 32, .height = 32};
    viewer::TracedPictures pictures({"cpu"}, [] {});
    pictures.show(snapshot, options);
    ASSERT_TRUE(eventually([&] { return pictures.latest().samples > 0; }));
    const double first = pictures.latest().samples;
    ASSERT_TRUE(eventually([&] { return pictures.latest().samples > std::max(first, 256.0); }));

    const viewer::Traced before = pictures.latest();
    options.display.exposure = -1;
    pictures.show(snapshot, options);
    EXPECT_GE(pictures.latest().samples, before.samples);
    const Bitmap truth = Tracer({"cpu"}).render(snapshot, options).picture;
    EXPECT_TRUE(eventually([&] {
        const Bitmap picture = *pictures.latest().picture;
        double error = 0;
        for (size_t i = 0; i < truth.rgba.size(); ++i) error += std::abs(truth.rgba[i] - picture.rgba[i]);
        return error / static_cast<double>(truth.rgba.size()) < 1;
    }));

    options.width = 16;
    pictures.show(snapshot, options);
    ASSERT_TRUE(eventually([&] { return pictures.latest().samples > 0; }));
    EXPECT_EQ(pictures.latest().picture->width, 16);
}

TEST(ViewerTracing, DenoisesTheMeanAndShowsItsNoiseAgainWhenAsked) {
    if (const std::string error = error_from([] { Denoiser(); }); !error.empty()) GTEST_SKIP() << error;
    // An even wall that sees the sky only past a plate, which is behind the camera.
    const Snapshot snapshot =
        Simulation({.camera = {.position = {{0, 0, 1}}, .target = {{0, 0, 0}}, .ortho_height = 0.01},
                    .environment = {.color = glm::vec3(1)},
                    .objects = {{.shape = Primitive()},
                                {.shape = Primitive{.size = {6, 6, 0.1}}, .transform = {{0, 0, 1.5}}}}})
            .snapshot();
    const auto grain_of = [](const Bitmap& picture) {
        double sum = 0;
        for (size_t i = 4; i < picture.rgba.size(); ++i) sum += std::abs(picture.rgba[i] - picture.rgba[i - 4]);
        return sum;
    };
    TraceOptions options{.width = 96, .height = 96, .denoise = true};
    viewer::TracedPictures pictures({"cpu"}, [] {});
    pictures.show(snapshot, options);
    ASSERT_TRUE(eventually([&] { return pictures.latest().samples >= 4; }));
    const viewer::Traced clean = pictures.latest();
    EXPECT_TRUE(clean.is_denoised);

    options.denoise = false;
    pictures.show(snapshot, options);
    ASSERT_TRUE(eventually([&] { return !pictures.latest().is_denoised; }));
    EXPECT_GE(pictures.latest().samples, clean.samples);
    EXPECT_LT(grain_of(*clean.picture), grain_of(*pictures.latest().picture) / 3);
}

}  // namespace
}  // namespace dewdrop::test
