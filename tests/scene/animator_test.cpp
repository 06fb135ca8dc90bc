// A program's own animation: the Animator, what rides on a Stage, and steered crowds.
#include <numbers>

#include <dewdrop/crowd_animator.hpp>
#include <dewdrop/primitive.hpp>
#include <dewdrop/stage.hpp>
#include <dewdrop/walker.hpp>

#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

Clip sliding(const char* name, float duration, const glm::vec3& from, const glm::vec3& to) {
    Clip clip{name, duration};
    for (const uint32_t node : {0, 1})
        clip.tracks.push_back(
            {.node = node, .times = {0, duration}, .values = {from.x, from.y, from.z, to.x, to.y, to.z}});
    return clip;
}

/// A root and a hand that each clip slides in the same way: "x" by a metre in a second, and "z" by 4 in 2.
std::shared_ptr<const Model> sliders() {
    const Part cube{std::make_shared<Mesh>(make_mesh({})), std::make_shared<Material>()};
    return std::make_shared<const Model>(
        Model{.nodes = {{.name = "root"}, {.name = "hand", .parent = 0, .parts = {cube}}},
              .clips = {sliding("x", 1, {0, 0, 0}, {1, 0, 0}), sliding("z", 2, {0, 0, 0}, {0, 0, 4}),
                        sliding("up", 1, {0, 8, 0}, {0, 8, 0})}});
}

TEST(Animators, PlayLoopHoldAndFade) {
    Animator animator(sliders());
    const auto root = [&] { return animator.joint("root").position; };
    animator.play("x", {.fade = 0, .speed = 2});
    animator.advance(0.7);
    EXPECT_TRUE(is_near(root(), {0.4, 0, 0}));
    animator.play("x", {.speed = -1});
    animator.advance(0.1);
    EXPECT_TRUE(is_near(root(), {0.3, 0, 0})) << "asking again changes only the speed";

    animator.play("z", {.fade = 0.4, .loop = false});
    animator.advance(0.1);
    EXPECT_TRUE(is_near(root(), {0.75 * 0.2, 0, 0.25 * 0.2}));
    const glm::dvec3 before = root();
    animator.play("up", {.fade = 1});
    EXPECT_TRUE(is_near(root(), before)) << "a fade that is cut short makes no jump";
    animator.play("z", {.fade = 0, .loop = false});
    animator.advance(9);
    EXPECT_TRUE(is_near(root(), {0, 0, 4}));
    const auto held = animator.drawables();
    animator.advance(1);
    EXPECT_EQ(animator.drawables(), held);
    animator.stop(1);
    animator.advance(0.25);
    EXPECT_TRUE(is_near(root(), {0, 0, 3}));
}

TEST(Animators, BlendInStepAndPlayOnceOnALayer) {
    Animator animator(sliders());
    animator.play_blend({{"z", 3}, {"x", 1}}, {.fade = 0});
    animator.set_parameter(2);
    animator.advance(0.75);  // Half of the mean length.
    EXPECT_TRUE(is_near(animator.joint("root").position, {0.25, 0, 1}));
    animator.set_parameter(-5);
    EXPECT_TRUE(is_near(animator.joint("root").position, {0.5, 0, 0}));

    const uint32_t layer = animator.add_layer({"hand"});
    animator.play_once("up", {.fade = 0.2, .layer = layer});
    for (const auto& [seconds, share] : {std::pair(0.1, 0.5), {0.4, 1.0}, {0.45, 0.25}}) {
        animator.advance(seconds);
        EXPECT_TRUE(animator.is_busy(layer));
        EXPECT_NEAR(animator.local_joint("hand").position.y, 8 * share, 1e-6);
        EXPECT_EQ(animator.joint("root").position.y, 0);
    }
    animator.set_weight(layer, 0.5);
    EXPECT_NEAR(animator.local_joint("hand").position.y, 1, 1e-6);
    animator.advance(0.1);
    EXPECT_FALSE(animator.is_busy(layer));

    animator.override_joint("root", Transform{{0, 5, 0}, glm::angleAxis(std::numbers::pi / 2, glm::dvec3(0, 1, 0))});
    EXPECT_TRUE(is_near(animator.joint("hand").position, {0, 5, -0.55}));
    animator.override_joint("root", std::nullopt);
    EXPECT_TRUE(is_near(animator.joint("hand").position, {1.1, 0, 0}));
}

