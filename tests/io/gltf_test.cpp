#include <meshoptimizer.h>

#include "io/loading.hpp"
#include "scene/animation/clips.hpp"

namespace dewdrop::test {
namespace {

class Gltf : public Loading {
protected:
    Mesh mesh_of(const std::string& primitive) {
        return *first_part(load("a.glb", file.as_glb(one_primitive(primitive)))).mesh;
    }

    /// `others` are the file's members that the material needs.
    Material material_of(const std::string& material, const std::string& others = R"("extras": 0)") {
        const std::string members = one_primitive(R"("attributes": {"POSITION": 0}, "material": 0)") +
                                    R"(, "materials": [{)" + material + "}], " + others;
        return *first_part(load("a.gltf", file.as_gltf(members))).material;
    }

    Texture texture_of(const std::string& image) {
        return material_of(R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})",
                           R"("textures": [{"source": 0}], "images": [{)" + image + "}]")
            .color_texture;
    }

    GltfFile file = GltfFile::with_triangle();
};

const std::vector<glm::vec3> kTriangleCorners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

TEST_F(Gltf, ReadsEveryContainerAlike) {
    folder.write("the data.bin", file.buffer());
    for (const Model& model :
         {load("a.glb", file.as_glb(one_primitive())), load("B.GLTF", file.as_gltf(one_primitive())),
          load("c.gltf", file.as_gltf(one_primitive(), "the%20data.bin")),
          load("é.gltf", "\xEF\xBB\xBF" + file.as_gltf(one_primitive()) + "\r\n")}) {
        EXPECT_EQ(first_part(model).mesh->positions, kTriangleCorners);
    }
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Gltf, ReadsInterleavedQuantisedAttributes) {
    file.add_view(
        bytes_of<int16_t>({0, 0, 0, 99, 32767, 0, /**/ 100, 0, 0, 99, -32768, 0, /**/ 0, -200, 0, 99, 0, 32767}),
        R"("byteStride": 12)");
    file.add_accessor(R"("bufferView": 1, "componentType": 5122, "count": 3, "type": "VEC3")");
    file.add_accessor(
        R"("bufferView": 1, "byteOffset": 8, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC2")");
    const Mesh mesh = mesh_of(R"("attributes": {"POSITION": 1, "TEXCOORD_1": 2})");
    EXPECT_EQ(mesh.positions, (std::vector<glm::vec3>{{0, 0, 0}, {100, 0, 0}, {0, -200, 0}}));
    EXPECT_EQ(mesh.uvs[1], (std::vector<glm::vec2>{{1, 0}, {-1, 0}, {0, 1}}));
    EXPECT_TRUE(mesh.uvs[0].empty());
}

TEST_F(Gltf, AppliesSparseValuesOverDataOrZeros) {
    file.add_view(bytes_of<uint8_t>({2}));
    file.add_view(bytes_of<float>({7, 8, 9}));
    const std::string sparse = R"("componentType": 5126, "count": 3, "type": "VEC3",
        "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})";
    file.add_accessor(sparse + R"(, "bufferView": 0)");
    file.add_accessor(sparse);
    const Mesh mesh = mesh_of(R"("attributes": {"POSITION": 1}, "targets": [{"POSITION": 2}])");
    EXPECT_EQ(mesh.positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {7, 8, 9}}));
    EXPECT_EQ(mesh.morph_targets.at(0).positions, (std::vector<glm::vec3>{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));
}

