#include <random>

#include <dewdrop/crowd_animator.hpp>
#include <dewdrop/walker.hpp>

#include "scene/animation/deform.hpp"
#include "scene/crowd/expansion.hpp"
#include "set.hpp"
#include "support/errors.hpp"
#include "support/shared_device.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

class Poses : public Set {
protected:
    /// A lumpy ball whose vertices each follow eight of a thousand joints, with five morph targets.
    static Drawable heavy_rig() {
        std::mt19937 random(4);
        std::uniform_real_distribution<float> unit(-1, 1);
        const auto small = [&](float size) { return size * glm::vec3{unit(random), unit(random), unit(random)}; };
        Mesh mesh = lumpy_ball(12);
        mesh.influences_per_vertex = 8;
        mesh.morph_targets.resize(5);
        for (const glm::vec3& position : mesh.positions) {
            mesh.normals.push_back(glm::normalize(position));
            for (int slot = 0; slot < 8; ++slot)
                mesh.influences.push_back({uint32_t(random() % 1000), (slot + 1) / 36.0f});
            mesh.morph_targets[1].positions.push_back(small(0.05f));
            mesh.morph_targets[4].positions.emplace_back(position.y * 0.3f, 0, 0);
            mesh.morph_targets[4].normals.push_back(small(0.2f));
        }
        Pose pose{.morph_weights = {1, -0.5f, 0, 0, 1.5f}};
        for (int joint = 0; joint < 1000; ++joint)
            pose.joints.emplace_back(Transform{small(0.1f), glm::dquat(small(0.1f) + 0.5f)}.matrix());
        return {std::make_shared<const Mesh>(mesh),
                std::make_shared<const Material>(Material{.double_sided = true}),
                std::make_shared<const Pose>(pose),
                {Transform{.scale = {-1, 1, 0.8}}.matrix()}};
    }

    std::shared_ptr<const Crowd> walkers(uint32_t count, float side) {
        Crowd crowd = make_crowd(make_walker(), {.count = count,
                                                 .area = glm::vec2(side),
                                                 .clips = {"Walk", "Run", "Wave"},
                                                 .travel = {1, 3, 0},
                                                 .speed = {-1, 1.5f},
                                                 .scale = {0.8f, 1.2f},
                                                 .tints = {{1, 0.2f, 0.2f}, {0.2f, 1, 1}}});
        crowd.origin = {1000, 0, 0};
        add(floor_of(3 * side), matte(), {crowd.origin});
        snapshot.lights = {{.direction = glm::normalize(glm::vec3(1, -1.5f, -1))}};
        return snapshot.crowds.emplace_back(std::make_shared<const Crowd>(std::move(crowd)));
    }

    /// Draws the snapshot, then `oracle` in its place, and compares them.
    void expect_same_as(const Snapshot& oracle, float depth_tolerance) {
        options.detail_error = 0;
        options.passes = {Pass::depth, Pass::normal, Pass::albedo, Pass::id};
        const Frame posed = frame();
        const Frame expected = renderer.render(oracle, options);
        size_t covered = 0, wrong = 0;
        for_each_pixel(posed.radiance, [&](uint32_t x, uint32_t y) {
            const auto gap = [&](Pass pass) {
                return glm::distance(color_at(posed.passes.at(pass), x, y), color_at(expected.passes.at(pass), x, y));
            };
            covered += *expected.passes.at(Pass::depth).at(x, y) > 0;
            wrong += gap(Pass::depth) > depth_tolerance || gap(Pass::normal) > 0.01 || gap(Pass::albedo) > 1e-3 ||
                     gap(Pass::id) > 0 || std::abs(*posed.radiance.at(x, y) - *expected.radiance.at(x, y)) > 0.02;
        });
        EXPECT_GT(covered, 1000);
        EXPECT_LT(wrong, covered / 200);
    }

    Snapshot deformed_on_host() const {
        Snapshot oracle = snapshot;
        Drawable drawable = *snapshot.drawables->front();
        drawable.mesh = std::make_shared<const Mesh>(deform(*drawable.mesh, *std::exchange(drawable.pose, nullptr)));
        oracle.drawables =
            std::make_shared<const DrawableList>(DrawableList{std::make_shared<const Drawable>(drawable)});
        return oracle;
    }
};

TEST_F(Poses, SkinningAndMorphingAgreeWithTheHost) {
    add(heavy_rig());
    look({0.5, 1, 3}, {0, 0, 0});
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        expect_same_as(deformed_on_host(), 1e-4f);
    }
}

TEST_F(Poses, FreeVerticesReplaceTheMeshsOwn) {
    Drawable cloth{
        std::make_shared<const Mesh>(ball(0.1)), std::make_shared<const Material>(), nullptr, {glm::dmat4x3(1)}};
    Pose pose;
    for (const glm::vec3& normal : cloth.mesh->normals) {
        pose.positions.push_back(normal * (1 + 0.2f * std::sin(9 * normal.y)) + glm::vec3(5, 0, 0));
        pose.normals.emplace_back(normal.y, normal.x, normal.z);
    }
    cloth.pose = std::make_shared<const Pose>(pose);
    add(cloth);
    look({5, 0, 3.5}, {5, 0, 0});
    const Image with_detail_levels = pass(Pass::depth);
    expect_same_as(deformed_on_host(), 1e-4f);
    EXPECT_EQ(with_detail_levels.values, pass(Pass::depth).values);
}

