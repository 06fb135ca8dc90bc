#include <random>

#include <dewdrop/bounds.hpp>

#include "io/loading.hpp"
#include "scene/stage/rest_drawables.hpp"

namespace dewdrop::test {
namespace {

using FbxAndCollada = Loading;

const std::filesystem::path kAssimpSamples = "/usr/share/assimp/models";

Bounds bounds_of_first_part(const Model& model, double time = 0) {
    Bounds bounds;
    for (const glm::vec3& position : posed_mesh(model, time).positions) bounds.include(position);
    return bounds;
}

/// One triangle that spans a box of 1 by 2 by 3 times `edge`, along the file's X, Y and Z.
/// Its clip turns the node a quarter about Z in a second.
std::string fbx_triangle(int edge, int centimetres_per_unit, bool is_z_up = false, std::string_view properties = "") {
    return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{
        P: "UpAxis", "int", "Integer", "", {}
        P: "FrontAxis", "int", "Integer", "", {}
        P: "FrontAxisSign", "int", "Integer", "", {}
        P: "UnitScaleFactor", "double", "Number", "", {}
    }}
}}
Objects: {{
    Geometry: 1, "Geometry::", "Mesh" {{
        Vertices: *9 {{
            a: {},0,0, 0,{},0, 0,0,{}
        }}
        PolygonVertexIndex: *3 {{
            a: 0,1,-3
        }}
    }}
    Model: 2, "Model::sail", "Mesh" {{
        Properties70: {{
            {}
        }}
    }}
    AnimationStack: 3, "AnimStack::turn", "" {{
    }}
    AnimationLayer: 4, "AnimLayer::", "" {{
    }}
    AnimationCurveNode: 5, "AnimCurveNode::R", "" {{
    }}
    AnimationCurve: 6, "AnimCurve::", "" {{
        KeyTime: *2 {{
            a: 0,46186158000
        }}
        KeyValueFloat: *2 {{
            a: 0,90
        }}
    }}
}}
Connections: {{
    C: "OO", 2, 0
    C: "OO", 1, 2
    C: "OO", 4, 3
    C: "OO", 5, 4
    C: "OP", 5, 2, "Lcl Rotation"
    C: "OP", 6, 5, "d|Z"
}}
)",
                       is_z_up ? 2 : 1, is_z_up ? 1 : 2, is_z_up ? -1 : 1, centimetres_per_unit, edge, 2 * edge,
                       3 * edge, properties);
}

std::string collada_triangle(int edge, double metres_per_unit, std::string_view up) {
    return fmt::format(R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset><unit meter="{}"/><up_axis>{}</up_axis></asset>
  <library_geometries><geometry id="sail"><mesh>
    <source id="p"><float_array id="a" count="9"> {} 0 0  0 {} 0  0 0 {}</float_array>
      <technique_common><accessor source="#a" count="3" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#sail"/></node></visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#s"/></scene>
</COLLADA>)",
                       metres_per_unit, up, edge, 2 * edge, 3 * edge);
}

TEST_F(FbxAndCollada, UnitsBecomeMetres) {
    for (const Model& model :
         {load("a.fbx", fbx_triangle(100, 1)), load("a.FBX", fbx_triangle(1, 100)),
          load("a.dae", collada_triangle(1, 1, "Y_UP")), load("a.DAE", collada_triangle(100, 0.01, "Y_UP"))}) {
        EXPECT_TRUE(is_near(bounds_of_first_part(model).size(), {1, 2, 3}, 1e-4));
    }
}

TEST_F(FbxAndCollada, ZUpBecomesYUp) {
    for (const Model& model :
         {load("a.fbx", fbx_triangle(1, 100, true)), load("a.dae", collada_triangle(1, 1, "Z_UP"))}) {
        EXPECT_TRUE(is_near(bounds_of_first_part(model).min, {0, 0, -2}));
        EXPECT_TRUE(is_near(bounds_of_first_part(model).max, {1, 3, 0}));
    }
}

