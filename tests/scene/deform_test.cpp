#include "scene/animation/deform.hpp"

#include <dewdrop/primitive.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/transform.hpp>

#include "scene/mesh/mesh_editing.hpp"
#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

/// In the plane x + y = 1, and all on one joint.
Mesh slanted_triangle() {
    Mesh mesh{{0, 1, 2}, {{1, 0, 0}, {0, 1, 0}, {1, 0, 1}}};
    mesh.normals.assign(3, glm::normalize(glm::vec3(1, 1, 0)));
    mesh.tangents.assign(3, {0, 0, 1, 1});
    mesh.influences_per_vertex = 1;
    mesh.influences.assign(3, {0, 1});
    return mesh;
}

TEST(Deform, MorphsBeforeItSkins) {
    Mesh mesh = slanted_triangle();
    mesh.morph_targets = {{std::vector(3, glm::vec3(0, 0, 2))}, {std::vector(3, glm::vec3(4, 0, 0))}};
    const Transform turn{{0, 5, 0}, glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 1, 0))};
    EXPECT_TRUE(is_near(deform_positions(mesh, {{0.5f, -0.25f}, {glm::mat4(turn.matrix())}})[0], {1, 5, 0}));
}

TEST(Deform, KeepsNormalsAtRightAnglesToAStretchedSurface) {
    const Mesh bent = deform(slanted_triangle(), {{}, {glm::mat4(Transform{.scale = {2, 1, 1}}.matrix())}});
    EXPECT_TRUE(is_near(bent.normals[0], glm::normalize(glm::dvec3(1, 2, 0))));
    EXPECT_TRUE(bent.influences.empty());
}

TEST(Deform, MirrorsNormalsAndHandedness) {
    const Mesh bent = deform(slanted_triangle(), {{}, {glm::mat4(Transform{.scale = {-1, 1, 1}}.matrix())}});
    EXPECT_TRUE(is_near(bent.normals[0], glm::normalize(glm::dvec3(-1, 1, 0))));
    EXPECT_EQ(bent.tangents[0].w, -1);
}

TEST(Deform, RefusesAJointThatThePoseLacks) {
    Mesh mesh = slanted_triangle();
    mesh.influences[2].joint = 1;
    EXPECT_THAT(error_from([&] { deform(mesh, {{}, {glm::mat4x3(1)}}); }), testing::HasSubstr("joint index 1"));
}

TEST(Deform, RefusesAttributesThatAreTooShort) {
    Mesh mesh = slanted_triangle();
    mesh.morph_targets = {{std::vector(2, glm::vec3(0))}};
    EXPECT_THAT(error_from([&] { deform_positions(mesh, {{1}}); }), testing::HasSubstr("2 morphed positions"));
    EXPECT_THAT(error_from([&] { deform(mesh, {{1}}); }), testing::HasSubstr("2 morphed positions"));
}

TEST(Deform, ClothHasTangentsForAShaderThatReadsThem) {
    Mesh mesh = make_mesh({.type = PrimitiveType::plane});
    mesh.tangents.clear();
    const Material material{.shader = std::make_shared<const Shader>(Shader{.inputs = {{.name = "TANGENT"}}})};
    const Drawable cloth =
        cloth_drawable({std::make_shared<const Mesh>(mesh), std::make_shared<const Material>(material)},
                       {.positions = mesh.positions, .normals = mesh.normals});
    EXPECT_EQ(cloth.mesh->tangents, std::vector(4, glm::vec4(1, 0, 0, 1)));
}

TEST(Tangents, TakeAnyLaterUvSetForTheSecondAsRenderersDo) {
    Mesh mesh = make_mesh({.type = PrimitiveType::plane});
    mesh.tangents.clear();
    mesh.uvs[0].swap(mesh.uvs[1]);
    const Material material{.normal_texture = {.image = std::make_shared<const Bitmap>(), .uv_set = 2}};
    EXPECT_EQ(with_tangents_for(material, std::make_shared<const Mesh>(mesh))->tangents.size(), 4);
}

TEST(TransformMesh, CommutesWithMorphing) {
    Mesh mesh = slanted_triangle();
    mesh.morph_targets = {{std::vector(3, glm::vec3(0, 0, 2)), std::vector(3, glm::vec3(0, -0.5f, 0.5f))}};
    const glm::dmat4 matrix = Transform{{1, 2, 3}, glm::dquat(glm::dvec3(0.3, 0.5, 0.7)), {-2, 3, 0.5}}.matrix();
    const Mesh expected = deform(mesh, {{0.7f}, {glm::mat4(matrix)}});
    transform_mesh(mesh, matrix);
    const Mesh actual = deform(mesh, {{0.7f}});
    EXPECT_TRUE(is_near(actual.positions[1], expected.positions[1]));
    EXPECT_TRUE(is_near(actual.normals[1], expected.normals[1]));
    EXPECT_TRUE(is_near(smooth_normals(mesh)[0], mesh.normals[0])) << "the front must stay the front";
}

double enclosed_volume(const Mesh& mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t step) { return glm::dvec3(mesh.positions[mesh.indices[i + step]]); };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    return volume;
}

TEST(Primitives, FaceOutwardAndEncloseTheirVolumes) {
    const double pi = glm::pi<double>();
    EXPECT_NEAR(enclosed_volume(make_mesh({.size = {1, 2, 3}})), 6, 1e-6);
    EXPECT_NEAR(enclosed_volume(make_mesh({.type = PrimitiveType::sphere, .radius = 1})), 4 * pi / 3, 0.01);
    EXPECT_NEAR(enclosed_volume(make_mesh({.type = PrimitiveType::capsule, .radius = 1, .height = 5})), 13 * pi / 3,
                0.02);
    EXPECT_NEAR(enclosed_volume(make_mesh({.type = PrimitiveType::cylinder, .radius = 2, .height = 1})), 4 * pi, 0.01);
}

TEST(Primitives, HaveTheTangentsThatTheirUvsImply) {
    const Mesh given = make_mesh({});
    Mesh generated = given;
    generated.tangents.clear();
    add_tangents(generated, 0);
    EXPECT_EQ(generated.tangents, given.tangents);
}

}  // namespace
}  // namespace dewdrop::test