TEST_F(Gltf, TurnsStripsAndFansIntoTriangles) {
    file.add("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0});
    EXPECT_THAT(mesh_of(R"("attributes": {"POSITION": 1}, "mode": 5)").indices, ElementsAre(0, 1, 2, 2, 1, 3, 2, 3, 4));
    EXPECT_THAT(mesh_of(R"("attributes": {"POSITION": 1}, "mode": 6)").indices, ElementsAre(0, 1, 2, 0, 2, 3, 0, 3, 4));
}

TEST_F(Gltf, KeepsPointsAndLinesThroughEveryOutput) {
    file.add<uint8_t>("SCALAR", {2, 0, 1});
    const auto [a, b, c] = std::tuple(kTriangleCorners[2], kTriangleCorners[0], kTriangleCorners[1]);
    const std::vector<glm::vec3> by_mode[] = {{a, b, c}, {a, b}, {a, b, b, c, c, a}, {a, b, b, c}};
    for (int mode = 0; mode < 4; ++mode) {
        const Model model = load("a.glb", file.as_glb(one_primitive(fmt::format(
                                              R"("attributes": {{"POSITION": 0}}, "indices": 1, "mode": {})", mode))));
        for (const char* name : {"", "b.glb", "b.dew", "b.ply"}) {
            const Mesh mesh = *first_part(*name ? converted(model, name) : model).mesh;
            EXPECT_EQ(mesh.topology, mode == 0 ? Topology::points : Topology::lines) << name;
            EXPECT_EQ(mesh.positions, by_mode[mode]) << name;
            EXPECT_TRUE(mesh.indices.empty());
        }
    }
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Gltf, LeavesOutLinesOnlyIfTheyAreAnUncolouredOverlayOfEdges) {
    file.add("SCALAR", std::vector<uint8_t>(200, 1));
    file.add("VEC3", {5, 0, 0, 6, 0, 0, 7, 0, 0});
    const auto parts_with = [&](int positions, const char* material) {
        const std::string text = fmt::format(R"("nodes": [{{"mesh": 0}}], "materials": [{{{}}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}},
                {{"attributes": {{"POSITION": {}}}, "indices": 1, "mode": 1, "material": 0}}]}}])",
                                             material, positions);
        return load("a.glb", file.as_glb(text)).nodes.at(0).parts.size();
    };
    EXPECT_EQ(parts_with(2, ""), 2);
    EXPECT_EQ(parts_with(0, R"("pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]})"), 2);
    EXPECT_EQ(warnings.text, "");
    EXPECT_EQ(parts_with(0, ""), 1);
    EXPECT_THAT(warnings.text, HasSubstr("100 uncoloured lines"));
}

TEST_F(Gltf, VariantsKeepTheirPartsWhenAnOverlayOfEdgesGoes) {
    file.add("SCALAR", std::vector<uint8_t>(200, 1));
    const std::string
        lines = R"({"attributes": {"POSITION": 0}, "indices": 1, "mode": 1, "material": 0)",
        varied = R"(, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}})";
    const Model model =
        load("a.glb", file.as_glb(R"("nodes": [{"mesh": 0}], "materials": [{"name": "white"}, {"name": "red"}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Red"}]}}, "meshes": [{"primitives": [)" +
                                  lines + R"(}, {"attributes": {"POSITION": 0}, "material": 0)" + varied + ", " +
                                  lines + varied + R"(, {"attributes": {"POSITION": 0}, "material": 0}]}])"));
    const std::vector<Part> parts = with_variant(model, "Red").nodes.at(0).parts;
    ASSERT_EQ(parts.size(), 3);
    EXPECT_THAT((std::array{parts[0].material->name, parts[1].material->name, parts[2].material->name}),
                ElementsAre("red", "red", "white"));
    EXPECT_EQ(parts[1].mesh->topology, Topology::lines);
}