// A quarter of a circle in each lap, under a parent that is turned and in centimetres, as from FBX.
TEST(Animators, RootMotionAddsUpToTheClipsWayAtAnyStep) {
    const glm::dquat upright = glm::angleAxis(-std::numbers::pi / 2, glm::dvec3(1, 0, 0));
    Clip arc{"arc", 1, {{.node = 1}, {.node = 1, .property = Property::rotation}}};
    for (int key = 0; key <= 200; ++key) {
        const double angle = std::numbers::pi / 2 * key / 200;
        const glm::vec3 place = inverse(upright) * glm::dvec3(2 - 2 * std::cos(angle), 1, 2 * std::sin(angle)) * 100.0;
        const glm::quat turn = inverse(upright) * glm::angleAxis(angle, glm::dvec3(0, 1, 0));
        for (Track& track : arc.tracks) track.times.push_back(float(key) / 200);
        arc.tracks[0].values.insert(arc.tracks[0].values.end(), {place.x, place.y, place.z});
        arc.tracks[1].values.insert(arc.tracks[1].values.end(), {turn.x, turn.y, turn.z, turn.w});
    }
    const Model model{
        .nodes = {{.transform = {.rotation = upright, .scale = glm::dvec3(0.01)}}, {.name = "hips", .parent = 0}},
        .clips = {arc}};
    for (const auto& [step, speed] : {std::pair(1.0 / 60, 1.0), {0.3, 1.0}, {2.5, 1.0}, {0.7, -1.0}}) {
        Animator animator(std::make_shared<const Model>(model));
        animator.extract_root_motion("hips", true);
        animator.play("arc", {.fade = 0, .speed = speed});
        glm::dmat4 frame(1);
        for (int count = 1; count * step < 6; ++count) {
            frame *= animator.advance(step).matrix();
            const double angle = std::numbers::pi / 2 * count * step * speed;
            ASSERT_TRUE(is_near(frame[3], {2 - 2 * std::cos(angle), 0, 2 * std::sin(angle)}, 1e-3)) << step;
            ASSERT_TRUE(is_near(animator.joint("hips").position, {0, 1, 0}));
            ASSERT_TRUE(is_near(animator.joint("hips").rotation * glm::dvec3(0, 0, 1), {0, 0, 1}));
        }
    }
}

TEST(Animators, RefuseWhatTheModelLacks) {
    Animator animator(sliders());
    EXPECT_THAT(error_from([&] { animator.play("fly"); }), HasSubstr(R"("x", "z", "up")"));
    EXPECT_THAT(error_from([&] { animator.joint("foot"); }), HasSubstr(R"("root", "hand")"));
    EXPECT_THAT(error_from([&] { animator.play("x", {.layer = 3}); }), HasSubstr("no layer 3"));
    EXPECT_THAT(error_from([&] { animator.advance(NAN); }), HasSubstr("seconds"));
    EXPECT_THAT(error_from([] { Animator(nullptr); }), HasSubstr("needs a model"));
}

TEST(StageActors, RideOnJointsAndLeaveParticlesBehind) {
    const auto animator = std::make_shared<Animator>(sliders());
    animator->play("x", {.fade = 0});
    Stage stage;
    const uint32_t hero = stage.add_animated(animator, {.position = {0, 10, 0}, .scale = glm::dvec3(2)});
    const uint32_t sword = stage.add(sliders()->nodes[1].parts[0], {{0, 0, 1}});
    const uint32_t sparks = stage.add_emitter({.life = 0.25f});
    stage.attach(sword, hero, "hand");
    stage.attach(sparks, sword);
    std::vector<Effect> effects;
    for (int step = 1; step <= 50; ++step) {
        animator->advance(0.01);
        effects = stage.effects(step * 0.01);
    }
    const auto drawn = stage.drawables();
    ASSERT_EQ(drawn->size(), 2);
    EXPECT_TRUE(is_near((*drawn)[0]->transforms[0][3], {2, 10, 0}));
    EXPECT_TRUE(is_near((*drawn)[1]->transforms[0][3], {2, 10, 1}));
    EXPECT_TRUE(is_near((*drawn)[1]->transforms[0][0], {1, 0, 0})) << "it does not take on the scale";
    EXPECT_EQ(stage.drawables(), drawn);
    EXPECT_NEAR(effects.at(0).path.front().time, 0.25, 0.011);
    for (const Waypoint& point : effects[0].path) EXPECT_TRUE(is_near(point.position, {4 * point.time, 10, 1}));

    EXPECT_THAT(error_from([&] { stage.attach(hero, sparks); }), HasSubstr("which it carries"));
    EXPECT_THAT(error_from([&] { stage.attach(sparks, sword, "hilt"); }), HasSubstr("no animator"));
    stage.move_many(sword, std::vector<Transform>{{{0, 0, 3}}});
    stage.remove(hero);
    EXPECT_TRUE(is_near(stage.transform_of(sparks).position, {2, 10, 3}));
    EXPECT_TRUE(is_near(stage.drawables()->at(0)->transforms[0][3], {2, 10, 3}));
}