std::string with_replaced(std::string text, std::string_view old_text, std::string_view new_text) {
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST_F(FbxAndCollada, MapCoordinatesKeepTheirMillimetres) {
    const std::string dae = collada_triangle(1, 1, "Y_UP");
    for (const Model& model :
         {load("a.fbx", with_replaced(fbx_triangle(1, 100), "1,0,0, 0,2,0, 0,0,3",
                                      "612345.678,7,5400000.2, 612345.5,7.1,5400000.3, 612345.5,7,5400000.1")),
          load("a.dae", with_replaced(dae, "1 0 0  0 2 0  0 0 3",
                                      "612345.678 7 5400000.2  612345.5 7.1 5400000.3  612345.5 7 5400000.1")),
          load("a.dae",
               with_replaced(with_replaced(dae, "1 0 0  0 2 0  0 0 3", "0.178 0 0.1  0 0.1 0.2  0 0 0"), "<node>",
                             "<node><matrix>1 0 0 612345.5 0 1 0 7 0 0 1 5400000.1 0 0 0 1</matrix>"))}) {
        const Bounds bounds = bounds_of(drawables_at_rest(model));
        EXPECT_TRUE(is_near(bounds.min, {612345.5, 7, 5400000.1}));
        EXPECT_TRUE(is_near(bounds.max, {612345.678, 7.1, 5400000.3}));
    }
    EXPECT_EQ(warnings.text, "");
}

TEST_F(FbxAndCollada, PhongValuesMeanOtherThingsFromBlender) {
    folder.write("r.png", encode_png({1, 1, {51, 51, 51, 255}}));
    const auto material_from = [&](const std::string& creator, const std::string& connection) {
        std::string text =
            with_replaced(fbx_triangle(1, 100), "FBXVersion: 7400", "FBXVersion: 7400\nCreator: \"" + creator + '"');
        text = with_replaced(text, "        PolygonVertexIndex:", R"(LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0 } }
            Layer: 0 { LayerElement: {
                Type: "LayerElementMaterial"
                TypedIndex: 0 } }
            PolygonVertexIndex:)");
        text = with_replaced(text, "    AnimationStack:", R"(Material: 7, "Material::tar", "" {
            ShadingModel: "Phong"
            Properties70: {
                P: "SpecularColor", "Color", "", "A", 0.2,0.2,0.2
                P: "SpecularFactor", "Number", "", "A", 0.25
                P: "ShininessExponent", "Number", "", "A", 30
            } }
            Texture: 8, "Texture::r", "" {
                RelativeFilename: "r.png"
            }
            AnimationStack:)");
        return *first_part(load("a.fbx", with_replaced(text, "Connections: {",
                                                       "Connections: {\nC: \"OO\", 7, 2\n" + connection)))
                    .material;
    };
    const Material maya = material_from("FBX SDK", ""), blender = material_from("Blender (stable FBX IO)", "");
    EXPECT_TRUE(is_near({maya.specular, maya.roughness, 0}, {0.1, 0.5, 0}));
    EXPECT_TRUE(is_near({blender.specular, blender.roughness, 0}, {1, 1 - std::sqrt(0.3), 0}));
    EXPECT_EQ(material_from("Blender (stable FBX IO)", R"(C: "OP", 8, 7, "ShininessExponent")")
                  .metallic_roughness_texture.image->rgba[1],
              51);
    EXPECT_EQ(warnings.text, "");
    material_from("FBX SDK", R"(C: "OP", 8, 7, "DisplacementColor")");
    EXPECT_THAT(warnings.text, HasSubstr("the displacement map is ignored in the material \"tar\""));
}