TEST_F(Gltf, KeepsTheShapeAndReachOfCamerasThroughEveryOutput) {
    const Model model =
        load("a.glb", file.as_glb(R"("nodes": [{"camera": 0}, {"camera": 1, "name": "plan"}], "cameras": [
        {"name": "wide", "type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 2.25, "znear": 0.5, "zfar": 30}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 4, "znear": 0, "zfar": 7}}])"));
    for (const Model& kept : {model, converted(model, "b.glb"), converted(model, "b.dew")}) {
        const Camera wide = kept.nodes.at(0).camera.value_or(Camera()),
                     plan = kept.nodes.at(1).camera.value_or(Camera());
        EXPECT_EQ(glm::dvec2(wide.aspect, wide.far), glm::dvec2(2.25, 30));
        EXPECT_EQ(glm::dvec3(plan.aspect, plan.far, plan.ortho_height), glm::dvec3(0.75, 7, 8));
        EXPECT_EQ(kept.nodes[0].name + kept.nodes[1].name, "wideplan");
    }
}

TEST_F(Gltf, KeepsEachMinFilterAndTheNameOfAMeshThroughEveryOutput) {
    write_texture("a.png");
    const std::pair<int, MinFilter> filters[] = {{9728, MinFilter::nearest},
                                                 {9729, MinFilter::linear},
                                                 {9984, MinFilter::nearest_mipmap_nearest},
                                                 {9985, MinFilter::linear_mipmap_nearest},
                                                 {9986, MinFilter::nearest_mipmap_linear},
                                                 {9987, MinFilter::linear_mipmap_linear}};
    for (const auto& [code, filter] : filters) {
        const Model model = load("a.glb", file.as_glb(fmt::format(R"("nodes": [{{"mesh": 0}}],
            "meshes": [{{"name": "sail", "primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
            "materials": [{{"emissiveTexture": {{"index": 0}}}}], "textures": [{{"source": 0, "sampler": 0}}],
            "images": [{{"uri": "a.png"}}], "samplers": [{{"minFilter": {}}}])",
                                                                  code)));
        for (const Model& kept : {model, converted(model, "b.glb"), converted(model, "b.dew")}) {
            EXPECT_EQ(first_part(kept).material->emission_texture.min_filter, filter);
            EXPECT_EQ(first_part(kept).mesh->name, "sail");
        }
    }
}

TEST_F(Gltf, AFlatMeshWithANormalMapFollowsItsMorphAtAnyWeight) {
    write_texture("n.png");
    file.add("VEC2", {0, 1, 1, 1, 0, 0});
    file.add("VEC3", {0, 0, 0, 0, 0, 2, 0, 0, 0});
    const Model model = load(
        "a.glb",
        file.as_glb(
            one_primitive(
                R"("attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0, "targets": [{"POSITION": 2}])") +
            R"(, "materials": [{"normalTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "n.png"}])"));
    for (const Model& kept : {model, converted(model, "b.glb")}) {
        for (const float weight : {0.0f, 0.5f, 1.0f}) {
            const Mesh bent = deform(*first_part(kept).mesh, {{weight}});
            EXPECT_TRUE(bent.normals.empty()) << "so each triangle is shaded by its own plane";
            EXPECT_TRUE(is_near(bent.tangents.at(0), glm::normalize(glm::dvec3(1, 0, 2 * weight))));
        }
    }
}

TEST_F(Gltf, SpecularGlossinessKeepsItsDiffuseReflectanceAndGloss) {
    folder.write("s.png", encode_png({1, 1, {10, 20, 30, 200}}));
    const std::string others = R"("textures": [{"source": 0}], "images": [{"uri": "s.png"}],
        "extensionsRequired": ["KHR_materials_pbrSpecularGlossiness"])";
    const auto with = [&](const std::string& members) {
        return material_of(R"("extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 0.25, 0, 1],
            "specularFactor": [0.9, 0.6, 0.1], "glossinessFactor": 0.75)" +
                               members + "}}",
                           others);
    };
    const Material plain = with(""), mapped = with(R"(, "specularGlossinessTexture": {"index": 0})");
    const double head_on = std::pow((plain.ior - 1) / (plain.ior + 1), 2);
    EXPECT_TRUE(is_near(glm::dvec3(plain.specular_color) * head_on, {0.9, 0.6, 0.1}, 0.005));
    EXPECT_TRUE(plain.color == glm::vec4(0.5, 0.25, 0, 1) && plain.metallic == 0 && plain.roughness == 0.25f);
    EXPECT_EQ(mapped.roughness * mapped.metallic_roughness_texture.image->rgba[1], 255 - 150);
    EXPECT_THAT(mapped.specular_color_texture.image->rgba, ElementsAre(10, 20, 30, 200));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Gltf, ANumberThatIsTooLargeGetsItsLine) {
    EXPECT_THAT(error_loading("a.gltf", "{\n\"nodes\":\n[{\"scale\": [1e999, 1, 1]}]}"),
                HasSubstr("line 3: 1e999 is too large"));
}

