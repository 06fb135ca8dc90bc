// What real time and the tracers must all show, against closed forms.
#include <numbers>

#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "set.hpp"
#include "support/shared_device.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

Object object_of(Mesh mesh, Material material, const Transform& place = {}) {
    const Part part{std::make_shared<const Mesh>(std::move(mesh)),
                    std::make_shared<const Material>(std::move(material))};
    return {.model = std::make_shared<const Model>(Model{{{.parts = {part}}}}), .transform = place};
}

/// Of the red light's place, across and down, in square pixels.
glm::dvec2 variance_of(const Image& image) {
    const glm::dvec2 middle = centroid(image);
    glm::dvec2 sum(0);
    for_each_pixel(image, [&](uint32_t x, uint32_t y) {
        const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - middle;
        sum += offset * offset * double(*image.at(x, y));
    });
    return sum / sum_of(image);
}

class EveryMode : public testing::TestWithParam<std::string> {
protected:
    static constexpr uint32_t kSide = 48;

    bool is_traced() const { return GetParam() != "realtime"; }

    Frame draw(const Snapshot& snapshot, uint32_t traced_samples, const std::vector<Pass>& passes = {},
               const std::shared_ptr<const Snapshot>& before = {}) {
        if (is_traced()) {
            if (!tracer_)
                tracer_.emplace(GetParam() == "cpu" ? TracerOptions{"cpu"}
                                                    : TracerOptions{.shared_device = shared_device()});
            return tracer_->render(
                snapshot,
                {.width = kSide, .height = kSide, .samples = traced_samples, .passes = passes, .motion_from = before});
        }
        if (!renderer_) renderer_.emplace(RendererOptions{.shared_device = shared_device()});
        return renderer_->render(snapshot, {.width = kSide,
                                            .height = kSide,
                                            .shadow_size = 256,
                                            .read_radiance = true,
                                            .passes = passes,
                                            .motion_from = before,
                                            .global_illumination = false});
    }

private:
    std::optional<Renderer> renderer_;
    std::optional<Tracer> tracer_;
};

INSTANTIATE_TEST_SUITE_P(, EveryMode, testing::Values("realtime", "cpu", "vulkan"),
                         [](const auto& test) { return test.param; });

// A disc of diameter d adds d^2 / 16 to the variance of what it blurs, and a streak of length l adds l^2 / 12.

TEST_P(EveryMode, TheCircleOfConfusionIsThatOfAThinLens) {
    constexpr double kFocalLength = 0.2, kFocus = 2, kFNumber = 4, kPixelsPerMetre = kSide / 0.024;
    // Edges along the rows would all round to pixels the same way.
    const glm::dquat turn = glm::angleAxis(0.4, glm::dvec3(0, 0, 1));
    for (const double distance : {1.0, 2.0, 8.0}) {
        const double side = 6 * distance / kFocalLength / kPixelsPerMetre;
        Scene scene{.camera = {.position = glm::dvec3(0),
                               .target = {{0, 0, -kFocus}},
                               .fov = 2 * glm::degrees(std::atan(0.012 / kFocalLength))},
                    .studio_lighting = false,
                    .objects = {object_of(card(side, side), unlit(glm::vec3(1)), {{0, 0, -distance}, turn})}};
        const Frame pinhole = draw(Simulation(scene).snapshot(0, 1), 64, {Pass::id});
        const Image& sharp = pinhole.radiance;
        scene.camera.f_number = kFNumber;
        const Frame frame = draw(Simulation(scene).snapshot(0, 1), 256, {Pass::id});
        const glm::dvec2 diameter = 4.0 * glm::sqrt(glm::abs(variance_of(frame.radiance) - variance_of(sharp)));
        const double expected =
            kFocalLength / kFNumber * std::abs(1 / distance - 1 / kFocus) * kFocalLength * kPixelsPerMetre;
        EXPECT_NEAR(diameter.x, expected, 0.5) << distance;
        EXPECT_NEAR(diameter.y, expected, 0.5) << distance;
        EXPECT_NEAR(sum_of(frame.radiance) / sum_of(sharp), 1, 0.03) << distance;
        EXPECT_TRUE(frame.passes.at(Pass::id).values == pinhole.passes.at(Pass::id).values) << "labels stay sharp";
    }
}

