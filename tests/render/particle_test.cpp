#include <random>

#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "gpu/sort/sorter.hpp"
#include "set.hpp"
#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

class Particles : public Set {
protected:
    Particles() { view_from_the_side({0, 0, 0}, 4); }

    void view_from_the_side(const glm::dvec3& middle, double height) {
        look(middle + glm::dvec3(0, 0, 10), middle);
        snapshot.camera.ortho_height = height;
    }

    void emit(Emitter emitter, const glm::dvec3& position = glm::dvec3(0)) {
        snapshot.effects.push_back({std::make_shared<const Emitter>(std::move(emitter)), {{.position = position}}});
    }

    static Emitter one(const glm::vec3& color, float size, ParticleBlend blend = ParticleBlend::additive,
                       float opacity = 1) {
        return {.burst = 1,
                .life = 100,
                .velocity = glm::vec3(0),
                .size = {size},
                .color = {color},
                .opacity = {opacity},
                .blend = blend};
    }

    /// Metres from where the only particle is seen to `expected`, in the plane of the picture.
    double miss_from(const glm::dvec3& expected) {
        return glm::distance(centroid(radiance()), project(expected)) * snapshot.camera.ortho_height / options.height;
    }

    double alive() { return frame().stats.counts.at("particles"); }
};

TEST(Sorter, SortsStablyAsTheStandardLibraryDoes) {
    gpu::Device device({.validate = use_validation()});
    gpu::Sorter sorter(device);
    sorter.reserve(9000);
    std::mt19937 random(1);
    for (const uint32_t count : {1, 1023, 8191}) {
        std::vector<glm::uvec2> entries;
        entries.reserve(count);
        for (uint32_t index = 0; index < count; ++index) entries.emplace_back(random() & 0xf0f00f03, index);
        device.write(sorter.entries(), std::as_bytes(std::span(entries)));
        const gpu::Buffer counter = device.upload(std::array{count});
        device.run([&](gpu::Commands& commands) { sorter.sort(commands, counter.address()); });
        std::ranges::stable_sort(entries, {}, [](const glm::uvec2& entry) { return entry.x; });
        std::vector<glm::uvec2> sorted = device.download<glm::uvec2>(sorter.entries());
        sorted.resize(count);
        EXPECT_EQ(sorted, entries);
    }
}

TEST_F(Particles, AStreamIsEvenAndTheSameAtAnyFrameRate) {
    // The emitter is carried sideways at 6 m/s.
    Scene scene{.objects = {{.name = "cart",
                             .shape = Primitive(),
                             .body = RigidBody{.mass = 0, .velocity = {0, 6, 0}},
                             .visible = false}},
                .emitters = {{.emitter = {.rate = 4000, .life = 0.1f, .velocity = {15, 0, 0}, .size = {0.001f}},
                              .attachment = Attachment{"cart"}}}};
    options.width = 1600;
    options.height = 640;
    std::vector<Image> images;
    for (const int rate : {30, 60, 144}) {
        Simulation simulation(scene);
        for (int step = 0; step <= rate / 2; ++step) snapshot = simulation.snapshot(double(step) / rate);
        snapshot.environment = {};
        view_from_the_side({0.75, 2.7, 0}, 0.64);
        const Frame result = frame();
        EXPECT_NEAR(result.stats.counts.at("particles"), 400, 1);
        images.push_back(result.radiance);
    }
    EXPECT_EQ(images[0].values, images[1].values);
    EXPECT_EQ(images[0].values, images[2].values);
    for (int index = 1; index < 399; ++index) {
        const glm::dvec3 step(0.00375, -0.0015, 0), place = glm::dvec3(0, 3, 0) + double(index) * step;
        ASSERT_GT(seen_at(images[0], place).r, 0.01) << index;
        ASSERT_EQ(seen_at(images[0], place + step / 2.0).r, 0) << index;
    }
}

TEST_F(Particles, FlyAsSmallStepsOfGravityDragAndWindWouldTakeThem) {
    for (const float drag : {0.0f, 0.05f, 2.0f}) {
        Emitter emitter = one(glm::vec3(1), 0.3f);
        emitter.velocity = {2, 4, 0};
        emitter.gravity = {0, -9.81f, 0};
        emitter.wind = {-3, 0, 0};
        emitter.drag = drag;
        snapshot.effects.clear();
        emit(emitter);
        snapshot.time = 0.9;
        glm::dvec3 position(0), velocity = emitter.velocity;
        for (int step = 0; step < 9000; ++step) {
            velocity += 1e-4 * (glm::dvec3(emitter.gravity) + double(drag) * (glm::dvec3(emitter.wind) - velocity));
            position += 1e-4 * velocity;
        }
        EXPECT_LT(miss_from(position), 0.005) << drag;
    }
}

