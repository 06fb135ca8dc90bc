// Frames in flight, views, worlds and shared devices. None may change a picture, so each is held against a renderer
// that draws that snapshot alone.
#include <random>
#include <thread>

#include <dewdrop/compare.hpp>
#include <dewdrop/crowd.hpp>
#include <dewdrop/stage.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/walker.hpp>

#include "set.hpp"
#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/shared_device.hpp"

namespace dewdrop::test {
namespace {

class Sequence : public Set {
protected:
    Sequence() {
        snapshot.lights = {{.direction = glm::normalize(glm::vec3(0.4f, -1, -0.3f))}};
        snapshot.environment.color = glm::vec3(0.3f);
        options.passes = {Pass::id, Pass::depth};
        options.shadow_size = 128;
        look({0, 5, 9}, {0, 0, 0});
    }

    static Part part_of(Mesh mesh, const glm::vec3& color) {
        return {std::make_shared<const Mesh>(std::move(mesh)), std::make_shared<const Material>(matte(color))};
    }

    void expect_as_if_alone(const Frame& drawn, const Snapshot& shown) {
        const Frame alone = Renderer({.shared_device = other_device()}).render(shown, options);
        EXPECT_TRUE(drawn.radiance.values == alone.radiance.values);
        EXPECT_TRUE(drawn.passes.at(Pass::id).values == alone.passes.at(Pass::id).values);
    }
};

TEST_F(Sequence, AnyMixOfMovesAdditionsAndRemovalsDrawsWhatAFreshRendererDoes) {
    std::mt19937 random(7);
    const auto unit = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    const auto anywhere = [&] {
        return Transform{{4 * unit(), 1 + unit(), 3 * unit()},
                         glm::normalize(glm::dquat(unit(), unit(), unit(), unit())),
                         {0.3 * unit(), 0.3, 0.2}};
    };
    const std::array parts{part_of(box(glm::dvec3(1)), {1, 0, 0}), part_of(ball(1), {0, 1, 0}),
                           part_of(lumpy_ball(8), {0, 0, 1})};
    Stage stage;
    stage.add(part_of(floor_of(12), glm::vec3(0.8f)));
    uint32_t end_id = 2;
    std::vector<std::pair<Snapshot, std::future<Frame>>> frames;
    for (int round = 0; round < 16; ++round) {
        if (round % 4 == 0) {
            std::vector<Transform> transforms(100);
            std::ranges::generate(transforms, anywhere);
            end_id = stage.add_many(parts.at(random() % 3), transforms) + transforms.size();
            for (int single = 0; single < 90; ++single) end_id = stage.add(parts.at(random() % 3), anywhere()) + 1;
        }
        for (int change = 0; change < (round % 2 == 0 ? 40 : 2); ++change) {
            const uint32_t id = 2 + random() % (end_id - 2);
            if (stage.contains(id)) round % 4 == 2 && change % 4 == 0 ? stage.remove(id) : stage.move(id, anywhere());
        }
        snapshot.drawables = stage.drawables();
        frames.emplace_back(snapshot, renderer.render_async(snapshot, options));
    }
    for (auto& [shown, pending] : frames) expect_as_if_alone(pending.get(), shown);
}

TEST_F(Sequence, AQueueThatOverflowsInFlightIsFoundAndItsFramesAreDrawnAgain) {
    // Far more copies than a queue first has room for. The camera starts out looking away from them.
    Drawable cards{std::make_shared<const Mesh>(card(0.25, 0.25)), std::make_shared<const Material>(matte())};
    constexpr int side = 300;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column)
            cards.transforms.emplace_back(Transform{{0.02 * column - 3, 0.02 * row - 3, 0}}.matrix());
    }
    add(std::move(cards));
    options.shadows = false;
    options.temporal = true;
    const auto draw_all = [&](Renderer& drawer, bool waits) {
        std::vector<std::future<Frame>> pending;
        for (int number = 0; number < 5; ++number) {
            look({0.1 * number, 0, 9}, {0, 0, number == 0 ? 20 : 0});
            pending.push_back(drawer.render_async(snapshot, options));
            if (waits) pending.back().wait();
        }
        return pending;
    };
    std::vector<std::future<Frame>> frames = draw_all(renderer, false);

