// Labels in real time and in the tracers, against closed forms and against objects drawn alone.
#include <algorithm>

#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/walker.hpp>

#include "set.hpp"
#include "support/shared_device.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

constexpr uint32_t kLabelSide = 64;

/// Its camera is 4 m from the origin on +Z, with 16 pixels to a metre there.
Scene labelled_scene(std::vector<Object> objects) {
    return {.camera = {.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .intrinsics = Intrinsics{64, 64, 31.5, 31.5}},
            .objects = std::move(objects)};
}

/// Its front is at the position.
Object labelled_card(std::string name, double side, const glm::dvec3& position, Material material = {}) {
    const Part part{std::make_shared<const Mesh>(card(side, side)),
                    std::make_shared<const Material>(std::move(material))};
    return {.name = std::move(name),
            .model = std::make_shared<const Model>(Model{{{.parts = {part}}}}),
            .transform = {position}};
}

size_t pixels_of(const Frame& frame, Pass pass, float value) {
    return std::ranges::count(frame.passes.at(pass).values, value);
}

/// One process draws in all three modes, which then compile their kernels once.
class Labels : public testing::Test {
protected:
    /// The frames of the real-time renderer, the CPU's tracer and perhaps the device's, which is slow to start.
    std::vector<Frame> draw(const Snapshot& snapshot, RenderOptions options, bool with_device_tracer = false) {
        options.width = options.height = kLabelSide;
        options.samples = 1;
        options.shadows = options.ambient_occlusion = options.global_illumination = false;
        const TraceOptions traced{.width = kLabelSide,
                                  .height = kLabelSide,
                                  .samples = 1,
                                  .bounces = 0,
                                  .passes = options.passes,
                                  .motion_from = options.motion_from,
                                  .motion_to = options.motion_to,
                                  .objects = options.objects};
        std::vector<Frame> frames{renderer_.render(snapshot, options), on_cpu_.render(snapshot, traced)};
        if (with_device_tracer) frames.push_back(on_device_.render(snapshot, traced));
        return frames;
    }

    void check_copies_and_records() {
        Scene scene =
            labelled_scene({labelled_card("back", 0.5, {0, 0, 0}), labelled_card("front", 0.5, {0.25, 0, 2})});
        scene.classes = {"unused", "near"};
        scene.objects[0].transform.scale = glm::dvec3(2);
        scene.objects[0].copies = {
            {{-1.25, 1, 0}}, {{0, 0, 0}}, {{50, 0, 0}}, {{0.5, 0, -1}, {1, 0, 0, 0}, glm::dvec3(0.25)}};
        scene.objects[0].class_name = "far";
        scene.objects[1].class_name = "near";
        const std::vector passes{Pass::id,       Pass::instance, Pass::part,
                                 Pass::class_id, Pass::position, Pass::object_position};
        for (const Frame& frame : draw(Simulation(scene).snapshot(), {.passes = passes, .objects = true}, true)) {
            EXPECT_EQ(pixels_of(frame, Pass::instance, 1), 256);
            EXPECT_EQ(pixels_of(frame, Pass::instance, 2), 128);
            EXPECT_EQ(pixels_of(frame, Pass::instance, 5), 256);
            EXPECT_EQ(pixels_of(frame, Pass::id, 1), 384);
            EXPECT_EQ(pixels_of(frame, Pass::part, 1), 384);
            EXPECT_EQ(pixels_of(frame, Pass::class_id, 3), 384);
            EXPECT_EQ(pixels_of(frame, Pass::class_id, 2), 256);
            EXPECT_TRUE(is_near(color_at(frame.passes.at(Pass::position), 4, 8), {-27.5 / 16, 23.5 / 16, 0}));
            EXPECT_TRUE(is_near(color_at(frame.passes.at(Pass::object_position), 4, 8), {-7.5 / 32, 7.5 / 32, 0}));

            ASSERT_EQ(frame.objects.size(), 4) << "the third copy is out of the picture";
            const ObjectRecord &first = frame.objects[0], &half_hidden = frame.objects[1], &hidden = frame.objects[2];
            EXPECT_TRUE(is_near(first.pose.position, {-1.25, -1, 4}));
            EXPECT_TRUE(is_near(first.pose.matrix() * glm::dvec4(first.box.max, 1), {-0.75, -1.5, 4}));
            EXPECT_EQ(first.class_name, "far");
            EXPECT_EQ(half_hidden.copy, 1);
            EXPECT_EQ(half_hidden.visible_share(), 0.5);
            EXPECT_EQ(half_hidden.visible.corner, glm::uvec2(24, 24));
            EXPECT_EQ(half_hidden.visible.size, glm::uvec2(8, 16));
            EXPECT_EQ(half_hidden.whole.size, glm::uvec2(16, 16));
            EXPECT_EQ(hidden.visible.count, 0);
            EXPECT_GT(hidden.whole.count, 0);
        }
    }

    void check_blended_surfaces() {
        for (const auto& [alpha, pixels] : {std::pair(0.4f, 256), {0.05f, 256}, {0.04f, 0}}) {
            const Material veil{.color = {1, 1, 1, alpha}, .alpha_mode = AlphaMode::blend};
            const Snapshot snapshot =
                Simulation(labelled_scene({labelled_card("veil", 1, {0, 0, 0}, veil)})).snapshot();
            for (const Pass pass : {Pass::id, Pass::instance}) {
                for (const Frame& frame : draw(snapshot, {.passes = {pass}}))
                    EXPECT_EQ(pixels_of(frame, pass, 1), pixels) << alpha;
            }
        }
    }