TEST_F(Particles, BounceOrDieOnTheTerrainAndOnWhatIsSeen) {
    Emitter ball = one(glm::vec3(1), 0.2f);
    ball.life = 2;
    ball.gravity = {0, -8, 0};
    ball.bounce = 0.5f;
    ball.collision = ParticleCollision::terrain;
    snapshot.terrain = std::make_shared<const Terrain>(Terrain{{2, 2}, {0, 0, 0, 0}, {10, 10}});
    emit(ball, {0, 1, 0});
    snapshot.time = 0.75;  // It lands at 0.5 s, and is at the top of its first bounce.
    EXPECT_LT(miss_from({0, 0.25, 0}), 0.005);

    ball.bounce = 0;
    snapshot.effects.clear();
    emit(ball, {0, 1, 0});
    emit(ball, {6, 1, 0});
    EXPECT_EQ(alive(), 1);

    ball.bounce = 0.5f;
    ball.collision = ParticleCollision::depth;
    snapshot.terrain = nullptr;
    snapshot.effects.clear();
    emit(ball, {0, 1, 0});
    add(floor_of(10), matte());
    look({0, 5, 8}, {0, 0, 0});
    EXPECT_LT(miss_from({0, 0.25, 0}), 0.01);
}

TEST_F(Particles, BirthsFollowStartStopBurstsAndCapacity) {
    const auto alive_at = [&](const Emitter& emitter, double time) {
        snapshot.effects.clear();
        emit(emitter);
        snapshot.time = time;
        return alive();
    };
    const Emitter stream{.rate = 100, .start = 1, .stop = 3, .life = 1};
    EXPECT_EQ(alive_at(stream, 0.5), 0);
    EXPECT_NEAR(alive_at(stream, 1.5), 50, 1);
    EXPECT_NEAR(alive_at(stream, 3.75), 25, 1);
    EXPECT_EQ(alive_at(stream, 5), 0);
    EXPECT_NEAR(alive_at({.rate = 4000, .life = 0.1f}, 1e6), 400, 1);
    EXPECT_EQ(alive_at({.burst = 70, .interval = 0.4, .life = 1}, 2.1), 210);
    EXPECT_NEAR(alive_at({.rate = 2000, .life = 1, .life_variation = 0.5f}, 9), 1500, 40);
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(alive_at({.name = "jet", .rate = 1000, .capacity = 300}, 2), 300);
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_THAT(warnings[0], testing::HasSubstr("\"jet\" is full"));
    EXPECT_THAT(error_from([&] { alive_at({.rate = -1}, 0); }), testing::HasSubstr("rate is -1"));
    EXPECT_THAT(error_from([&] { alive_at({.life = -2}, 0); }), testing::HasSubstr("life is -2"));
}

TEST_F(Particles, AlphaParticlesOfAllEmittersAreOrderedByDistance) {
    emit(one({0, 1, 0}, 3, ParticleBlend::alpha, 0.5f), {0, 0, 0});
    emit(one({0, 0, 1}, 3), {0, 0, -1});
    emit(one({1, 0, 0}, 3, ParticleBlend::alpha, 0.5f), {0, 0, 0.01});
    EXPECT_TRUE(is_near(seen_at(radiance(), {0, 0, 0}), {0.5, 0.25, 0.25}, 0.005));
    look({0, 0, -10}, {0, 0, 0});
    EXPECT_TRUE(is_near(seen_at(radiance(), {0, 0, 0}), {0.25, 0.5, 1}, 0.005));
}

TEST_F(Particles, FadeIntoSurfacesAndDimBehindGlass) {
    add(card(9, 9), matte());
    add(card(1, 9), unlit(glm::vec3(0), 0.75f), {{2, 0, 5}});
    for (int index = 0; index < 5; ++index) emit(one(glm::vec3(1), 0.9f), {index - 2, 0, 0.45 * (index - 1)});
    const Image image = radiance();
    for (const auto& [x, expected] : {std::pair(-2, 0.0), {-1, 0.5}, {0, 1}, {1, 1}, {2, 0.25}})
        EXPECT_NEAR(seen_at(image, {x, 0, 0}).r, expected, 0.01) << x;
}