TEST_F(Gltf, ReadsColoursWithOrWithoutAlpha) {
    file.add("VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 0.5});
    file.add("VEC4", std::vector<uint8_t>(12, 51), R"("normalized": true)");
    EXPECT_EQ(mesh_of(R"("attributes": {"POSITION": 0, "COLOR_0": 1})").colors.at(2), glm::vec4(0, 0, 0.5, 1));
    EXPECT_EQ(mesh_of(R"("attributes": {"POSITION": 0, "COLOR_0": 2})").colors.at(2), glm::vec4(0.2f));
}

TEST_F(Gltf, GeneratesNormalsAndTangentsForANormalMap) {
    file.add("VEC2", {0, 1, 0, 0, 1, 1});  // u runs along +Y and v along -X.
    write_texture("n.png");
    const Part part = first_part(load(
        "a.glb", file.as_glb(one_primitive(R"("attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0)") + R"(,
        "materials": [{"normalTexture": {"index": 0, "scale": 2}}], "textures": [{"source": 0}], "images": [{"uri": "n.png"}])")));
    EXPECT_EQ(part.mesh->normals.at(0), glm::vec3(0, 0, 1));
    EXPECT_EQ(part.mesh->tangents.at(0), glm::vec4(0, 1, 0, -1));
    EXPECT_EQ(part.material->normal_scale, 2);
}

TEST_F(Gltf, DecodesMeshoptViewsWithAFallbackBuffer) {
    std::string packed(meshopt_encodeVertexBufferBound(3, 12), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<uint8_t*>(packed.data()), packed.size(),
                                             kTriangleCorners.data(), 3, 12));
    const auto text_for = [&](int count) {
        return fmt::format(R"({{"asset": {{"version": "2.0"}}, "extensionsRequired": ["EXT_meshopt_compression"],
            "buffers": [{{"byteLength": {0}, "uri": "data:;base64,{1}"}}, {{"byteLength": 36}}],
            "bufferViews": [{{"buffer": 1, "byteLength": 36, "extensions": {{"EXT_meshopt_compression":
                {{"buffer": 0, "byteLength": {0}, "byteStride": 12, "count": {2}, "mode": "ATTRIBUTES"}}}}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}], {3}}})",
                           packed.size(), base64(packed), count, one_primitive());
    };
    EXPECT_EQ(first_part(load("a.gltf", text_for(3))).mesh->positions, kTriangleCorners);
    EXPECT_THAT(error_loading("a.gltf", text_for(2'000'000'000)), HasSubstr("cannot hold"));
}

TEST_F(Gltf, GivesAnEmptyMaterialTheDefaultsOfTheSpecification) {
    const Material material = material_of("");
    EXPECT_EQ(material.color, glm::vec4(1));
    EXPECT_EQ(glm::vec4(material.metallic, material.roughness, material.ior, material.specular),
              glm::vec4(1, 1, 1.5, 1));
    EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
    EXPECT_FALSE(material.double_sided || material.unlit);
}

TEST_F(Gltf, ReadsTheMaterialExtensions) {
    const Material material = material_of(R"("alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_unlit": {},
        "KHR_materials_emissive_strength": {"emissiveStrength": 8}, "KHR_materials_ior": {"ior": 1.25},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
        "KHR_materials_transmission": {"transmissionFactor": 0.75},
        "KHR_materials_volume": {"thicknessFactor": 3, "attenuationDistance": 4, "attenuationColor": [0, 1, 0]}})");
    EXPECT_TRUE(material.alpha_mode == AlphaMode::mask && material.double_sided && material.unlit);
    EXPECT_EQ(material.emission, glm::vec3(8, 4, 0));
    EXPECT_EQ(material.specular_color, glm::vec3(2, 1, 0));
    EXPECT_EQ(material.attenuation_color, glm::vec3(0, 1, 0));
    EXPECT_THAT((std::vector{material.alpha_cutoff, material.ior, material.specular, material.transmission,
                             material.thickness, material.attenuation_distance}),
                ElementsAre(0.25, 1.25, 0.5, 0.75, 3, 4));
}

TEST_F(Gltf, ReadsSamplersAndTextureTransforms) {
    write_texture("t.png");
    const Material material =
        material_of(R"("occlusionTexture": {"index": 0}, "emissiveTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079633, "scale": [0.5, 0.25], "texCoord": 1}}})",
                    R"("textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "t.png"}],
           "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
    const Texture& texture = material.emission_texture;
    EXPECT_TRUE(texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror && !texture.smooth &&
                texture.uv_set == 1);
    EXPECT_TRUE(is_near({texture.transform * glm::vec3(1, 1, 1), 0}, {0.25, 0.5, 0}));
    EXPECT_EQ(texture.image, material.occlusion_texture.image) << "an image is decoded once";
}

TEST_F(Gltf, FindsImagesWhereverTheyAre) {
    const std::string png = encode_png(small_bitmap());
    file.add_view(png);
    for (const char* name : {"my map.png", "a+b.png", "50%20.png", "Maps/Wood.PNG"}) write_texture(name);
    for (const std::string& image :
         std::vector<std::string>{R"("bufferView": 1)", R"("uri": "data:image/png;base64,)" + base64(png) + '"',
                                  R"("uri": "my%20map.png")", R"("uri": "my map.png")", R"("uri": "a+b.png")",
                                  R"("uri": "50%2520.png")", R"("uri": "C:\\art\\maps\\wood.png")"}) {
        const Texture texture = texture_of(image);
        ASSERT_TRUE(texture.image) << image << warnings.text;
        EXPECT_EQ(texture.image->rgba, small_bitmap().rgba);
    }
}

