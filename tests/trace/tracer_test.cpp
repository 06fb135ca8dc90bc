#include <numbers>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <dewdrop/compare.hpp>
#include <dewdrop/crowd.hpp>

#include "rig.hpp"
#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

Frame on_cpu(const Snapshot& snapshot, const TraceOptions& options) {
    return Tracer({.device = "cpu"}).render(snapshot, options);
}

TEST(Tracer, TheSameSeedGivesTheSameBytesOnAnyNumberOfThreads) {
    Stage stage = caustic_stage();
    stage.add_copies(ball(0.1), metal(0.2f), std::vector<Transform>(12, {{0.8, 0.1, 0.3}}));
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
    for (const TraceMethod method : {TraceMethod::path, TraceMethod::photon}) {
        const auto values = [&](int threads, uint32_t seed) {
            return tbb::task_arena(threads).execute([&] {
                return on_cpu(
                           stage,
                           {.width = 37, .height = 21, .method = method, .samples = 20, .seed = seed, .photons = 5000})
                    .radiance.values;
            });
        };
        const std::vector<float> alone = values(1, 4);
        EXPECT_TRUE(values(5, 4) == alone);
        EXPECT_FALSE(values(1, 5) == alone);
    }
}

TEST(Tracer, RefusesASnapshotThatIsNotValid) {
    const auto error_with = [](const auto& spoil) {
        Snapshot snapshot;
        Drawable drawable{std::make_shared<Mesh>(ball(1)), std::make_shared<Material>(), nullptr, {glm::dmat4x3(1)}};
        spoil(snapshot, drawable);
        snapshot.drawables = std::make_shared<DrawableList>(1, std::make_shared<Drawable>(drawable));
        EXPECT_NE(error_from([&] { RayCaster{snapshot}; }), "");
        return error_from([&] { on_cpu(snapshot, {.width = 2, .height = 2, .samples = 1}); });
    };
    const Material torn{.color_texture = {std::make_shared<Bitmap>(Bitmap{8, 8, {1, 2, 3, 4}})}};
    EXPECT_THAT(error_with([](Snapshot& s, Drawable&) { s.camera.fov = 0; }), HasSubstr("fov"));
    EXPECT_THAT(error_with([](Snapshot& s, Drawable&) { s.lights = {{.intensity = NAN}}; }), HasSubstr("light 0"));
    EXPECT_THAT(error_with([](Snapshot& s, Drawable&) { s.crowds = {nullptr}; }), HasSubstr("crowd"));
    EXPECT_THAT(error_with([](Snapshot&, Drawable& d) { d.mesh = nullptr; }), HasSubstr("no mesh"));
    EXPECT_THAT(error_with([](Snapshot&, Drawable& d) { d.transforms[0][3].x = NAN; }), HasSubstr("transform"));
    EXPECT_THAT(error_with([&](Snapshot&, Drawable& d) { d.material = std::make_shared<Material>(torn); }),
                HasSubstr("texture"));
}

TEST(Tracer, BothAcceleratorsGiveTheSamePicture) {
    const auto picture = [](AcceleratorType type) {
        return on_cpu(caustic_stage(), {.width = 33, .height = 17, .samples = 9, .accelerator = type}).radiance.values;
    };
    EXPECT_TRUE(picture(AcceleratorType::kdtree) == picture(AcceleratorType::bvh));
}

TEST(Tracer, DrawsCrowdsWhereTheyAreAtTheTime) {
    const Part box{std::make_shared<const Mesh>(block({1, 1, 1})), std::make_shared<const Material>()};
    Stage stage;
    stage.crowds = {
        std::make_shared<const Crowd>(make_crowd({{{.parts = {box}}}}, {.places = {Transform()}, .travel = {2}}))};
    stage.look({0, 0, 10}, {0, 0, 0}, 1);
    Tracer tracer({.device = "cpu"});
    for (const double time : {0.0, 1.5}) {
        stage.time = time;
        Frame frame = tracer.render(stage, {.width = 1, .height = 1, .samples = 1, .passes = {Pass::depth}});
        EXPECT_NEAR(frame.passes[Pass::depth].values.at(0), 9.5 - 2 * time, 1e-4);
    }
}

TEST(Tracer, StoppingEarlyGivesTheImageSoFar) {
    Stage stage;
    stage.environment.color = glm::vec3(0.5f);
    TraceOptions options{.width = 50, .height = 50, .samples = 1 << 24};
    std::vector<TraceProgress> reports;
    options.on_progress = [&](const TraceProgress& progress) {
        reports.push_back(progress);
        return reports.size() < 2;
    };
    Frame stopped = on_cpu(stage, options);
    ASSERT_EQ(reports.size(), 2);
    EXPECT_GT(reports[1].fraction, reports[0].fraction);
    EXPECT_GT(reports[1].seconds_left, 0);
    EXPECT_EQ(stopped.stats.counts["samples_per_pixel"], reports[1].samples);
    EXPECT_EQ(stopped.radiance.at(49, 49)[0], 0.5f);

    Frame timed = on_cpu(stage, {.width = 400, .height = 400, .samples = 1 << 24, .time_limit = 1e-9});
    EXPECT_EQ(timed.stats.counts["samples_per_pixel"], 1);
    EXPECT_EQ(timed.radiance.at(399, 399)[0], 0.5f);
}

