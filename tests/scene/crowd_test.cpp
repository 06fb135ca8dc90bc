#include <set>

#include <dewdrop/crowd.hpp>
#include <dewdrop/primitive.hpp>
#include <dewdrop/walker.hpp>

#include "scene/animation/deform.hpp"
#include "scene/crowd/expansion.hpp"
#include "scene/validation/validate.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

static_assert(sizeof(Character) == 64 && offsetof(Character, rotation) == 16 && offsetof(Character, clip) == 48);

std::vector<glm::dvec3> world_vertices(const Crowd& crowd, const Character& character, double time) {
    const glm::dmat4 matrix = placement_of(crowd, character, time).matrix();
    std::vector<glm::dvec3> vertices;
    for (const Part& part : crowd.model->parts) {
        for (const glm::vec3& position : deform_positions(*part.mesh, pose_of(crowd, character, time))) {
            vertices.emplace_back(matrix * glm::dvec4(position, 1));
        }
    }
    return vertices;
}

TEST(Crowds, FillAGridRowByRow) {
    const Crowd crowd = make_crowd(make_walker(), {.count = 6, .layout = CrowdLayout::grid, .area = {6, 4}});
    ASSERT_EQ(crowd.characters.size(), 6);
    EXPECT_TRUE(is_near(crowd.characters[0].position, {-2, 0, -1}));
    EXPECT_TRUE(is_near(crowd.characters[5].position, {2, 0, 1}));
    EXPECT_TRUE(is_near(crowd.characters[3].rotation * glm::vec3(0, 0, 1), {0, 0, 1}));
}

TEST(Crowds, ScatterEvenlyWithoutTouching) {
    const Crowd crowd = make_crowd(make_walker(), {.count = 401, .area = {80, 40}, .clips = {"Walk", "Run"}});
    int left = 0, near = 0, running = 0, early = 0, facing_back = 0;
    float closest = INFINITY;
    for (const Character& character : crowd.characters) {
        ASSERT_TRUE(std::abs(character.position.x) <= 40 && std::abs(character.position.z) <= 20);
        left += character.position.x < 0;
        near += character.position.z < 0;
        running += character.clip == 1;
        early += character.phase < 0.5f;
        facing_back += (character.rotation * glm::vec3(0, 0, 1)).z < 0;
        for (const Character* other = crowd.characters.data(); other != &character; ++other) {
            closest = std::min(closest, glm::distance(other->position, character.position));
        }
    }
    for (const int half : {left, near, running, early, facing_back}) EXPECT_NEAR(half, 200, 30);  // 3 deviations.
    EXPECT_GT(closest, 1);
}

TEST(Crowds, DependOnTheSeedAndKeepOtherTraitsWhenOneChanges) {
    const Model walker = make_walker();
    const Character plain = make_crowd(walker).characters[7];
    const Character varied = make_crowd(walker, {.speed = {2, 3}, .tints = {{1, 0, 0}}}).characters[7];
    EXPECT_EQ(varied.position, plain.position);
    EXPECT_EQ(varied.phase, plain.phase);
    EXPECT_EQ(varied.tint, glm::vec3(1, 0, 0));
    EXPECT_NEAR(varied.speed, 2.5, 0.5);
    EXPECT_NE(make_crowd(walker, {.seed = 1}).characters[7].phase, plain.phase);
}

TEST(Crowds, TravelAlongTheirHeadingAndWrapAroundTheArea) {
    Crowd crowd = make_crowd(make_walker(),
                             {.area = {10, 10}, .places = {{{1, 2, 3}}}, .travel = {2}, .heading = Spread{90, 90}});
    crowd.origin = {1e7, 0, 0};
    EXPECT_TRUE(is_near(placement_of(crowd, crowd.characters[0], 1.5).position, {1e7 + 4, 2, 3}));
    EXPECT_TRUE(is_near(placement_of(crowd, crowd.characters[0], 2.5).position, {1e7 - 4, 2, 3}));
    crowd.area = {0, 0};
    EXPECT_TRUE(is_near(placement_of(crowd, crowd.characters[0], 2.5).position, {1e7 + 6, 2, 3}));
}

TEST(Crowds, KeepAPlantedFootStillAtAnySpeedAndScale) {
    const Crowd crowd = make_crowd(make_walker(), {.places = std::vector<Transform>(12),
                                                   .clips = {"Walk", "Run"},
                                                   .travel = {kWalkerWalkSpeed, kWalkerRunSpeed},
                                                   .phase = {0.02f, 0.02f},
                                                   .speed = {0.5, 1},
                                                   .scale = {0.5, 2}});
    for (const Character& character : crowd.characters) {
        const std::vector<glm::dvec3> landed = world_vertices(crowd, character, 0);
        const size_t sole =
            std::ranges::min_element(landed, {}, [](const glm::dvec3& at) { return at.y - 0.01 * at.x; }) -
            landed.begin();
        EXPECT_NEAR(landed[sole].y, 0, 0.005);
        for (const double time : {0.05, 0.11, 0.17}) {
            EXPECT_TRUE(is_near(world_vertices(crowd, character, time)[sole], landed[sole], 0.005));
        }
    }
}

