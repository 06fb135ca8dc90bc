#include <set>

#include "sim/posed.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

Scene many_sizes(PrimitiveType type) {
    const auto material =
        std::make_shared<const Material>(Material{.color_texture = {std::make_shared<const Bitmap>()}});
    Scene scene;
    for (int i = 0; i < 30; ++i) {
        scene.objects.push_back({.shape = Primitive{.type = type, .radius = 0.2 + i * 0.01, .height = 1.5 + i * 0.07},
                                 .material = material,
                                 .transform = {{3 * i, 0, 0}}});
    }
    return scene;
}

TEST(ShapesOfManySizes, ShareAFewMeshesAndAreTheSameTrianglesAsAlone) {
    for (const PrimitiveType type : {PrimitiveType::sphere, PrimitiveType::capsule}) {
        const Scene scene = many_sizes(type);
        const Snapshot snapshot = Simulation(scene).snapshot();
        const Mesh expected = make_mesh(scene.objects.back().shape.value_or(Primitive()));
        std::set<const Mesh*> meshes;
        size_t corner = 0;
        for (const auto& drawable : *snapshot.drawables) {
            const Mesh& mesh = **meshes.insert(drawable->mesh.get()).first;
            if (drawable->object_id != scene.objects.size()) continue;
            for (const uint32_t index : mesh.indices) {
                const uint32_t own = expected.indices.at(corner++);
                ASSERT_TRUE(is_near(drawable->transforms[0] * glm::dvec4(mesh.positions[index], 1),
                                    expected.positions[own] + glm::vec3(87, 0, 0)));
                ASSERT_LT(glm::distance(drawable->material->color_texture.transform * glm::vec3(mesh.uvs[0][index], 1),
                                        expected.uvs[0][own]),
                          1e-5);
            }
        }
        EXPECT_EQ(corner, expected.indices.size());
        EXPECT_LE(meshes.size(), 11);
    }
}

TEST(ShapesOfManySizes, AreOnePartEach) {
    const Snapshot snapshot = Simulation(many_sizes(PrimitiveType::capsule)).snapshot();
    for (const auto& drawable : *snapshot.drawables) ASSERT_EQ(drawable->label_of(0).part_id, drawable->object_id);
    EXPECT_EQ(snapshot.label_names->parts.size(), 30);
}

TEST(ShapesOfManySizes, EachRestsOnItsOwnRadius) {
    Scene scene = many_sizes(PrimitiveType::sphere);
    for (Object& ball : scene.objects) {
        ball.transform.position.y = 0.6;
        ball.body.emplace();
    }
    scene.objects.push_back(
        {.shape = Primitive{.type = PrimitiveType::plane, .size = glm::dvec3(200)}, .body = RigidBody()});
    const Snapshot snapshot = Simulation(scene).snapshot(2);
    for (size_t i = 0; i < 30; ++i) EXPECT_NEAR((*snapshot.drawables)[i]->transforms[0][3].y, 0.2 + i * 0.01, 0.004);
}

}  // namespace
}  // namespace dewdrop::test