    /// A card goes 4 pixels to the right in each frame, before a wall that fills the picture.
    void check_flow() {
        const Snapshot now =
            Simulation(labelled_scene({labelled_card("wall", 9, {0, 0, -1}), labelled_card("card", 1, {0, 0, 0})}))
                .snapshot();
        const auto moved = [&](double x) {
            Drawable drawable = *now.drawables->at(1);
            drawable.transforms[0][3].x = x;
            auto other = std::make_shared<Snapshot>(now);
            other->drawables = std::make_shared<DrawableList>(
                DrawableList{now.drawables->at(0), std::make_shared<Drawable>(drawable)});
            return other;
        };
        const auto after = moved(0.25);
        after->camera.position.y = 0.625;  // The wall goes 8 pixels down, and the card 10.
        const std::vector passes{Pass::flow_forward, Pass::flow_backward, Pass::occluded_forward,
                                 Pass::occluded_backward};
        for (const Frame& frame : draw(now, {.passes = passes, .motion_from = moved(-0.25), .motion_to = after})) {
            const auto flow = [&](Pass pass, uint32_t x, uint32_t y) {
                return glm::dvec3(frame.passes.at(pass).at(x, y)[0], frame.passes.at(pass).at(x, y)[1], 0);
            };
            EXPECT_TRUE(is_near(flow(Pass::flow_backward, 30, 30), {-4, 0, 0}, 1e-4));
            EXPECT_TRUE(is_near(flow(Pass::flow_backward, 3, 3), {0, 0, 0}, 1e-4));
            EXPECT_TRUE(is_near(flow(Pass::flow_forward, 30, 30), {4, 10, 0}, 1e-4));
            EXPECT_TRUE(is_near(flow(Pass::flow_forward, 3, 3), {0, 8, 0}, 1e-4));
            EXPECT_EQ(pixels_of(frame, Pass::occluded_backward, 1), 4 * 16);
            EXPECT_EQ(*frame.passes.at(Pass::occluded_backward).at(22, 30), 1);
            EXPECT_EQ(pixels_of(frame, Pass::occluded_forward, 1), 8 * 64 + 16 * 16 - 12 * 14);
        }
    }

    void check_characters_and_joints() {
        const auto walker = std::make_shared<const Model>(make_walker());
        Scene scene = labelled_scene({{.name = "walker", .model = walker, .transform = {{0, -1, 0.5}}}});
        scene.camera.distortion.k1 = -0.1;
        scene.crowds = {make_crowd(*walker, {.places = {{{-1, -1, 0}}, {{0.2, -1, -0.5}}, {{1, -1, 0}}}})};
        const Snapshot snapshot = Simulation(scene).snapshot(0.3);
        const std::vector<Frame> frames = draw(snapshot, {.passes = {Pass::instance}, .objects = true});
        for (const Frame& frame : frames) {
            EXPECT_LT(share_differing(frame.passes.at(Pass::instance), frames[0].passes.at(Pass::instance), 0), 0.001);
            ASSERT_EQ(frame.objects.size(), 4);
            for (const ObjectRecord& object : frame.objects) {
                EXPECT_GT(object.visible.count, 10);
                EXPECT_EQ(object.visible.count, pixels_of(frame, Pass::instance, float(object.instance_id)));
            }
            EXPECT_LT(frame.objects[2].visible_share(), 0.9);
            ASSERT_EQ(frame.objects[0].joints.size(), walker->skins.at(0).joints.size());
            size_t on_body = 0;
            for (const Keypoint& joint : frame.objects[0].joints) {
                const glm::uvec2 pixel = glm::round(joint.pixel.value());
                on_body += joint.is_visible && *frame.passes.at(Pass::instance).at(pixel.x, pixel.y) == 1;
            }
            EXPECT_GT(on_body, frame.objects[0].joints.size() * 3 / 4);
        }
        Snapshot alone = snapshot;
        alone.drawables = nullptr;
        EXPECT_EQ(draw(alone, {.objects = true})[0].objects.at(1).visible.values, frames[0].objects[2].whole.values);
    }

    void check_full_detail_and_stereo() {
        Scene scene = labelled_scene({labelled_card("ball", 1, {0, 0, 0})});
        scene.objects[0].model = std::make_shared<const Model>(
            Model{{{.parts = {{std::make_shared<const Mesh>(lumpy_ball(48)), std::make_shared<const Material>()}}}}});
        const Snapshot snapshot = Simulation(scene).snapshot();
        for (const auto& [error, least, most] : {std::tuple(0.0f, 0.0, 0.002), {2.0f, 0.05, 1.0}}) {
            const std::vector<Frame> frames = draw(snapshot, {.passes = {Pass::depth}, .pass_detail_error = error});
            const double share =
                share_differing(frames[0].passes.at(Pass::depth), frames[1].passes.at(Pass::depth), 2e-4f);
            EXPECT_TRUE(share >= least && share <= most) << share;
        }
        for (const Stereo stereo : {Stereo::side_by_side, Stereo::interlaced, Stereo::right_eye}) {
            Snapshot wide = snapshot;
            wide.camera.intrinsics.reset();
            wide.camera.eye_distance = 1;
            EXPECT_LT(share_differing(
                          draw(wide, {.stereo = stereo, .passes = {Pass::id}})[0].passes.at(Pass::id),
                          draw(wide, {.stereo = stereo, .passes = {Pass::instance}})[0].passes.at(Pass::instance), 0),
                      0.002);
        }
    }

private:
    Renderer renderer_{{.shared_device = shared_device()}};
    Tracer on_cpu_{{"cpu"}};
    Tracer on_device_{{.shared_device = shared_device()}};
};

TEST_F(Labels, AreExactInEveryMode) {
    check_copies_and_records();
    check_blended_surfaces();
    check_flow();
    check_characters_and_joints();
    check_full_detail_and_stereo();
}

}  // namespace
}  // namespace dewdrop::test