TEST(StageActors, AChainThatIsTooLongIsRefusedFromEitherEnd) {
    constexpr uint32_t kLinks = 100'000;
    const std::vector<Transform> places(kLinks, {{1, 0, 0}});
    Stage downward, upward;
    downward.add_many(Model(), places);
    for (uint32_t id = 2; id <= 257; ++id) downward.attach(id, id - 1);
    EXPECT_TRUE(is_near(downward.transform_of(257).position, {257, 0, 0}));
    EXPECT_THAT(error_from([&] { downward.attach(258, 257); }), HasSubstr("shorter chain"));

    upward.add_many(Model(), places);
    for (uint32_t id = 1; id < kLinks; ++id) upward.attach(id, id + 1);
    EXPECT_THAT(error_from([&] { upward.drawables(); }), HasSubstr("shorter chain"));
}

TEST(StageActors, ClothTakesTheShapeThatItIsGiven) {
    Stage stage;
    const uint32_t id = stage.add_cloth({{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}, {0, 1, 2}}, {});
    const physics::ClothState state{{5, 0, 0}, {{0, 0, 1}, {1, 0, 2}, {0, 2, 3}}, std::vector(3, glm::vec3(0, 0, 1))};
    stage.set_cloth(id, state);
    EXPECT_TRUE(is_near(bounds_of(*stage.drawables()).max, {6, 2, 3}));
    EXPECT_EQ(stage.drawables()->at(0)->mesh->uvs[0][2], glm::vec2(0, 0));
    EXPECT_THAT(error_from([&] { stage.set_cloth(id, {}); }), HasSubstr("has 3 vertices"));
}

TEST(CrowdAnimators, SteerAndCrossFade) {
    CrowdAnimator steering(make_crowd(make_walker(), {.count = 3, .clips = {"Idle", "Walk", "Run"}}));
    const uint32_t walk = steering.clip("Walk"), run = steering.clip("Run");
    steering.play(std::vector(3, walk), 0);
    const auto start = steering.crowd(1000);
    const auto alone = [&](uint32_t clip, double seconds) {
        return pose_of(*start, {.clip = clip, .phase = start->characters[1].phase}, 1000 + seconds).joints[5];
    };
    steering.play(1, run, 0.4f);
    steering.move(std::vector{start->characters[1].position + glm::vec3(0, 0, 0.3f)},
                  std::vector{glm::quat(1, 0, 0, 0)}, 1);
    const auto crowd = steering.crowd(1000.1);
    const Character& runner = crowd->characters[1];
    for (int column = 0; column < 4; ++column) {
        EXPECT_TRUE(is_near(pose_of(*crowd, runner, 1000.1).joints[5][column],
                            mix(alone(run, 0.1)[column], alone(walk, 0.1)[column], 0.75f), 1e-4));
    }
    EXPECT_TRUE(is_near(placement_of(*crowd, runner, 1000.1).position, runner.position));
    EXPECT_TRUE(is_near(placement_of(*crowd, runner, 1000).position, start->characters[1].position))
        << "for its motion";

    steering.play(1, walk, 0.4f);
    EXPECT_TRUE(is_near(pose_of(*steering.crowd(1000.1), runner, 1000.1).joints[5][3], alone(run, 0.1)[3], 1e-4))
        << "only a crowd's own characters fade";
    const auto back = steering.crowd(1000.1);
    EXPECT_TRUE(is_near(pose_of(*back, back->characters[1], 1000.1).joints[5][3],
                        pose_of(*crowd, runner, 1000.1).joints[5][3], 1e-4));
    EXPECT_TRUE(steering.crowd(1001)->fades.empty());
    EXPECT_THAT(error_from([&] { steering.clip("Wave"); }), HasSubstr("\"Idle\", \"Walk\", \"Run\""));
    EXPECT_THAT(error_from([&] { steering.play(3, walk); }), HasSubstr("crowd's 3"));
}

}  // namespace
}  // namespace dewdrop::test
