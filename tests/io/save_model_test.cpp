#include <map>

#include <dewdrop/walker.hpp>

#include "core/files.hpp"
#include "io/loading.hpp"
#include "scene/animation/clips.hpp"

namespace dewdrop::test {
namespace {

class SaveModel : public Loading {
protected:
    void expect_round_trip(const Model& model) {
        save_model(folder / "saved.glb", model);
        const Model read = load_model(folder / "saved.glb", warnings.handler());
        EXPECT_EQ(warnings.text, "");
        ASSERT_EQ(read.clips.size(), model.clips.size());
        const std::vector<double> before = figures_of(model), after = figures_of(read);
        ASSERT_EQ(after.size(), before.size());
        for (size_t i = 0; i < before.size(); ++i)
            ASSERT_NEAR(after[i], before[i], 1e-5 * (1 + std::abs(before[i]))) << i;
    }

private:
    /// Numbers that change if anything visible does, partway through the last clip.
    static std::vector<double> figures_of(const Model& model) {
        ModelPose pose = rest_pose(model);
        if (!model.clips.empty()) apply_clip(model.clips.back(), 0.37, pose);
        const std::vector<glm::dmat4> matrices = node_matrices(model, pose);
        std::vector<double> figures;
        std::multimap<std::string, size_t> by_name;  // Reading may put the nodes in another order.
        for (const Node& node : model.nodes) by_name.emplace(node.name, by_name.size());
        for (const auto& [name, index] : by_name) {
            const Node& node = model.nodes[index];
            add(figures, matrices[index] * glm::dvec4(1, 2, 3, 1));
            figures.insert(figures.end(), pose[index].morph_weights.begin(), pose[index].morph_weights.end());
            for (const Transform& instance : node.instances) add(figures, instance.matrix() * glm::dvec4(1, 2, 3, 1));
            if (node.light) add(figures, node.light->color * node.light->intensity);
            if (node.camera) figures.push_back(node.camera->fov);
            for (const Part& part : node.parts) {
                add_mesh(figures, *part.mesh);
                add_material(figures, *part.material);
            }
        }
        for (const Skin& skin : model.skins) {
            for (size_t i = 0; i < skin.joints.size(); ++i)
                add(figures, matrices[skin.joints[i]] * (skin.inverse_binds[i] * glm::vec4(1)));
        }
        return figures;
    }

    template <typename Vector>
    static void add(std::vector<double>& figures, const Vector& vector) {
        for (int i = 0; i < Vector::length(); ++i) figures.push_back(vector[i]);
    }

    static void add_mesh(std::vector<double>& figures, const Mesh& mesh) {
        for (size_t corner = 0; corner < mesh.indices.size(); corner += 7) {
            const uint32_t vertex = mesh.indices[corner];
            add(figures, mesh.positions[vertex]);
            if (!mesh.normals.empty()) add(figures, mesh.normals[vertex]);
            if (!mesh.tangents.empty()) add(figures, mesh.tangents[vertex]);
            if (!mesh.uvs[0].empty()) add(figures, mesh.uvs[0][vertex]);
            if (!mesh.colors.empty()) add(figures, mesh.colors[vertex]);
            for (const MorphTarget& target : mesh.morph_targets) add(figures, target.positions[vertex]);
            double mean_joint = 0;
            for (size_t slot = 0; slot < mesh.influences_per_vertex; ++slot) {
                const auto [joint, weight] = mesh.influences[size_t{vertex} * mesh.influences_per_vertex + slot];
                mean_joint += joint * double{weight};
            }
            figures.push_back(mean_joint);
        }
    }

    static void add_material(std::vector<double>& figures, const Material& material) {
        add(figures, material.color);
        add(figures, material.emission);
        add(figures, glm::dvec4(material.metallic, material.roughness, material.transmission, material.thickness));
        add(figures, glm::dvec4(material.alpha_mode, material.double_sided, material.ior, material.specular));
        for (const Texture* texture : {&material.color_texture, &material.normal_texture, &material.emission_texture}) {
            if (!texture->image) continue;
            add(figures, texture->transform * glm::vec3(2, 3, 1));
            add(figures,
                glm::dvec3(texture->wrap_u, texture->wrap_v, texture->image->rgba[texture->image->rgba.size() / 3]));
        }
    }
};

TEST_F(SaveModel, KeepsASkinnedCharacter) {
    expect_round_trip(make_walker());
}

TEST_F(SaveModel, KeepsTheSampleModels) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* path :
         {"FoxMeshopt/FoxMeshopt.glb", "InterpolationTest/InterpolationTest.glb",
          "AnimatedMorphCube/AnimatedMorphCube.glb", "TextureTransformTest/TextureTransformTest.gltf",
          "SimpleInstancing/SimpleInstancing.glb", "EmissiveStrengthTest/EmissiveStrengthTest.glb",
          "LightsPunctualLamp/LightsPunctualLamp.gltf", "NegativeScaleTest/NegativeScaleTest.glb",
          "TextureSettingsTest/TextureSettingsTest.glb"}) {
        SCOPED_TRACE(path);
        expect_round_trip(load_model(shared_path("data/gltf") / path));
    }
}