TEST_P(EveryMode, AStreakIsAsLongAsTheWayOfACameraAnObjectOrASkin) {
    // A metre is 12 pixels. Each thing goes 3 metres a second, and gets to x = 0.75 in the picture at time 1.
    constexpr double kLength = 3 * 0.5 * 12;
    Mesh skinned = card(0.5, 0.5);
    skinned.influences_per_vertex = 1;
    skinned.influences.assign(skinned.positions.size(), {0, 1});
    const Scene still{
        .camera = {.position = {{0, 0, 5}}, .rotation = glm::dquat(1, 0, 0, 0), .ortho_height = 4, .shutter = 0.5},
        .studio_lighting = false,
        .objects = {object_of(skinned, unlit(glm::vec3(1)))}};
    Scene panning = still, gliding = still;
    panning.camera.path = {{0, {2.25, 0, 5}}, {2, {-3.75, 0, 5}}};
    gliding.objects[0].transform.position.x = -2.25;
    gliding.objects[0].body = RigidBody{.mass = 0, .velocity = {3, 0, 0}};

    const auto bent_at = [&](double time) {
        Snapshot snapshot = Simulation(still).snapshot(time, 1);
        Drawable drawable = *snapshot.drawables->at(0);
        drawable.pose =
            std::make_shared<const Pose>(Pose{.joints = {glm::mat4x3(Transform{{3 * time - 2.25, 0, 0}}.matrix())}});
        snapshot.drawables = std::make_shared<const DrawableList>(1, std::make_shared<const Drawable>(drawable));
        snapshot.shutter = nullptr;
        return snapshot;
    };
    Snapshot bending = bent_at(1);
    const Image sharp = draw(bending, 16).radiance;
    bending.shutter = std::make_shared<const std::vector<Snapshot>>(std::vector{bent_at(0.5), bent_at(1)});

    int index = 0;
    for (const Snapshot& snapshot : {Simulation(panning).snapshot(1, 1), Simulation(gliding).snapshot(1, 1), bending}) {
        const Frame frame =
            draw(snapshot, 32, {Pass::id, Pass::motion}, std::make_shared<const Snapshot>(snapshot.shutter->front()));
        const glm::dvec2 added = variance_of(frame.radiance) - variance_of(sharp);
        EXPECT_NEAR(std::sqrt(12 * added.x), kLength, 0.5) << index;
        EXPECT_NEAR(added.y, 0, 0.1) << index;
        EXPECT_NEAR(centroid(frame.radiance).x, kSide / 2.0, 0.25) << index;
        EXPECT_NEAR(centroid(frame.passes.at(Pass::id)).x, kSide / 2.0 + kLength / 2, 0.01) << index;
        EXPECT_NEAR(*frame.passes.at(Pass::motion).at(33, 24), kLength, 0.01) << index++;
    }
}

TEST_P(EveryMode, ACatcherHoldsAShadowInAlphaOrOverTheBackdrop) {
    // Of two suns that light the floor equally, the one overhead casts the plate's shadow under it, out of sight.
    Material floor = matte(glm::vec3(0.5f));
    floor.shadow_catcher = true;
    Scene scene{.camera = {.position = {{0, 9, 0}}, .target = glm::dvec3(0), .ortho_height = 4},
                .environment = {.transparent = true},
                .lights = {{.intensity = 0.6f}, {.intensity = 1, .direction = {0.8f, -0.6f, 0}}},
                .objects = {object_of(floor_of(20), floor), object_of(floor_of(1), unlit({0, 1, 0}), {{-1, 1.5, 0}})}};
    const auto expect_at = [](const Image& image, uint32_t x, const glm::vec3& color, float alpha) {
        EXPECT_TRUE(is_near(color_at(image, x, 24), color, 0.03)) << x;
        EXPECT_NEAR(image.at(x, 24)[3], alpha, 0.03) << x;
    };
    const Image clear = draw(Simulation(scene).snapshot(0, 1), 64).radiance;
    expect_at(clear, 12, {0, 1, 0}, 1);
    expect_at(clear, 36, glm::vec3(0), 0.5f);
    EXPECT_EQ(clear.at(24, 4)[3], 0);

    scene.environment = {.backdrop = glm::vec3(0.8f, 0.4f, 0.2f)};
    const Image backed = draw(Simulation(scene).snapshot(0, 1), 64).radiance;
    expect_at(backed, 24, {0.8, 0.4, 0.2}, 1);
    expect_at(backed, 36, {0.4, 0.2, 0.1}, 1);
}

TEST_P(EveryMode, RedGlassIsRedOnATransparentBackground) {
    const auto middle_of = [&](Mesh mesh, float thickness) {
        const Material glass{
            .color = {1, 0.25f, 0.25f, 1}, .roughness = 0, .specular = 0, .transmission = 1, .thickness = thickness};
        const Scene scene{.camera = {.position = {{0, 0, 5}}, .target = glm::dvec3(0)},
                          .environment = {.color = glm::vec3(1), .transparent = true},
                          .objects = {object_of(std::move(mesh), glass)}};
        const Image image = draw(Simulation(scene).snapshot(0, 1), 4).radiance;
        return std::pair(color_at(image, 24, 24), image.at(24, 24)[3]);
    };
    const auto [ball_color, ball_alpha] = middle_of(ball(1), 1);
    EXPECT_TRUE(is_near(ball_color, {1, 0.25, 0.25}, 0.01));
    EXPECT_NEAR(ball_alpha, 1, 0.01);
    // Over white, this is the pane's own colour.
    const auto [pane_color, pane_alpha] = middle_of(card(2, 2), 0);
    EXPECT_TRUE(is_near(pane_color, {0.75, 0, 0}, 0.01));
    EXPECT_NEAR(pane_alpha, 0.75, 0.01);
}

TEST_P(EveryMode, HazeVeilsByDistance) {
    const Scene scene{.camera = {.position = {{0, 0, 5}}, .target = glm::dvec3(0), .ortho_height = 1},
                      .environment = {.color = {0, 0, 1}, .haze = 10},
                      .objects = {object_of(card(2, 2), unlit({1, 0, 0}))}};
    const double clear = std::exp(-0.5);
    EXPECT_TRUE(
        is_near(color_at(draw(Simulation(scene).snapshot(0, 1), 1).radiance, 24, 24), {clear, 0, 1 - clear}, 0.02));
}

}  // namespace
}  // namespace dewdrop::test