    Renderer grown({.shared_device = other_device()});
    grown.render(snapshot,
                 {.width = options.width, .height = options.height, .samples = 1, .shadows = false, .view = 1});
    std::vector<std::future<Frame>> expected = draw_all(grown, true);
    for (size_t number = 0; number < frames.size(); ++number) {
        const Frame frame = frames[number].get();
        EXPECT_EQ(frame.stats.counts.at("triangles") > 2 * 65536, number > 0);
        EXPECT_TRUE(frame.picture.rgba == expected[number].get().picture.rgba) << number;
    }
}

TEST_F(Sequence, WorldsAndCamerasThatTakeTurnsUploadNothingAgain) {
    std::array<Snapshot, 3> worlds;
    for (size_t index = 0; index < worlds.size(); ++index) {
        Stage stage;
        std::vector<Transform> transforms(2000 + index / 2, {.scale = glm::dvec3(0.01)});
        transforms[0] = {{index, 0, 0}};
        stage.add_many(part_of(box(glm::dvec3(1)), glm::vec3(0.3f * index)), transforms);
        stage.add(part_of(lumpy_ball(30), glm::vec3(1)), {{-2, 0, 0}});
        worlds.at(index) = snapshot;
        worlds.at(index).camera.position.x += index;
        worlds.at(index).drawables = stage.drawables();
    }
    for (const bool has_views : {false, true}) {
        for (uint32_t turn = 0; turn < 9; ++turn) {
            options.view = has_views ? turn % 3 : 0;
            const Frame drawn = renderer.render(worlds.at(turn % 3), options);
            if (turn == 0 && !has_views) {
                EXPECT_GT(drawn.stats.counts.at("uploaded_mb"), 0.1);
            }
            if (turn < 6) continue;
            EXPECT_LT(drawn.stats.counts.at("uploaded_mb"), 0.01);
            EXPECT_EQ(drawn.stats.counts.at("shadow_maps_drawn") == 0, has_views);
            expect_as_if_alone(drawn, worlds.at(turn % 3));
        }
    }
}

TEST_F(Sequence, MotionIsMeasuredWithinAViewOrFromANamedSnapshot) {
    Stage stage;
    const uint32_t id = stage.add(part_of(card(2, 2), glm::vec3(1)));
    snapshot.drawables = stage.drawables();
    options.passes = {Pass::motion};
    const auto largest_motion = [&] {
        const auto [least, most] = range_of(frame().passes.at(Pass::motion));
        return std::max(-least, most);
    };
    for (uint32_t turn = 0; turn < 4; ++turn) {
        options.view = turn % 2;
        look({turn % 2, 0, 5}, {turn % 2, 0, 0});
        EXPECT_LT(largest_motion(), 1e-3);
    }

    options.motion_from = std::make_shared<const Snapshot>(snapshot);
    stage.move(id, {{0.5, 0, 0}});
    snapshot.drawables = stage.drawables();
    const double expected = project({0.5, 0, 0}).x - project({0, 0, 0}).x;
    for (int again = 0; again < 2; ++again) EXPECT_NEAR(largest_motion(), expected, 1e-2);
    options.motion_from = nullptr;
    EXPECT_LT(largest_motion(), 1e-3);
}

TEST_F(Sequence, ImagesKeptOnTheDeviceOutlastLaterFramesAndTheRenderer) {
    add(lumpy_ball(10), matte());
    options.keep_on_device = true;
    Frame kept;
    {
        Renderer short_lived({.validate = use_validation()});
        kept = short_lived.render(snapshot, options);
        short_lived.render({}, options);
    }
    EXPECT_TRUE(kept.picture.rgba.empty() && kept.passes.empty());
    options.keep_on_device = false;
    expect_as_if_alone(kept.on_device->read(), snapshot);
}