TEST_F(Gltf, WarnsOfAMissingOrDamagedTextureByName) {
    write_texture("my map.png");
    folder.write("broken.png", "\x89PNG and no more");
    EXPECT_FALSE(texture_of(R"("uri": "my%2520map.png")").image) << "a URI is decoded only once";
    EXPECT_FALSE(texture_of(R"("uri": "broken.png")").image);
    EXPECT_THAT(warnings.text,
                AllOf(HasSubstr("a.gltf: the texture my%20map.png"), HasSubstr("broken.png: damaged PNG")));
}

TEST_F(Gltf, ReadsCamerasLightsAndInstances) {
    const Model model = load("a.glb", file.as_glb(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"camera": 0}, {"camera": 1}, {"extensions": {"KHR_lights_punctual": {"light": 0}}},
                  {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}},
                    {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "range": 2, "spot": {}}]}})"));
    EXPECT_NEAR(model.nodes[0].camera.value_or(Camera()).fov, 57.29578, 1e-5);
    EXPECT_EQ(model.nodes[1].camera.value_or(Camera()).ortho_height, 6);
    EXPECT_EQ(model.nodes[2].light,
              (Light{.type = LightType::spot, .intensity = 7, .direction = {0, 0, -1}, .range = 2}));
    ASSERT_EQ(model.nodes[3].instances.size(), 3);
    EXPECT_EQ(model.nodes[3].instances[2].position, glm::dvec3(0, 1, 0));
}

TEST_F(Gltf, KeepsAMatrixThatShearsMirrorsOrFlattens) {
    for (const glm::dmat3& axes : {glm::dmat3(1, 0, 0, 2, 1, 0, 0, 3, 1), glm::dmat3(0, 2, 0, 1, 0, 0, 0, 0, 3),
                                   glm::dmat3(0, 0, 1, 0, 0, 0, -1, 0, 0)}) {
        std::string numbers;
        for (int i = 0; i < 3; ++i) numbers += fmt::format("{}, {}, {}, 0, ", axes[i].x, axes[i].y, axes[i].z);
        const Model model = load("a.glb", file.as_glb(R"("nodes": [{"matrix": [)" + numbers + "4, 5, 6, 1]}]"));
        const glm::dvec3 point(1, 10, 100);
        EXPECT_TRUE(is_near(node_matrices(model, rest_pose(model)).back() * glm::dvec4(point, 1),
                            axes * point + glm::dvec3(4, 5, 6), 0.01));
    }
}

TEST_F(Gltf, ShowsOnlyTheChosenSceneWhateverTheOrderOfNodes) {
    const Model model = load("a.glb", file.as_glb(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"name": "child", "mesh": 0}, {"name": "other", "mesh": 0}, {"children": [0]}],
        "scenes": [{"nodes": [1]}, {"nodes": [2]}], "scene": 1)"));
    for (const Node& node : model.nodes) EXPECT_EQ(node.parts.size(), node.name == "child" ? 1 : 0);
}

TEST_F(Gltf, MendsSkinWeightsWithAWarning) {
    file.add<uint8_t>("VEC4", {1, 0, 200, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    file.add("VEC4", {3, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0});
    const Mesh mesh = mesh_of(R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})");
    std::vector<std::pair<uint32_t, float>> influences;
    influences.reserve(mesh.influences.size());
    for (const auto [joint, weight] : mesh.influences) influences.emplace_back(joint, weight);
    EXPECT_EQ(influences, (decltype(influences){{1, 0.75}, {0, 0.25}, {1, 1}, {1, 0}, {1, 1}, {1, 0}}));
    EXPECT_THAT(warnings.text, HasSubstr("weights of 2 vertices"));
}

TEST_F(Gltf, KeepsTheEightStrongestInfluences) {
    file.add("VEC4", std::vector<uint8_t>(12, 0));
    file.add("VEC4", std::vector<uint8_t>(12, 1));
    file.add("VEC4", std::vector<float>(12, 0.05f));
    file.add("VEC4", std::vector<float>(12, 0.1f));
    const Mesh mesh = mesh_of(R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 3, "JOINTS_1": 2,
                                                "WEIGHTS_1": 4, "JOINTS_2": 2, "WEIGHTS_2": 4})");
    ASSERT_EQ(mesh.influences_per_vertex, 8);
    EXPECT_EQ(mesh.influences[7].joint, 1);
    EXPECT_FLOAT_EQ(mesh.influences[7].weight, 0.125f);
    EXPECT_THAT(warnings.text, HasSubstr("12 joint influences"));
}