TEST(Crowds, StayInsideTheirTightBoundsBetweenFrames) {
    const Crowd crowd = make_crowd(make_walker(), {.places = {{}}, .clips = {"Run"}});
    Bounds seen;
    for (int step = 0; step < 199; ++step) {
        for (const glm::dvec3& vertex : world_vertices(crowd, crowd.characters[0], step * 0.7 / 199))
            seen.include(vertex);
    }
    const Bounds bounds = bounds_of(crowd, 0);
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(seen.min[axis] - bounds.min[axis], 0.005, 0.00501);
        EXPECT_NEAR(bounds.max[axis] - seen.max[axis], 0.005, 0.00501);
    }
}

TEST(Crowds, BakeRigidPartsIntoOneSkinnedMesh) {
    const Part cube{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
    Model model{{{.parts = {cube}}, {.parent = 0, .transform = {.scale = {-1, 1, 1}}, .parts = {cube}}}};
    model.clips = {{"Rise", 2, {{1, Property::position, Interpolation::linear, {0, 2}, {0, 0, 0, 0, 4, 0}}}}};
    const Crowd crowd =
        make_crowd(model, {.model_transform = {.scale = glm::dvec3(2)}, .places = {{}}, .phase = {0, 0}});
    ASSERT_EQ(crowd.model->parts.size(), 1);
    const std::vector<glm::dvec3> vertices = world_vertices(crowd, crowd.characters[0], 2.51);
    EXPECT_TRUE(is_near(vertices[0], {-1, -1, 1}));
    EXPECT_TRUE(is_near(vertices[24], {1, -1 + 2.04, 1}));
}

TEST(Crowds, BakeTheMorphWeightsOfEachNodeApart) {
    Mesh mesh{{0, 1, 2}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    mesh.morph_targets = {{std::vector(3, glm::vec3(0, 0, 1))}};
    const Part part{std::make_shared<const Mesh>(mesh), std::make_shared<const Material>()};
    Model model{{{.parts = {part}, .morph_weights = {0.25}}, {.parts = {part}, .morph_weights = {0}}}};
    model.clips = {{"Swell", 1, {{1, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 2}}}}};
    const Crowd crowd = make_crowd(model, {.places = {{}}, .phase = {0, 0}, .speed = {-1, -1}});
    const std::vector<glm::dvec3> vertices = world_vertices(crowd, crowd.characters[0], 0.26);
    EXPECT_NEAR(vertices[0].z, 0.25, 1e-6);
    EXPECT_NEAR(vertices[3].z, 1.48, 1e-6);
}

TEST(Crowds, OfAModelWithNoClipsStandStill) {
    Model statue = make_walker();
    statue.clips.clear();
    const Crowd crowd = make_crowd(statue, {.places = {{}}});
    EXPECT_NEAR(bounds_of(crowd, 3.3).max.y, 1.75, 1e-6);
}

TEST(Crowds, ExpandToExactPosesOrToAsManyAsFit) {
    const Crowd crowd = make_crowd(make_walker(), {.count = 50, .travel = {1}, .tints = {{0.5, 1, 1}}});
    Bounds expected;
    for (const Character& character : crowd.characters) {
        for (const glm::dvec3& vertex : world_vertices(crowd, character, 2)) expected.include(vertex);
    }
    const DrawableList exact = CrowdExpansion(crowd).drawables_at(crowd, 2);
    EXPECT_TRUE(is_near(bounds_of(exact).min, expected.min));
    EXPECT_TRUE(is_near(bounds_of(exact).max, expected.max));
    EXPECT_EQ(exact[0]->material->color, glm::vec4(0.5, 1, 1, 1));

    std::set<const Pose*> poses;
    size_t copies = 0;
    const DrawableList shared =
        CrowdExpansion(crowd, 4 * crowd.model->parts[0].mesh->triangle_count()).drawables_at(crowd, 2);
    for (const auto& drawable : shared) {
        poses.insert(drawable->pose.get());
        copies += drawable->transforms.size();
    }
    EXPECT_EQ(poses.size(), 4);
    EXPECT_EQ(copies, 50);
}

TEST(Crowds, RefuseWhatCannotBeDrawn) {
    using testing::HasSubstr;
    const Model walker = make_walker();
    const auto error_for = [&](const CrowdOptions& options) {
        return error_from([&] { make_crowd(walker, options); });
    };
    EXPECT_THAT(error_for({.clips = {"Fly"}}), HasSubstr(R"("Walk", "Run")"));
    EXPECT_THAT(error_for({.count = 1 << 30}), HasSubstr("at most"));
    EXPECT_THAT(error_for({.area = {-1, 1}}), HasSubstr("area"));
    EXPECT_THAT(error_for({.travel = {1, 2}}), HasSubstr("2 speeds of travel for 1 clips"));
    EXPECT_THAT(error_for({.places = {{.scale = {1, 2, 1}}}}), HasSubstr("not uniform"));
    EXPECT_THAT(error_for({.speed = {NAN, 1}}), HasSubstr("NaN"));
    EXPECT_THAT(error_from([] { make_crowd({}); }), HasSubstr("no triangles"));

    Crowd edited = make_crowd(walker);
    edited.characters[3].clip = 1;
    EXPECT_THAT(error_from([&] { validate(edited); }), HasSubstr("character 3: its clip is out of range"));
}

}  // namespace
}  // namespace dewdrop::test