TEST_F(Sequence, RenderersOnThreadsOfTheirOwnShareADeviceAndWhatIsOnIt) {
    const Part rock = part_of(lumpy_ball(40), glm::vec3(1));
    std::array<Snapshot, 2> shown{snapshot, snapshot};
    std::array<Frame, 2> last;
    std::array<double, 2> uploaded{};
    const auto draw = [&](size_t index) {
        Renderer own({.shared_device = shared_device()});
        Stage stage;
        const uint32_t id = stage.add(rock);
        for (int number = 0; number < 6; ++number) {
            stage.move(id, {{number, index, 0}});
            shown.at(index).drawables = stage.drawables();
            last.at(index) = own.render(shown.at(index), options);
            uploaded.at(index) += last.at(index).stats.counts.at("uploaded_mb");
        }
    };
    std::thread other(draw, 1);
    draw(0);
    other.join();
    EXPECT_LT(std::min(uploaded[0], uploaded[1]), 0.2 * std::max(uploaded[0], uploaded[1]));
    for (size_t index = 0; index < 2; ++index) expect_as_if_alone(last.at(index), shown.at(index));
}

TEST_F(Sequence, ATracerOnARenderersDeviceFollowsAMovingSceneAsIfItTracedEachFrameAlone) {
    Renderer drawer({.shared_device = shared_device()});
    Tracer tracer({.shared_device = shared_device()});
    Stage stage;
    stage.add(part_of(floor_of(12), glm::vec3(0.8f)));
    const Part lamp{std::make_shared<const Mesh>(box(glm::dvec3(0.5))),
                    std::make_shared<const Material>(Material{.emission = {20, 10, 5}})};
    const uint32_t lamps = stage.add_many(lamp, std::array<Transform, 2>{});
    snapshot.crowds = {std::make_shared<const Crowd>(
        make_crowd(make_walker(), {.count = 4, .area = {3, 3}, .travel = {1}, .tints = {{1, 0.1f, 0.1f}}}))};
    snapshot.lights.clear();
    look({0, 2, 5}, {0, 1, 0});
    const TraceOptions tracing{.width = 32, .height = 24, .samples = 64, .bounces = 2, .passes = {Pass::id}};
    Frame last;
    for (const double time : {0.0, 0.3}) {
        stage.move_many(lamps, std::array{Transform{{time - 2, 2, 1}},
                                          Transform{.position = {2, time + 1, 1}, .scale = {-1, 1, 2}}});
        snapshot.drawables = stage.drawables();
        snapshot.time = time;
        if (time > 0) drawer.render(snapshot, options);
        last = tracer.render(snapshot, tracing);
    }
    expect_as_if_alone(drawer.render(snapshot, options), snapshot);
    const Frame alone = Tracer({.shared_device = other_device()}).render(snapshot, tracing);
    EXPECT_TRUE(last.radiance.values == alone.radiance.values);

    const Frame on_cpu = Tracer({.device = "cpu"}).render(snapshot, tracing);
    EXPECT_LT(compare_images(last.radiance, on_cpu.radiance).error, 0.02);
    EXPECT_LT(share_differing(last.passes.at(Pass::id), on_cpu.passes.at(Pass::id), 0), 0.005);
}

TEST_F(Sequence, AFrameThatIsRefusedLeavesTheNextAsItShouldBe) {
    add(floor_of(12), matte());
    add(ball(1), matte(), {{0, 1, 0}});
    frame();
    Drawable broken = *snapshot.drawables->back();
    broken.transforms[0][1].y = NAN;
    Snapshot refused = snapshot;
    refused.drawables = std::make_shared<const DrawableList>(
        DrawableList{snapshot.drawables->front(), std::make_shared<Drawable>(broken)});
    EXPECT_THAT(error_from([&] { renderer.render(refused, options); }), testing::HasSubstr("not finite"));
    expect_as_if_alone(frame(), snapshot);
}

}  // namespace
}  // namespace dewdrop::test