TEST_F(SaveModel, KeepsTheBrightnessOfAColourAbove1WhicheverOfItsFieldsHasKeys) {
    const Part part{std::make_shared<const Mesh>(Mesh{{0, 1, 2}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}),
                    std::make_shared<const Material>(Material{.name = "glow", .emission = {8, 4, 0}})};
    Model model{{{.parts = {part}, .light = Light{.color = {4, 2, 1}, .intensity = 3, .direction = {0, 0, -1}}}}};
    const auto key = [](Property kind, const char* field, std::vector<float> value) {
        return Track{0, kind, Interpolation::step, {0}, std::move(value), field, kind == Property::light ? "" : "glow"};
    };
    model.clips = {
        {"colours", 0, {key(Property::light, "color", {1, 2, 3}), key(Property::material, "emission", {0, 1, 2})}},
        {"strengths", 0, {key(Property::light, "intensity", {5}), key(Property::material, "emission_strength", {2})}}};
    const Model read = converted(model, "a.glb");
    const glm::vec3 lights[] = {{3, 6, 9}, {20, 10, 5}}, emissions[] = {{0, 1, 2}, {16, 8, 0}};
    for (size_t clip = 0; clip < 2; ++clip) {
        const FieldOwner glow{.material = "glow"}, lamp{Property::light, 0};
        FieldPose fields{{glow, {}}, {lamp, {}}};
        apply_clip(read.clips.at(clip), 0, fields);
        Material material = *first_part(read).material;
        Light light = read.nodes[0].light.value();
        set_fields(material, fields[glow]);
        set_fields(light, fields[lamp]);
        EXPECT_TRUE(is_near(light.color * light.intensity, lights[clip]));
        EXPECT_TRUE(is_near(material.emission, emissions[clip]));
    }
}

TEST_F(SaveModel, MorphsTheRigidPartsOfASkinnedNodeToo) {
    Mesh rigid{{0, 1, 2}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    rigid.morph_targets = {{{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}}};
    Mesh skinned = rigid;
    skinned.influences_per_vertex = 1;
    skinned.influences = {{0, 1}, {0, 1}, {0, 1}};
    const auto material = std::make_shared<const Material>();
    const Model model{
        {{.parts = {{std::make_shared<Mesh>(skinned), material}, {std::make_shared<Mesh>(rigid), material}},
          .skin = 0,
          .morph_weights = {0}}},
        {{{0}, {glm::mat4(1)}}},
        {{"", 1, {{0, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1}}}}}};
    const Model read = converted(model, "a.glb");
    ModelPose pose = rest_pose(read);
    apply_clip(read.clips.at(0), 0.25, pose);
    ASSERT_EQ(pose.size(), 2);
    for (const auto& node : pose) EXPECT_THAT(node.morph_weights, ElementsAre(0.25f));
}

TEST_F(SaveModel, WhatNoFormatHoldsIsRefusedByAPackAndLeftOutOfGltf) {
    const Model fisheye{{{.camera = Camera{.fov = 200, .projection = Projection::fisheye}}}};
    EXPECT_EQ(converted(fisheye, "a.glb").nodes.at(0).camera.value().projection, Projection::perspective);
    EXPECT_THAT(error_from([&] { save_model(folder / "a.dew", fisheye); }), HasSubstr("not a plain pinhole"));
    Model walker = make_walker();
    for (Node& node : walker.nodes) {
        for (Part& part : node.parts) part.material = std::make_shared<Material>(Material{.shadow_catcher = true});
    }
    EXPECT_THAT(error_from([&] { save_model(folder / "a.dew", walker); }), HasSubstr("shadow catcher"));
}

TEST_F(SaveModel, LeavesTheOldFileWhenItFails) {
    const std::filesystem::path path = folder.write("a.glb", "old");
    const Part broken{std::make_shared<const Mesh>(Mesh{{0, 1, 2}}), std::make_shared<const Material>()};
    EXPECT_THAT(error_from([&] { save_model(path, {{{.parts = {broken}}}}); }), HasSubstr("out of range"));
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace dewdrop::test
