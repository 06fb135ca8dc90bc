// FBX and COLLADA, and the process that they are read in.

#include <csignal>
#include <random>

#include <dewdrop/bounds.hpp>

#include "io/assimp/child_process.hpp"
#include "io/loading.hpp"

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

TEST_F(FbxAndCollada, TexturesComeFromInsideAndBesideAFile) {
    if (!exists(kAssimpSamples)) GTEST_SKIP() << "assimp-testmodels is not installed";
    for (const char* name :
         {"FBX/embedded_ascii/box.FBX", "FBX/box_orphant_embedded_texture.fbx", "Collada/duck.dae"}) {
        EXPECT_TRUE(first_part(load_model(kAssimpSamples / name)).material->color_texture.image) << name;
    }
}

TEST(ChildProcess, ReturnsResultsAndSurvivesAnyFailure) {
    const auto outcome_of = [](const std::function<std::string()>& work) {
        std::string result;
        const std::string error = error_from([&] { result = run_in_child_process(work, {64 << 20, 1}); });
        return error.empty() ? result : "error: " + error;
    };
    EXPECT_EQ(outcome_of([] { return std::string(1 << 20, 'a'); }), std::string(1 << 20, 'a'));
    EXPECT_EQ(outcome_of([]() -> std::string { throw Error("no luck"); }), "error: no luck");
    EXPECT_THAT(outcome_of([] { return std::to_string(std::raise(SIGSEGV)); }), HasSubstr("crashed"));
    EXPECT_THAT(outcome_of([] { return std::string(1 << 30, 'a'); }).substr(0, 80), HasSubstr("error"));
    const auto spin = []() -> std::string {
        for (volatile bool forever = true; forever;) continue;
        return "";
    };
    EXPECT_THAT(outcome_of(spin), HasSubstr("did not end within 1 seconds"));
}

}  // namespace
}  // namespace dewdrop::test