TEST(Tracer, RefusesOptionsItCannotMeet) {
    const auto refusal = [](const TraceOptions& options) { return error_from([&] { on_cpu({}, options); }); };
    EXPECT_THAT(refusal({.width = 0}), HasSubstr("width is 0"));
    EXPECT_THAT(refusal({.samples = 0}), HasSubstr("samples"));
    EXPECT_THAT(refusal({.time_limit = -1}), HasSubstr("time limit"));
    EXPECT_THAT(refusal({.passes = {Pass::ao}}), HasSubstr("real time"));
    EXPECT_THAT(refusal({.noise_threshold = -1}), HasSubstr("noise threshold"));
}

/// The radiance of a white floor under a lamp at half the height of a mirror ceiling, one reflection deep.
TEST(PhotonMapper, AMirrorAddsTheImageOfEveryKindOfLocalLight) {
    const glm::dvec3 lamp(0, 1, 0);
    for (int kind = 0; kind < 3; ++kind) {
        Stage stage;
        stage.add(sheet(2), matte(1));
        stage.add(sheet(1), metal(0), {{0, 2, 0}});
        stage.add(sheet(0.3), matte(0), {{0, 0.9, 0}});
        if (kind == 2) stage.add(sheet(0.01), glowing(1e4f), {lamp});
        if (kind < 2)
            stage.lights = {{.type = kind == 0 ? LightType::point : LightType::spot,
                             .position = lamp,
                             .direction = {0, 1, 0},
                             .inner_angle = 30}};
        stage.look({0.7, 0.5, 0}, {0.7, 0, 0}, 30);
        const Image image = on_cpu(stage, {.width = 16,
                                           .height = 16,
                                           .method = TraceMethod::photon,
                                           .samples = 16,
                                           .bounces = 2,
                                           .photons = 100000})
                                .radiance;
        const double cosine = 3 / std::hypot(3, 0.7);
        const double expected = std::pow(cosine, kind == 2 ? 4 : 3) / 9 / std::numbers::pi;
        Image flat = image;
        std::ranges::fill(flat.values, static_cast<float>(expected));
        EXPECT_LT(compare_images(image, flat).bias, 0.04) << "kind " << kind;
    }
}

TEST(PhotonMapper, CausticsOfTheEnvironmentMatchThePathTracers) {
    auto sky = std::make_shared<Image>(Image{8, 4, 1, std::vector<float>(32, 0.1f)});
    sky->values[1] = 6;
    Stage stage;
    stage.add(sheet(6), matte(0.7f));
    stage.add(ball(0.4), glass(0), {{0, 0.55, 0}});
    stage.look({0.1, 0.12, 0.9}, {0.1, 0, 0.1}, 12);
    stage.environment = {.color = glm::vec3(1), .image = sky};
    const auto image = [&](TraceMethod method, uint32_t samples) {
        return on_cpu(stage, {.width = 32, .height = 16, .method = method, .samples = samples}).radiance;
    };
    EXPECT_LT(compare_images(image(TraceMethod::photon, 64), image(TraceMethod::path, 1024)).error, 0.04);
}

TEST(PhotonMapper, ProgressiveMappingSharpensTheEdgeOfASunbeam) {
    // A mirror at 45 degrees throws a level sun straight down as a square of radiance 1.
    Stage stage;
    stage.add(sheet(3), matte(1));
    stage.add(sheet(1), metal(0), {{0, 2, 0}, glm::angleAxis(std::numbers::pi / 4, glm::dvec3(1, 0, 0))});
    stage.lights = {{.intensity = std::numbers::pi_v<float>, .direction = {0, 0, 1}}};
    stage.look({0.5, 1, 0}, {0.5, 0, 0}, 45);
    stage.camera.ortho_height = 0.5;
    const auto spill = [&](bool progressive) {
        const Image image = on_cpu(stage, {.width = 64,
                                           .height = 64,
                                           .method = TraceMethod::photon,
                                           .samples = 256,
                                           .bounces = 2,
                                           .photons = 20000,
                                           .progressive = progressive})
                                .radiance;
        glm::dvec2 inside_and_outside(0);
        for (uint32_t y = 0; y < 64; ++y) inside_and_outside += glm::dvec2(*image.at(16, y), *image.at(32, y)) / 64.0;
        EXPECT_NEAR(inside_and_outside.x, 1, 0.06);
        return inside_and_outside.y;
    };
    EXPECT_LT(spill(true), 0.8 * spill(false));
}

}  // namespace
}  // namespace dewdrop::test
