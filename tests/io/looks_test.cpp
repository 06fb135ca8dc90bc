// Finishes, variants, hidden nodes and animated fields, from glTF and scene files and through conversion.
#include <dewdrop/scene.hpp>

#include "io/loading.hpp"
#include "scene/textures/texture_slots.hpp"

namespace dewdrop::test {
namespace {

class Looks : public Loading {
protected:
    /// A triangle of "paint", with variants, beside a hidden one, a light and a camera. One clip changes them all.
    static std::string showroom() {
        GltfFile file = GltfFile::with_triangle();
        file.add("VEC2", std::vector<float>{0, 0, 1, 0, 0, 1});
        file.add("SCALAR", std::vector<float>{0, 2}, R"("min": [0], "max": [2])");
        file.add("SCALAR", std::vector<float>{0.25f, 0.75f});
        file.add("SCALAR", std::vector<uint8_t>{0, 1});
        const std::string image = base64(encode_png(small_bitmap()));
        std::string channels;
        for (const char* pointer :
             {"/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor",
              "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
              "/materials/0/extensions/KHR_materials_sheen/sheenColorTexture/extensions/KHR_texture_transform/rotation",
              "/extensions/KHR_lights_punctual/lights/0/intensity", "/cameras/0/perspective/yfov",
              "/nodes/1/extensions/KHR_node_visibility/visible", "/meshes/0/extras/price"}) {
            channels += std::string(channels.empty() ? "" : ",") + R"({"sampler": )" +
                        (std::string_view(pointer).ends_with("visible") ? "1" : "0") +
                        R"(, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" +
                        pointer + R"("}}}})";
        }
        return file.as_glb(R"(
"extensionsRequired": ["KHR_materials_clearcoat", "KHR_node_visibility"],
"extensions": {"KHR_materials_variants": {"variants": [{"name": "Navy"}, {"name": "Plain"}]},
               "KHR_lights_punctual": {"lights": [{"type": "point"}]}},
"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
"nodes": [{"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
          {"mesh": 0, "translation": [2, 0, 0], "extensions": {"KHR_node_visibility": {"visible": false}}}],
"meshes": [{"primitives": [
    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 2},
    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0,
     "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}],
"images": [{"uri": "data:image/png;base64,)" +
                           image + R"("}], "textures": [{"source": 0}],
"materials": [
    {"name": "paint", "emissiveFactor": [0.5, 0, 0], "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4},
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": {"thicknessFactor": 1},
        "KHR_materials_dispersion": {"dispersion": 0.5},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.1, "clearcoatRoughnessFactor": 0.2, "clearcoatTexture": {"index": 0},
            "clearcoatRoughnessTexture": {"index": 0}, "clearcoatNormalTexture": {"index": 0, "scale": 2}},
        "KHR_materials_sheen": {"sheenColorFactor": [0.1, 0.2, 0.3], "sheenRoughnessTexture": {"index": 0},
            "sheenColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [-2, 3]}}}},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.4, "anisotropyRotation": 1.5707964, "anisotropyTexture": {"index": 0}},
        "KHR_materials_iridescence": {"iridescenceFactor": 0.6, "iridescenceIor": 1.7, "iridescenceTexture": {"index": 0},
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 900, "iridescenceThicknessTexture": {"index": 0}},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.7, "diffuseTransmissionColorFactor": [1, 0.5, 0],
            "diffuseTransmissionTexture": {"index": 0}, "diffuseTransmissionColorTexture": {"index": 0}}}},
    {"name": "navy paint"}, {"name": "trim"}],
"animations": [{"samplers": [{"input": 2, "output": 3}, {"input": 2, "output": 4, "interpolation": "STEP"}],
                "channels": [)" +
                           channels + "]}]");
    }

    std::vector<Model> showroom_in_each_format() {
        const Model model = load("a.glb", showroom());
        return {model, converted(model, "b.glb"), converted(model, "b.dew")};
    }

    Scene scene_with(const std::string& keys) {
        folder.write("a.glb", showroom());
        return load_scene(folder.write("a.toml", "[[object]]\nmodel = 'a.glb'\n" + keys));
    }
};

TEST_F(Looks, AFinishIsReadWithItsTexturesAndSurvivesConversion) {
    for (const Model& model : showroom_in_each_format()) {
        const Part& part = model.nodes.at(0).parts.at(1);
        const Material& it = *part.material;
        EXPECT_THAT((std::array{it.clearcoat, it.clearcoat_roughness, it.clearcoat_normal_scale, it.sheen_color.b,
                                it.sheen_roughness, it.anisotropy, it.anisotropy_rotation, it.iridescence,
                                it.iridescence_ior, it.iridescence_thinnest, it.iridescence_thickness, it.dispersion,
                                it.diffuse_transmission, it.diffuse_transmission_color.g}),
                    testing::Pointwise(testing::FloatEq(), std::array{0.1f, 0.2f, 2.0f, 0.3f, 0.0f, 0.4f, 90.0f, 0.6f,
                                                                      1.7f, 50.0f, 900.0f, 0.5f, 0.7f, 0.5f}));
        EXPECT_EQ(std::ranges::count_if(maps_of(it), [](const auto& map) { return map.first->image != nullptr; }), 10);
        EXPECT_FALSE(part.mesh->tangents.empty());
    }
}

TEST_F(Looks, VariantsAndHiddenNodesSurviveConversion) {
    for (const Model& model : showroom_in_each_format()) {
        EXPECT_TRUE(model.nodes.at(0).visible);
        EXPECT_FALSE(model.nodes.at(1).visible);
        for (const Node& node : with_variant(model, "Navy").nodes) {
            EXPECT_EQ(node.parts.at(0).material->name, "trim");
            EXPECT_EQ(node.parts.at(1).material->name, "navy paint");
        }
        EXPECT_EQ(with_variant(model, "Plain").nodes[0].parts[1].material->name, "paint");
    }
}

TEST_F(Looks, PointersAnimateTheirFieldsAndSurviveConversion) {
    for (const Model& model : showroom_in_each_format()) {
        const FieldOwner paint{.material = "paint"}, light{Property::light, 0}, camera{Property::camera, 0};
        FieldPose fields{{paint, {}}, {light, {}}, {camera, {}}};
        apply_clip(model.clips.at(0), 1, fields);
        Material material = *model.nodes[0].parts[1].material;
        set_fields(material, fields[paint]);
        EXPECT_FLOAT_EQ(material.clearcoat, 0.5f);
        EXPECT_EQ(material.emission, glm::vec3(0.25f, 0, 0));
        EXPECT_LT(glm::distance(material.sheen_color_texture.transform[0],
                                -2.0f * glm::vec2(std::cos(0.5f), -std::sin(0.5f))),
                  1e-5);
        EXPECT_EQ(fields[light]["intensity"].x, 0.5);
        EXPECT_NEAR(fields[camera]["fov"].x, glm::degrees(0.5), 1e-4);

        ModelPose pose = rest_pose(model);
        apply_clip(model.clips[0], 1.9, pose);
        EXPECT_FALSE(pose[1].visible);
        apply_clip(model.clips[0], 2, pose);
        EXPECT_TRUE(pose[1].visible);
    }
    EXPECT_THAT(warnings.text, HasSubstr("/meshes/0/extras/price cannot be animated"));
}

TEST_F(Looks, AnAnimatedMaterialGetsANameOfItsOwn) {
    GltfFile file = GltfFile::with_triangle();
    file.add("SCALAR", std::vector<float>{0, 1});
    const auto with_pointer = [&](const std::string& index) {
        return file.as_glb(one_primitive(R"("attributes": {"POSITION": 0}, "material": 1)") + R"(,
"materials": [{"name": "m"}, {"name": "m"}],
"animations": [{"samplers": [{"input": 1, "output": 1}], "channels": [{"sampler": 0, "target": {"path": "pointer",
    "extensions": {"KHR_animation_pointer": {"pointer": "/materials/)" +
                           index + R"(/alphaCutoff"}}}}]}])");
    };
    const Model model = load("a.glb", with_pointer("1"));
    EXPECT_EQ(first_part(model).material->name, "m 1");
    EXPECT_EQ(model.clips.at(0).tracks.at(0).material, "m 1");
    EXPECT_THAT(error_loading("a.glb", with_pointer("2")),
                AllOf(HasSubstr("channels[0]"), HasSubstr("points to nothing")));
}

TEST_F(Looks, APackIsOfVersion2OnlyIfItNeedsToBe) {
    const auto version_of = [&](const Model& model) {
        save_model(folder / "a.dew", model);
        return read_file(folder / "a.dew")[8];
    };
    Model model = load("a.glb", GltfFile::with_triangle().as_glb(one_primitive()));
    EXPECT_EQ(version_of(model), 1);
    model.nodes[0].parts[0].material = std::make_shared<Material>(Material{.clearcoat = 1});
    EXPECT_EQ(version_of(model), 2);
}

TEST_F(Looks, ASceneChoosesAVariantAndChangesOneMaterial) {
    const Scene scene = scene_with(
        "variant = 'Navy'\nmaterial.roughness = 0.25\nmaterials.'navy paint' = { clearcoat = 1, sheen_color = 0.5 }");
    const std::vector<Part>& parts = scene.objects.at(0).model->nodes[0].parts;
    EXPECT_THAT((std::array{parts[0].material->roughness, parts[0].material->clearcoat}), ElementsAre(0.25f, 0));
    EXPECT_THAT(
        (std::array{parts[1].material->roughness, parts[1].material->clearcoat, parts[1].material->sheen_color.r}),
        ElementsAre(0.25f, 1, 0.5f));

    const Material glossy = *scene_with("materials.trim = { glossiness = 0.75, specular_color = 0.3 }")
                                 .objects[0]
                                 .model->nodes[0]
                                 .parts[0]
                                 .material;
    EXPECT_THAT((std::array{glossy.roughness, glossy.metallic}), ElementsAre(0.25f, 0));
    EXPECT_NEAR(std::pow((glossy.ior - 1) / (glossy.ior + 1), 2) * glossy.specular_color.r, 0.3, 0.002);
}

TEST_F(Looks, AnUnknownVariantOrMaterialListsThoseThatExist) {
    EXPECT_THAT(error_from([&] { scene_with("variant = 'Teal'"); }),
                AllOf(HasSubstr("a.toml:3"), HasSubstr(R"(no variant "Teal"; the model has "Navy", "Plain")")));
    EXPECT_THAT(error_from([&] { scene_with("materials.chrome.metallic = 1"); }),
                AllOf(HasSubstr("a.toml:3"), HasSubstr(R"(no material "chrome"; the model has "trim", "paint")")));
}

}  // namespace
}  // namespace dewdrop::test