TEST_F(Poses, BoundsFollowARootJointFarFromRest) {
    Drawable rig = heavy_rig();
    Pose pose = *rig.pose;
    for (glm::mat4x3& joint : pose.joints) joint[3].z -= 62.5f;
    rig.pose = std::make_shared<const Pose>(pose);
    add(rig);
    add(floor_of(20), matte(), {{0, -1.5, -50}});
    snapshot.lights = {{.type = LightType::point, .intensity = 30, .position = {-3, 3, -50}, .range = 12}};
    look({0, 2, -44}, {0, -1, -50});
    frame();
    const Image culled = radiance();
    EXPECT_GT(seen_at(culled, {-0.5, 0.5, -49.6}).r, 0.05);
    EXPECT_EQ(seen_at(culled, {1.8, -1.5, -50}).r, 0);
    options.culling = false;
    EXPECT_EQ(Renderer({.shared_device = other_device()}).render(snapshot, options).radiance.values, culled.values);
}

TEST_F(Poses, MotionFollowsTheJoints) {
    Mesh mesh = card(1, 1);
    mesh.influences_per_vertex = 1;
    mesh.influences.assign(4, {1, 1});
    Drawable drawable{
        std::make_shared<const Mesh>(mesh), std::make_shared<const Material>(), nullptr, {glm::dmat4x3(1)}};
    look({0, 0, 3}, {0, 0, 0});
    Image motion;
    for (const double x : {-0.1, 0.3}) {
        drawable.pose =
            std::make_shared<const Pose>(Pose{.joints = {glm::mat4x3(1), glm::mat4x3(Transform{{x, 0, 0}}.matrix())}});
        clear();
        add(drawable);
        motion = pass(Pass::motion);
    }
    EXPECT_TRUE(is_near(seen_at(motion, {0.3, 0, 0}), {project({0.3, 0, 0}) - project({-0.1, 0, 0}), 0}, 1e-3));

    drawable.pose = std::make_shared<const Pose>(Pose{.joints = {glm::mat4x3(1)}});
    add(drawable);
    EXPECT_THAT(error_from([&] { frame(); }), testing::HasSubstr("joint index 1 is out of range"));
}

TEST_F(Poses, ACrowdAgreesWithItsCharactersPosedOnTheHost) {
    const auto crowd = walkers(12, 5);
    look(crowd->origin + glm::dvec3(0, 3, 6), crowd->origin);
    options.width = 192;
    options.height = 128;
    options.shadow_cascades = 1;
    for (const double time : {0.0, 7.3}) {
        snapshot.time = time;
        expect_same_as(with_crowds_expanded(snapshot), 2e-4f);
    }
}

TEST_F(Poses, ASteeredCrowdAgreesWithItsCharactersPosedOnTheHost) {
    CrowdAnimator steering(*walkers(12, 5));
    look({1000, 3, 6}, {1000, 0, 0});
    options.width = 192;
    options.height = 128;
    options.shadow_cascades = 1;
    steering.crowd(500);
    for (size_t character = 0; character < 12; character += 2)
        steering.play(character, (steering.characters()[character].clip + 1) % 3, 1);
    steering.move(std::vector{glm::vec3(0, 0, 3)}, std::vector{glm::quat(0, 0, 1, 0)});
    snapshot.crowds = {steering.crowd(snapshot.time = 500.4)};
    expect_same_as(with_crowds_expanded(snapshot), 2e-4f);
}

TEST_F(Poses, ACrowdsMotionIsThatOfItsCharacters) {
    const auto crowd = walkers(1, 50);
    const auto expanded_at = [&](double time) {
        snapshot.time = time;
        return with_crowds_expanded(snapshot);
    };
    const glm::dvec3 place = placement_of(*crowd, crowd->characters[0], 1).position;
    look(place + glm::dvec3(2, 1, 2), place + glm::dvec3(0, 1, 0));
    options.detail_error = 0;
    options.passes = {Pass::motion};
    renderer.render(expanded_at(0.9), options);
    const Image expected = renderer.render(expanded_at(1), options).passes.at(Pass::motion);
    snapshot.time = 0.9;
    frame();
    snapshot.time = 1;
    const Image motion = frame().passes.at(Pass::motion);
    EXPECT_GT(std::max(-range_of(expected).first, range_of(expected).second), 0.5);
    size_t wrong = 0;
    for (size_t index = 0; index < motion.values.size(); ++index)
        wrong += std::abs(motion.values[index] - expected.values[index]) > 0.01;
    EXPECT_LT(wrong, 10);
}

TEST_F(Poses, FarCharactersAreCheapAndKeepTheirOutline) {
    const auto crowd = walkers(200, 40);
    clear();
    snapshot.environment.transparent = true;
    look(crowd->origin + glm::dvec3(0, 25, 45), crowd->origin);
    options = {.width = 256,
               .height = 160,
               .samples = 2,
               .shadows = false,
               .read_radiance = true,
               .global_illumination = false};
    const Frame reduced = frame();
    options.culling = false;
    EXPECT_EQ(frame().radiance.values, reduced.radiance.values);
    options.detail_error = 0;
    const Frame full = frame();
    EXPECT_LT(reduced.stats.counts.at("triangles"), 0.1 * full.stats.counts.at("triangles"));
    EXPECT_NEAR(sum_of(reduced.radiance, 3) / sum_of(full.radiance, 3), 1, 0.15);
}

}  // namespace
}  // namespace dewdrop::test