TEST_F(Particles, ManyAdditiveOnesAddUpAsFewDoAndRepeatExactly) {
    const auto light_of = [&](uint32_t count, float size) {
        snapshot.effects.clear();
        emit({.burst = count,
              .shape = EmitterShape::sphere,
              .radius = 1,
              .velocity = glm::vec3(0),
              .size = {size},
              .color = {{1, 0.5f, 0.01f}},
              .opacity = {1000.0f / count}});
        const Image image = radiance();
        EXPECT_EQ(image.values, radiance().values);
        EXPECT_LT(glm::distance(centroid(image), project({0, 0, 0})), 0.2);
        // A soft disc has half the area of a hard one, and a metre is 16 pixels.
        return glm::dvec3(sum_of(image, 0), sum_of(image, 1), sum_of(image, 2)) /
               (1000 * 3.14159 * size * size * 256 / 8);
    };
    EXPECT_TRUE(is_near(light_of(30'000, 0.1f), {1, 0.5, 0.01}, 0.01));
    EXPECT_TRUE(is_near(light_of(120'000, 0.02f), {1, 0.5, 0.01}, 0.01));
    EXPECT_TRUE(is_near(light_of(101'000, 0.45f), {1, 0.5, 0.01}, 0.01));
}

TEST_F(Particles, ChangeOverTheirLivesAndPlayFlipbooks) {
    Emitter emitter = one({}, 0);
    emitter.life = 1;
    emitter.size = {1, 3};
    emitter.color = {glm::vec3(0), glm::vec3(4), glm::vec3(0)};
    emitter.texture = std::make_shared<const Bitmap>(Bitmap{2, 1, {255, 0, 0, 255, 0, 255, 0, 255}});
    emitter.flipbook = {2, 1};
    emit(emitter);
    snapshot.time = 0.25;
    EXPECT_NEAR(sum_of(radiance(), 0), 2 * 24 * 24, 1);
    snapshot.time = 0.75;
    EXPECT_NEAR(sum_of(radiance(), 1), 2 * 40 * 40, 1);
    EXPECT_EQ(sum_of(radiance(), 0), 0);
}

TEST_F(Particles, StreaksTrailBehindTheirMotion) {
    Emitter emitter = one(glm::vec3(1), 0.2f);
    emitter.velocity = {1, 1, 0};
    emitter.streak = 1;
    emit(emitter);
    snapshot.time = 1.5;
    const Image image = radiance();
    EXPECT_GT(seen_at(image, {0.75, 0.75, 0}).r, 0.2);
    EXPECT_EQ(seen_at(image, {0.75, 1.25, 0}).r, 0);
    EXPECT_LT(miss_from({1, 1, 0}), 0.01);
}

TEST_F(Particles, SmokeIsLitAndShadowed) {
    Emitter puff = one(glm::vec3(0.5f), 1, ParticleBlend::alpha);
    puff.lit = true;
    emit(puff, {-1, 0, 0});
    emit(puff, {1, 0, 0});
    add(box({1, 0.1, 1}), matte(), {{1, 1.5, 0}});
    add(floor_of(9), matte(), {{0, -1.5, 0}});
    snapshot.lights = {{.color = {1, 0, 0}, .intensity = 2 * 3.14159f}};
    snapshot.environment = {.color = {0, 1, 0}, .backdrop = glm::vec3(0)};
    const Image image = radiance();
    EXPECT_TRUE(is_near(seen_at(image, {-1, 0, 0}), {0.5, 0.5, 0}, 0.01));
    EXPECT_TRUE(is_near(seen_at(image, {1, 0, 0}), {0, 0.5, 0}, 0.01));

    // Rays also find that the floor and the plate hide some of the sky, so only the sun is compared.
    const Image traced =
        Tracer({.device = "cpu"})
            .render(snapshot, {.width = options.width, .height = options.height, .samples = 16, .bounces = 1})
            .radiance;
    EXPECT_NEAR(seen_at(traced, {-1, 0, 0}).r, 0.5, 0.04);
    EXPECT_EQ(seen_at(traced, {1, 0, 0}).r, 0);
}

TEST_F(Particles, AreTracedWhereAndAsBrightAsTheyAreDrawn) {
    view_from_the_side({0, 0.8, 0}, 3);
    emit(make_emitter("fire"), {-1, 0, 0});
    Emitter dust = one({0, 0, 1}, 0.2f, ParticleBlend::alpha, 0.7f);
    dust.burst = 20;
    dust.velocity = {0.4f, 1, 0};
    dust.spread = 40;
    dust.gravity = {0, -0.5f, 0};
    emit(dust, {0.5, 0, 0});
    snapshot.time = 1;
    const Image drawn = radiance();
    const Frame traced =
        Tracer({.device = "cpu"})
            .render(snapshot,
                    {.width = options.width, .height = options.height, .samples = 32, .passes = {Pass::depth}});
    for (const uint32_t channel : {0, 2}) {
        EXPECT_NEAR(sum_of(traced.radiance, channel) / sum_of(drawn, channel), 1, 0.06) << channel;
        EXPECT_LT(glm::distance(centroid(traced.radiance, channel), centroid(drawn, channel)), 1) << channel;
    }
    EXPECT_EQ(sum_of(traced.passes.at(Pass::depth)), 0);
}

}  // namespace
}  // namespace dewdrop::test