TEST_F(Gltf, NamesUnsupportedExtensions) {
    load("a.glb", file.as_glb(R"("extensionsUsed": ["VENDOR_materials_fur"])"));
    EXPECT_THAT(warnings.text, HasSubstr("VENDOR_materials_fur"));
    EXPECT_THAT(error_loading("a.glb", file.as_glb(R"("extensionsRequired": ["KHR_texture_basisu"])")),
                HasSubstr("KHR_texture_basisu"));
}

TEST_F(Gltf, RefusesEveryTruncation) {
    for (const std::string& whole : {file.as_glb(one_primitive()), file.as_gltf(one_primitive())}) {
        for (size_t size = 0; size < whole.size(); size += 3) {
            ASSERT_THAT(error_loading("cut.glb", whole.substr(0, size)),
                        testing::ContainsRegex("cut.glb: .*(truncated|cut short|empty)"));
        }
    }
    folder.write("short.bin", file.buffer().substr(0, 20));
    EXPECT_THAT(error_loading("a.gltf", file.as_gltf(one_primitive(), "short.bin")),
                HasSubstr("short.bin has only 20"));
    EXPECT_THAT(error_loading("a.gltf", file.as_gltf(one_primitive(), "gone.bin")), HasSubstr("gone.bin"));
}

TEST_F(Gltf, NamesThePlaceAndCauseOfBadContents) {
    file.add<uint16_t>("SCALAR", {0, 1, 3});
    file.add("VEC3", {0, 0, 0, 1, NAN, 0, 0, 1, 0});
    file.add("VEC4", std::vector<uint8_t>(12, 5));
    file.add("VEC4", std::vector<float>(12, 0.25f));
    file.add("SCALAR", {0, 2, 1});
    file.add_accessor(R"("bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3")");
    file.add_accessor(R"("bufferView": 0, "componentType": 5126, "count": 1000000000, "type": "VEC3")");
    file.add_accessor(R"("componentType": 5126, "count": 1000000000, "type": "VEC3")");
    file.add_accessor(R"("bufferView": 0, "componentType": 5126, "count": 1e30, "type": "VEC3")");
    const auto with_positions = [](int accessor) {
        return one_primitive(fmt::format(R"("attributes": {{"POSITION": {}}})", accessor));
    };
    const std::pair<std::string, std::string> cases[] = {
        {one_primitive(R"("attributes": {"POSITION": 0}, "indices": 1)"),
         "primitives[0].indices: index 3 is out of range"},
        {one_primitive(R"("attributes": {"POSITION": 0}, "material": 0)"), "material: index 0 is out of range"},
        {with_positions(99), "POSITION: index 99 is out of range"},
        {with_positions(-1), "POSITION: expected a whole number"},
        {with_positions(2), "entry 1 of the positions is NaN"},
        {with_positions(4), "4 components, not 3"},
        {with_positions(6), "accessors[6]: out of range"},
        {with_positions(7), "accessors[7]: out of range"},
        {with_positions(8), "accessors[8].count: 1000000000 is over the limit"},
        {with_positions(9), "too large"},
        {R"("nodes": [{"mesh": 0}])", "nodes[0].mesh: index 0 is out of range"},
        {R"("nodes": [{"children": [0]}])", "cycle"},
        {R"("nodes": [{"children": [1]}, {"children": [2]}, {"children": [1]}])", "cycle"},
        {R"("nodes": [{"translation": "up"}])", "nodes[0].translation: expected an array"},
        {R"("extras": )" + std::string(100'000, '[') + std::string(100'000, ']'), "nested"},
        {R"("nodes": [{"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}}]}])",
         "joint index 5 is out of range"},
        {R"("nodes": [{}], "animations": [{"samplers": [{"input": 5, "output": 0}],
                                           "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])",
         "times must rise"},
    };
    for (const auto& [members, cause] : cases) {
        EXPECT_THAT(error_loading("bad.glb", file.as_glb(members)), AllOf(HasSubstr("bad.glb: "), HasSubstr(cause)));
    }
    EXPECT_THAT(error_loading("old.gltf", R"({"asset": {"version": "1.0"}})"), HasSubstr("version 1.0"));
}

}  // namespace
}  // namespace dewdrop::test
