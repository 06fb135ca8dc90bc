#include "io/loading.hpp"
#include "io/mesh_repair.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::test {
namespace {

using ExtraAttributes = Loading;

std::vector<std::string> names_of(const Mesh& mesh) {
    std::vector<std::string> names;
    names.reserve(mesh.attributes.size());
    for (const Attribute& attribute : mesh.attributes) names.push_back(attribute.name);
    return names;
}

/// Two triangles whose attribute repeats their positions' x and y, and whose UVs mirror at the edge between them.
Mesh tagged_quad() {
    Mesh mesh{{0, 1, 2, 2, 1, 3}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    mesh.uvs[0] = {{0, 0}, {1, 0}, {0, 1}, {0, 0}};
    mesh.attributes = {{"_XY", 2, {0, 0, 1, 0, 0, 1, 1, 1}}};
    return mesh;
}

void expect_tags_follow(const Mesh& mesh) {
    std::vector<float> expected;
    for (const glm::vec3& position : mesh.positions) expected.insert(expected.end(), {position.x, position.y});
    EXPECT_EQ(mesh.attributes.at(0).values, expected);
}

TEST_F(ExtraAttributes, AreReadFromGltfInAnyComponentType) {
    GltfFile file = GltfFile::with_triangle();
    file.add<float>("VEC2", {1, 2, 3, 4, 5, 6});
    file.add<uint8_t>("VEC4", {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 0}, R"("normalized": true)");
    file.add<float>("SCALAR", {7, NAN, 9});
    file.add<float>("MAT4", std::vector<float>(48));
    const std::string primitive =
        R"("attributes": {"POSITION": 0, "TEXCOORD_2": 1, "COLOR_1": 2, "_HEAT": 3, "_FRAME": 4, "OTHER": 3})";
    const Mesh mesh = *first_part(load("a.glb", file.as_glb(one_primitive(primitive)))).mesh;
    ASSERT_THAT(names_of(mesh), ElementsAre("COLOR_1", "TEXCOORD_2", "_HEAT"));
    EXPECT_THAT(mesh.attributes[0].values, ElementsAre(1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0));
    EXPECT_THAT(mesh.attributes[1].values, ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(mesh.attributes[2].values, ElementsAre(7, 0, 9));
    EXPECT_THAT(warnings.text, HasSubstr("_HEAT"));
}

TEST_F(ExtraAttributes, KeepTheirNamesInAGlbBesideBakedAccess) {
    for (const bool is_baked : {false, true}) {
        Mesh mesh = tagged_quad();
        mesh.attributes.push_back({"COLOR_1", 3, std::vector(12, 0.25f)});
        mesh.attributes.push_back({"TEXCOORD_3", 2, std::vector(8, 5.0f)});
        if (is_baked) mesh.access.assign(4, 0.5f);
        save_model(folder / "a.glb", {{{.parts = {{std::make_shared<Mesh>(mesh), std::make_shared<Material>()}}}}});
        const Mesh read = *first_part(load_model(folder / "a.glb")).mesh;
        ASSERT_THAT(names_of(read), ElementsAre("COLOR_1", "TEXCOORD_2", "TEXCOORD_3", "_XY"));
        EXPECT_EQ(read.attributes[0].values, mesh.attributes[1].values);
        EXPECT_EQ(read.attributes[2].values, mesh.attributes[2].values);
        EXPECT_EQ(read.attributes[3].values, mesh.attributes[0].values);
        EXPECT_EQ(read.colors, std::vector(4, glm::vec4(1)));
    }
}

TEST_F(ExtraAttributes, FollowTheirVerticesThroughEdits) {
    Mesh mesh = tagged_quad();
    add_tangents(mesh, 0);
    EXPECT_EQ(mesh.positions.size(), 6);
    expect_tags_follow(mesh);
    expect_tags_follow(deform(mesh, {}));

    Mesh twice = tagged_quad(), other = tagged_quad();
    ASSERT_TRUE(can_append(twice, other));
    append_mesh(twice, other);
    expect_tags_follow(twice);
    twice.attributes[0].values.back() = 2;
    weld_vertices(twice);
    EXPECT_THAT(twice.attributes[0].values, ElementsAre(0, 0, 1, 0, 0, 1, 1, 1, 1, 2));
    other.attributes[0].name = "_OTHER";
    EXPECT_FALSE(can_append(twice, other));
}

TEST_F(ExtraAttributes, AreChecked) {
    const auto error_with = [](const Attribute& attribute) {
        Mesh mesh = tagged_quad();
        mesh.attributes.push_back(attribute);
        return error_from([&] { validate(mesh); });
    };
    for (const char* name : {"HEAT", "TEXCOORD_1", "TEXCOORD_02", "TEXCOORD_32", "COLOR_1", "_ACCESS"})
        EXPECT_THAT(error_with({name, 2, std::vector<float>(8)}), HasSubstr("cannot have")) << name;
    EXPECT_THAT(error_with({"_XY", 1, {1, 2, 3, 4}}), HasSubstr("two attributes"));
    EXPECT_THAT(error_with({"_A", 2, {1, 2, 3, 4}}), HasSubstr("has 4 values"));
    EXPECT_THAT(error_with({"_A", 1, {1, 2, NAN, 4}}), HasSubstr("NaN"));
}

}  // namespace
}  // namespace dewdrop::test
