// From files to posed vertices.

#include <dewdrop/stage.hpp>

#include "scene/crowd/expansion.hpp"
#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

Snapshot snapshot_of_gltf(const GltfFile& file, std::string_view members, double time = 0) {
    return Simulation(load_scene(ScratchFolder().write("model.glb", file.as_glb(members)))).snapshot(time);
}

GltfFile triangle_on_joint_zero() {
    GltfFile file = GltfFile::with_triangle();
    file.add("VEC4", std::vector<uint8_t>(12));
    file.add("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    return file;
}

const std::string kSkinnedMesh =
    R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}], )";

TEST(Skinning, OnlyJointsAndTheirAncestorsPlaceAMesh) {
    const Snapshot snapshot = snapshot_of_gltf(triangle_on_joint_zero(), kSkinnedMesh + R"(
        "nodes": [{"translation": [1, 0, 0], "children": [1]}, {"translation": [0, 1, 0], "mesh": 0, "skin": 0},
                  {"translation": [0, 0, 2], "children": [3]}, {}],
        "skins": [{"joints": [3]}])");
    EXPECT_TRUE(is_near(posed_vertices(snapshot)[0], {0, 0, 2}));
}

TEST(Skinning, UsesEightInfluences) {
    GltfFile file = GltfFile::with_triangle();
    file.add<uint8_t>("VEC4", {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3});
    file.add<uint8_t>("VEC4", {4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7});
    file.add("VEC4", {.125, .125, .125, .125, 0, 0, 0, 0, 1, 0, 0, 0});
    file.add("VEC4", {.125, .125, .125, .125, .25, .25, .25, .25, 0, 0, 0, 0});
    const std::vector<glm::dvec3> vertices = posed_vertices(snapshot_of_gltf(file, R"(
        "meshes": [{"primitives": [{"attributes":
            {"POSITION": 0, "JOINTS_0": 1, "JOINTS_1": 2, "WEIGHTS_0": 3, "WEIGHTS_1": 4}}]}],
        "nodes": [{}, {}, {}, {}, {"translation": [0, 1, 0], "children": [5, 6, 7]}, {}, {}, {}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1, 2, 3, 4, 5, 6, 7]}])"));
    EXPECT_TRUE(is_near(vertices[0], {0, 0.5, 0}));
    EXPECT_TRUE(is_near(vertices[1], {1, 1, 0}));
    EXPECT_TRUE(is_near(vertices[2], {0, 1, 0}));
}