TEST_F(FbxAndCollada, LinesAreKeptAndACameraIsNamedAsLost) {
    std::string text =
        with_replaced(collada_triangle(1, 1, "Y_UP"), "</mesh>",
                      R"(<lines count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>2 0</p></lines></mesh>)");
    text = with_replaced(text, "<library_geometries>",
                         R"(<library_cameras><camera id="c"><optics><technique_common><perspective>
        <yfov>40</yfov></perspective></technique_common></optics></camera></library_cameras><library_geometries>)");
    const DrawableList drawables = drawables_at_rest(load(
        "a.dae",
        with_replaced(text, "</visual_scene>", R"(<node id="eye"><instance_camera url="#c"/></node></visual_scene>)")));
    EXPECT_EQ(drawables.at(1)->mesh->topology, Topology::lines);
    EXPECT_EQ(drawables[1]->mesh->positions, (std::vector<glm::vec3>{{0, 0, 3}, {1, 0, 0}}));
    EXPECT_EQ(drawables[0]->material->color.r, 0.35f);
    EXPECT_THAT(warnings.text, HasSubstr("the camera \"eye\" is ignored"));
}

TEST_F(FbxAndCollada, FbxPivotsApplyOnceWhileANodeTurns) {
    struct Pivot {
        const char* name;
        const char* value;
        glm::dvec3 start, end;  ///< Of the corner at (1, 0, 0).
    };
    const Pivot pivots[] = {{"PreRotation", "90,0,0", {1, 0, 5}, {0, 0, 6}},
                            {"PostRotation", "0,90,0", {0, 0, 6}, {0, 0, 6}},
                            {"RotationPivot", "3,0,0", {1, 0, 5}, {3, -2, 5}},
                            {"GeometricTranslation", "2,0,0", {3, 0, 5}, {0, 3, 5}}};
    for (const auto& [name, value, start, end] : pivots) {
        const std::string properties = fmt::format(
            "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\", 0,0,5\n"
            "P: \"{}\", \"Vector3D\", \"Vector\", \"\", {}",
            name, value);
        Model model = load("a.fbx", fbx_triangle(1, 100, false, properties));
        EXPECT_TRUE(is_near(posed_mesh(model, 0).positions[0], start)) << name;
        EXPECT_TRUE(is_near(posed_mesh(model, 1).positions[0], end)) << name;
        model.clips.clear();
        EXPECT_TRUE(is_near(posed_mesh(model, 0).positions[0], start)) << name;
    }
}

TEST_F(FbxAndCollada, ABlenderRigPosesAsItsGltfDoes) {
    const Model gltf = load("rig.glb", fixture("rig.glb"));
    for (const char* name : {"rig.fbx", "rig.dae"}) {
        const Model other = load(name, fixture(name));
        EXPECT_EQ(other.clips.at(0).duration, 2);
        for (const double time : {0.0, 1.0, 1.5}) {
            const Mesh expected = posed_mesh(gltf, time), actual = posed_mesh(other, time);
            ASSERT_EQ(actual.triangle_count(), expected.triangle_count());
            for (size_t vertex = 0; vertex < actual.positions.size(); ++vertex) {
                float nearest = INFINITY;
                for (size_t i = 0; i < expected.positions.size(); ++i) {
                    nearest = std::min(nearest, glm::distance(actual.positions[vertex], expected.positions[i]) +
                                                    glm::distance(actual.normals[vertex], expected.normals[i]) / 100 +
                                                    glm::distance(actual.uvs[0][vertex], expected.uvs[0][i]));
                }
                EXPECT_LT(nearest, 1e-4) << name << " at " << time;
            }
        }
    }
    EXPECT_EQ(warnings.text, "");
}

TEST_F(FbxAndCollada, KeepBlendersMetalnessAndVertexColours) {
    for (const char* name : {"rig.glb", "rig.fbx", "rig.dae"}) {
        const auto [mesh, material] = first_part(load(name, fixture(name)));
        EXPECT_EQ(material->metallic, 0.75f) << name;
        EXPECT_TRUE(is_near(mesh->colors.at(0), {0.1, 0.3, 0.6}, 0.005)) << name;
    }
}

TEST_F(FbxAndCollada, DamagedFilesLoadOrAreRefusedByName) {
    std::mt19937 random(1);
    for (const std::string name : {"rig.fbx", "rig.dae"}) {
        const std::string whole = fixture(name);
        EXPECT_THAT(error_loading(name, whole.substr(0, whole.size() / 2)), HasSubstr(name));
        for (int trial = 0; trial < 40; ++trial) {
            std::string damaged = whole;
            for (int hit = 0; hit < 4; ++hit)
                damaged[random() % damaged.size()] = static_cast<char>('0' + random() % 10);
            EXPECT_THAT(error_loading(name, damaged), testing::AnyOf("", HasSubstr(name)));
        }
    }
}

TEST_F(FbxAndCollada, DebiansSamplesLoadUnlessTheManualListsThem) {
    if (!exists(kAssimpSamples)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const std::string manual = read_file(source_path("docs/models.md"));
    int loaded = 0;
    for (const char* format : {"OBJ", "Collada", "FBX", "PLY", "STL", "MD5"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(kAssimpSamples / format)) {
            const std::string extension = lowercase_extension(entry);
            if (extension.empty() ||
                std::string_view(".obj .dae .fbx .ply .stl .md5mesh").find(extension) == std::string::npos)
                continue;
            const std::string error = error_from([&] { load_model(entry); });
            const bool is_listed = manual.find('`' + entry.path().filename().string() + '`') != std::string::npos;
            EXPECT_EQ(error.empty(), !is_listed) << entry.path() << error;
            loaded += error.empty();
        }
    }
    EXPECT_GT(loaded, 60);
}

TEST_F(FbxAndCollada, MaxsPhysicalValuesAreRead) {
    if (!exists(kAssimpSamples)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const Material material = *first_part(load_model(kAssimpSamples / "FBX/maxPbrMaterial_metalRough.fbx")).material;
    EXPECT_EQ(glm::vec2(material.metallic, material.roughness), glm::vec2(0.25, 0.5));
}

TEST_F(FbxAndCollada, TexturesComeFromInsideAndBesideAFile) {
    if (!exists(kAssimpSamples)) GTEST_SKIP() << "assimp-testmodels is not installed";
    for (const char* name :
         {"FBX/embedded_ascii/box.FBX", "FBX/box_orphant_embedded_texture.fbx", "Collada/duck.dae"}) {
        EXPECT_TRUE(first_part(load_model(kAssimpSamples / name)).material->color_texture.image) << name;
    }
}

}  // namespace
}  // namespace dewdrop::test