TEST(Skinning, BoundsFollowAClipThatLeavesTheBindPose) {
    GltfFile file = triangle_on_joint_zero();
    file.add("SCALAR", {0, 2});
    file.add("VEC3", {0, 0, 0, 100, 0, 0});
    const Snapshot snapshot = snapshot_of_gltf(file, kSkinnedMesh + R"(
        "nodes": [{}, {"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])",
                                               1);
    EXPECT_TRUE(is_near(bounds_of(*snapshot.drawables).min, {50, 0, 0}));
    EXPECT_TRUE(is_near(bounds_of(*snapshot.drawables).max, {51, 1, 0}));
}

TEST(Skinning, StaysExactFarFromTheOrigin) {
    const Snapshot snapshot = snapshot_of_gltf(triangle_on_joint_zero(), kSkinnedMesh + R"(
        "nodes": [{"translation": [100000.001, 0, 0]}, {"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}])");
    EXPECT_TRUE(is_near(posed_vertices(snapshot)[1], {100001.001, 0, 0}));
}

TEST(Skinning, TakesAChainOfAThousandJoints) {
    Mesh mesh{{0, 1, 2}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    mesh.influences_per_vertex = 1;
    mesh.influences = {{999, 1}, {499, 1}, {0, 1}};
    Model model{{{.parts = {{std::make_shared<const Mesh>(mesh), std::make_shared<const Material>()}}, .skin = 0}},
                {{}}};
    for (uint32_t joint = 1; joint <= 1000; ++joint) {
        model.nodes.push_back({.parent = joint - 1, .transform = {{0, 0, 0.01}}});
        model.skins[0].joints.push_back(joint);
        model.skins[0].inverse_binds.emplace_back(1);
    }
    const std::vector<glm::dvec3> vertices = posed_vertices(Simulation(scene_of(model)).snapshot());
    EXPECT_TRUE(is_near(vertices[0], {0, 0, 10}));
    EXPECT_TRUE(is_near(vertices[1], {1, 0, 5}));
}

TEST(Mirroring, FollowsTheWorldDeterminantOfEachCopy) {
    const Snapshot snapshot = snapshot_of_gltf(GltfFile::with_triangle(), R"(
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1], "children": [2]}, {"mesh": 0, "scale": [-1, 1, 1]}])");
    ASSERT_EQ(snapshot.drawables->size(), 1) << "the copies share one drawable";
    std::vector<double> determinants;
    for (const glm::dmat4x3& to_world : snapshot.drawables->front()->transforms) {
        determinants.push_back(glm::determinant(glm::dmat3(to_world)));
    }
    EXPECT_EQ(determinants, (std::vector<double>{1, -1, 1}));
}

TEST(Mirroring, AMirroredSkinIsDrawnAlikeInASceneAndOnAStage) {
    const Mesh triangle{.indices = {0, 1, 2},
                        .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                        .influences_per_vertex = 1,
                        .influences = {{0, 1}, {0, 1}, {0, 1}}};
    const Model model{
        .nodes = {{.transform = {.position = {5, 0, 0}, .scale = {-1, 1, 1}}},
                  {.parts = {{std::make_shared<const Mesh>(triangle), std::make_shared<const Material>()}},
                   .instances = {{.position = {1, 0, 0}, .scale = glm::dvec3(2)}},
                   .skin = 0}},
        .skins = {{{0}, {glm::mat4(1)}}}};
    Stage stage;
    stage.add(model);
    for (const Snapshot& snapshot :
         {Simulation(scene_of(model)).snapshot(), Snapshot{.drawables = stage.drawables()}}) {
        EXPECT_TRUE(is_near(posed_vertices(snapshot).at(1), {2 * (5 - 1) + 1, 0, 0}));
        EXPECT_LT(glm::determinant(glm::dmat3(snapshot.drawables->at(0)->transforms.at(0))), 0)
            << "it sets the winding";
    }
}

/// The farthest that a point of `from` lies from all points of `to`, as a share of their size.
double relative_gap(const std::vector<glm::dvec3>& from, const std::vector<glm::dvec3>& to) {
    Bounds bounds;
    for (const glm::dvec3& point : to) bounds.include(point);
    double widest = 0;
    for (size_t i = 0; i < from.size(); i += from.size() / 100 + 1) {
        double nearest = INFINITY;
        for (const glm::dvec3& point : to) nearest = std::min(nearest, glm::distance(point, from[i]));
        widest = std::max(widest, nearest);
    }
    return widest / glm::length(bounds.size());
}

TEST(SampleRigs, PoseAlikeWhenCompressed) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto posed = [](const char* path) {
        return posed_vertices(Simulation(load_scene(shared_path("data/gltf") / path)).snapshot(0.6));
    };
    EXPECT_LT(relative_gap(posed("FoxMeshopt/FoxMeshopt.glb"), posed("Fox/Fox.glb")), 2e-3);
    EXPECT_LT(relative_gap(posed("RiggedFigureDraco/RiggedFigure.gltf"), posed("RiggedFigure/RiggedFigure.glb")), 2e-3);
}

TEST(SampleRigs, PoseAlikeAloneAndInACrowd) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* path : {"CesiumMan/CesiumMan.glb", "FoxMeshopt/FoxMeshopt.glb", "Mannequiny/mannequiny.glb",
                             "AnimatedMorphCube/AnimatedMorphCube.glb", "SimpleSkin/SimpleSkin.gltf"}) {
        const Scene alone = load_scene(shared_path("data/gltf") / path);
        const Scene together{.crowds = {make_crowd(*alone.objects[0].model, {.places = {{}}, .phase = {0, 0}})}};
        const double time = 7.608;  // After the first loop, and between frames.
        EXPECT_LT(relative_gap(posed_vertices(with_crowds_expanded(Simulation(together).snapshot(time))),
                               posed_vertices(Simulation(alone).snapshot(time))),
                  2e-3)
            << path;
    }
}

}  // namespace
}  // namespace dewdrop::test
