// OBJ, PLY, STL and MD5.

#include <algorithm>

#include "io/loading.hpp"

namespace dewdrop::test {
namespace {

using Import = Loading;

/// The sum of the triangles' areas along their normals, with none facing against it.
glm::dvec3 area_of(const Mesh& mesh) {
    glm::dvec3 sum(0);
    double total = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto at = [&](size_t corner) { return glm::dvec3(mesh.positions[mesh.indices[i + corner]]); };
        const glm::dvec3 area = glm::cross(at(1) - at(0), at(2) - at(0)) / 2.0;
        sum += area;
        total += glm::length(area);
    }
    EXPECT_NEAR(total, glm::length(sum), 1e-6 * total) << "triangles overlap";
    return sum;
}

/// As it is, as Windows and old Macs save it, and with tabs.
std::vector<std::string> spellings_of(const std::string& text) {
    const auto replaced = [&](char old, std::string_view by) {
        std::string result;
        for (const char letter : text) result += letter == old ? by : std::string_view(&letter, 1);
        return result;
    };
    return {text, "\xEF\xBB\xBF" + replaced('\n', "\r\n"), replaced('\n', "\r"), replaced(' ', "\t"),
            text.substr(0, text.size() - 1)};
}

TEST_F(Import, ObjGivesAPartForEachMaterial) {
    write_texture("größe/maps/wood.png");
    for (size_t spelling = 0; spelling < spellings_of("\n").size(); ++spelling) {
        folder.write("größe/HOUSE.MTL", spellings_of(fixture("house.mtl"))[spelling]);
        const std::vector<Part> parts =
            load("größe/a.OBJ", spellings_of(fixture("house.obj"))[spelling]).nodes.at(0).parts;
        ASSERT_EQ(warnings.text, "");
        ASSERT_EQ(parts.size(), 2);
        const auto& [wall, lamp] = parts[0];
        EXPECT_EQ(wall->positions, (std::vector<glm::vec3>{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}));
        EXPECT_EQ(wall->uvs[0], (std::vector<glm::vec2>{{0, 1}, {1, 1}, {0, 0.75}}));
        EXPECT_EQ(lamp->emission, glm::vec3(17, 12, 4));
        EXPECT_TRUE(lamp->color == glm::vec4(0.25, 0.25, 0.25, 0.5) && lamp->alpha_mode == AlphaMode::blend);

        const auto& [floor, oak] = parts[1];
        EXPECT_TRUE(is_near(area_of(*floor), {0, 3, 0}));
        EXPECT_TRUE(floor->normals.empty() && floor->uvs[0].empty()) << "it holds only what the file gave";
        EXPECT_EQ(glm::vec2(oak->specular, oak->roughness), glm::vec2(0, 0.5));
        EXPECT_EQ(oak->color_texture.image->rgba, small_bitmap().rgba);
        EXPECT_EQ(oak->color_texture.transform * glm::vec3(0.25, 0.75, 1), glm::vec2(1, 0.5));
    }
}

TEST_F(Import, ObjKeepsItsObjectsAndGroupsApart) {
    const Model model = load("kit.obj",
                             "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ng empty\ng lid\nf 1 2 3\n"
                             "o hull\ng hull\nf 1 2 3\no hull\nf 1 2 3\n"
                             "o cart\ng left wheel\nf 1 2 3\ng axle\nf 1 2 3\ng left wheel\nf 1 2 3\n");
    std::vector<std::string> nodes;
    nodes.reserve(model.nodes.size());
    for (const Node& node : model.nodes) {
        nodes.push_back(fmt::format("{}/{}:{}", node.parent ? model.nodes[*node.parent].name : "", node.name,
                                    node.parts.empty() ? 0 : node.parts[0].mesh->triangle_count()));
    }
    EXPECT_THAT(nodes,
                ElementsAre("/kit:1", "/lid:1", "/hull:1", "/hull:1", "/cart:0", "cart/left wheel:2", "cart/axle:1"));
    EXPECT_EQ(model.nodes[0].parts[0].material, model.nodes[6].parts[0].material);
}

TEST_F(Import, ObjIsSmoothAcrossTheBorderBetweenGroups) {
    const Model roof = load("a.obj", "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns 1\ng a\nf 1 2 3\ng b\nf 2 1 4");
    for (const Node& node : roof.nodes) EXPECT_TRUE(is_near(node.parts.at(0).mesh->normals.at(0), {0, 1, 0}));
}

TEST_F(Import, ConcavePolygonsAreCoveredExactly) {
    std::string comb = "v 200 0 0\n", face = "f 1";
    for (int tooth = 200; tooth >= 0; --tooth) {
        comb += fmt::format("v {} {} 0\n", tooth, tooth % 2 == 0 ? 9 : 1);
        face += fmt::format(" {}", 202 - tooth);
    }
    EXPECT_TRUE(is_near(area_of(*first_part(load("a.obj", comb + "v 0 0 0\n" + face + " 203")).mesh), {0, 0, 1000}));
    const std::string frame =
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5";
    EXPECT_TRUE(is_near(area_of(*first_part(load("a.obj", frame)).mesh), {0, 0, 8}));
}

TEST_F(Import, MissingNormalsFollowSmoothingGroupsOrCreases) {
    const auto vertices_in_roof = [&](double ridge, std::string_view first, std::string_view second) {
        const std::string text =
            fmt::format("v 0 {0} 0\nv 0 {0} 1\nv 1 0 0\nv -1 0 0\n{1}\nf 1 2 3\n{2}\nf 2 1 4", ridge, first, second);
        return first_part(load("a.obj", text)).mesh->normals.size();
    };
    EXPECT_EQ(vertices_in_roof(0.1, "", ""), 4);
    EXPECT_EQ(vertices_in_roof(1, "", ""), 6);
    EXPECT_EQ(vertices_in_roof(1, "s 1", ""), 4);
    EXPECT_EQ(vertices_in_roof(0.1, "s 1", "s 2"), 6);
}

TEST_F(Import, MtlMirrorsGlassAndPhysicalValues) {
    const Material mirror = mtl_material("Kd 0.01 0.01 0.01\nKs 1 0.5 0.25\nillum 5");
    EXPECT_TRUE(mirror.metallic == 1 && mirror.roughness == 0 && mirror.color == glm::vec4(1, 0.5, 0.25, 1));
    const Material glass = mtl_material("Ni 2.5\nillum 7");
    EXPECT_TRUE(glass.transmission == 1 && glass.thickness > 0 && glass.ior == 2.5f);
    const Material physical = mtl_material("Ns 500\nPr 0.75\nPm 0.25\nTr 1");
    EXPECT_TRUE(physical.roughness == 0.75f && physical.metallic == 0.25f && physical.alpha_mode == AlphaMode::opaque);
}

TEST_F(Import, MtlFromBlenderKeepsItsMetalnessAndRoughness) {
    const auto material_after = [&](const std::string& heading, const std::string& model) {
        folder.write("a.mtl", heading + "\nnewmtl m\nNs 562.5\nKa 0.75 0.75 0.75\nKd 0.9 0.6 0.2\nillum " + model);
        return *first_part(load("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")).material;
    };
    const Material gold = material_after("# Blender 3.4.1 MTL File: 'None'", "3");
    EXPECT_EQ(glm::vec2(gold.metallic, gold.roughness), glm::vec2(0.75, 0.25));
    EXPECT_EQ(material_after("# Blender 3.4.1 MTL File: 'None'", "2").metallic, 0);
    EXPECT_EQ(material_after("# Blender MTL File: 'None'", "3").metallic, 0);
}

TEST_F(Import, MtlMapsAreRepackedForGltf) {
    write_texture("red and blue.png");
    folder.write("ramp.png",
                 encode_png({4, 1, {0, 0, 0, 255, 80, 80, 80, 255, 160, 160, 160, 255, 240, 240, 240, 255}}));
    folder.write("flat.png", encode_png({1, 1, {128, 128, 255, 255}}));
    const Material material = mtl_material(
        "map_Kd D:\\art\\Red and Blue.png\nmap_d ./red and blue.png\nmap_Pr ramp.png\nbump -bm 2 ramp.png");
    ASSERT_EQ(warnings.text, "");
    EXPECT_THAT(material.color_texture.image->rgba, ElementsAre(255, 0, 0, 255, 0, 0, 255, 0));
    EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(material.metallic_roughness_texture.image->rgba[5], 80);
    EXPECT_LT(material.normal_texture.image->rgba[4], 128) << "ground that rises to the right faces left";
    EXPECT_EQ(material.normal_scale, 2);
    EXPECT_THAT(mtl_material("map_Bump flat.png").normal_texture.image->rgba, ElementsAre(128, 128, 255, 255));
}

TEST_F(Import, ObjWarnsOfWhatIsMissing) {
    load("a.obj", fixture("house.obj"));
    EXPECT_THAT(warnings.text, HasSubstr("house.mtl is missing"));
    folder.write("house.mtl", fixture("house.mtl"));
    load("a.obj", fixture("house.obj"));
    EXPECT_THAT(warnings.text, HasSubstr("wood.png is left out"));
    load("a.obj", fixture("house.obj") + "f\u00a01 2 3");
    EXPECT_THAT(warnings.text, HasSubstr("line 20, and any like it, is not OBJ"));
}

TEST_F(Import, PlyIsTheSameAsTextAndInEitherByteOrder) {
    const auto binary = [](std::string_view order) {
        std::string bytes = fixture("quad.ply");
        bytes.resize(bytes.find("end_header\n") + 11);
        bytes.replace(bytes.find("ascii"), 5, fmt::format("binary_{}_endian", order));
        const auto add = [&]<typename T>(const std::vector<T>& values) {
            for (const T value : values) {
                std::string one = bytes_of<T>({value});
                if (order == "big") std::ranges::reverse(one);
                bytes += one;
            }
        };
        for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
            add(std::vector{corner.x, corner.y, 0.0f});
            add(std::vector<uint8_t>{255, 0, 188});
        }
        bytes += '\4';
        add(std::vector{0, 1, 2, 3});
        bytes += '\10';
        add(std::vector<float>{0, 0, 1, 0, 1, 1, 0, 1, 7});
        return bytes;
    };
    std::vector<std::string> files = spellings_of(fixture("quad.ply"));
    files.insert(files.end(), {binary("little"), binary("big")});
    for (const std::string& bytes : files) {
        const Mesh mesh = *first_part(load("a.ply", bytes)).mesh;
        EXPECT_TRUE(is_near(area_of(mesh), {0, 0, 1}));
        EXPECT_EQ(mesh.uvs[0], (std::vector<glm::vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}));
        EXPECT_TRUE(is_near(mesh.colors.at(3), {1, 0, 0.5029}, 1e-4));
    }
    EXPECT_THAT(error_loading("a.ply", files.back().substr(0, files.back().size() - 1)), HasSubstr("truncated"));
}

TEST_F(Import, StlIsTheSameAsTextAndAsBinaryThatSaysSolid) {
    std::string binary = fmt::format("{:80}", "solid") + bytes_of<uint32_t>({2});
    binary += bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + "..";
    binary += bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0}) + "..";
    std::vector<std::string> files = spellings_of(fixture("quad.stl"));
    files.push_back(binary);
    for (const std::string& bytes : files) {
        const Mesh mesh = *first_part(load("a.stl", bytes)).mesh;
        EXPECT_TRUE(is_near(area_of(mesh), {0, 0, 1}));
        EXPECT_EQ(mesh.positions.size(), 4);
    }
    EXPECT_THAT(error_loading("a.stl", binary.substr(0, 150)), HasSubstr("truncated"));
}

TEST_F(Import, Md5IsSkinnedUprightInMetresWithEveryClipBesideIt) {
    write_texture("cloth_d.png");
    for (size_t spelling = 0; spelling < spellings_of("\n").size(); ++spelling) {
        for (const char* name : {"a wave.MD5ANIM", "flag.md5anim"})
            folder.write(name, spellings_of(fixture("wave.md5anim"))[spelling]);
        const Model model = load("flag.MD5MESH", spellings_of(fixture("flag.md5mesh"))[spelling]);
        ASSERT_EQ(warnings.text, "");
        ASSERT_EQ(model.clips.size(), 2);
        EXPECT_TRUE(model.clips[0].name == "flag" && model.clips[1].name == "a wave" &&
                    model.clips[1].duration == 0.5f);
        EXPECT_TRUE(first_part(model).material->color_texture.image);

        const Mesh start = posed_mesh(model, 0), end = posed_mesh(model, 0.5);
        EXPECT_TRUE(is_near(start.positions[2], {2.54, 2.54, 0}));
        EXPECT_TRUE(is_near(glm::normalize(area_of(start)), {0, 0, 1}));
        EXPECT_TRUE(is_near(start.normals[0], {0, 0, 1}));
        EXPECT_TRUE(is_near(end.positions[1], {0, 5.08, 0}));
        EXPECT_TRUE(is_near(end.positions[2], {1.27, 3.81, 1.27}));
    }
}

TEST_F(Import, Md5LeavesOutClipsOfOtherSkeletons) {
    std::string other = fixture("wave.md5anim");
    folder.write("other.md5anim", other.replace(other.find("foot"), 4, "hoof"));
    EXPECT_TRUE(load("flag.md5mesh", fixture("flag.md5mesh")).clips.empty());
    EXPECT_THAT(warnings.text, HasSubstr("other.md5anim is left out"));
}

TEST_F(Import, EveryTruncationIsRefused) {
    const std::pair<std::string, std::string> endings[] = {
        {"quad.ply", "7"}, {"quad.stl", "d a square"}, {"flag.md5mesh", "}"}};
    for (const auto& [name, ending] : endings) {
        const std::string whole = fixture(name);
        for (size_t size = 0; size <= whole.rfind(ending); ++size)
            ASSERT_THAT(error_loading(name, whole.substr(0, size)), HasSubstr(name)) << size;
    }
    const std::string clip = fixture("wave.md5anim");
    for (size_t size = 0; size <= clip.rfind('}'); ++size) {
        folder.write("wave.md5anim", clip.substr(0, size));
        ASSERT_THAT(error_loading("flag.md5mesh", fixture("flag.md5mesh")), HasSubstr("wave.md5anim")) << size;
    }
}

TEST_F(Import, BadContentsGetTheLineAndTheCause) {
    struct Change {
        std::string file, old_text, new_text, message;
    };
    const Change changes[] = {
        {"house.obj", "v 1 0 2", "v 1 0,5 2", R"(line 5: expected a number, found "0,5")"},
        {"house.obj", "v 1 0 2", "v 1 nan 2", "line 5: nan is NaN"},
        {"house.obj", "v 1 0 2", "v 1 0", "line 5: the line ends too soon"},
        {"house.obj", "2 3 4", "2 3 8", "line 17: index 8 is out of range: there are 7 positions"},
        {"house.obj", "2 3 4", "2 3 0", "line 17: index 0 is out of range"},
        {"house.obj", "v 1 0 2", "v 1 1e999 2", "line 5: 1e999 is too large"},
        {"house.obj", "v 1 0 2", "v 1 -1e20 2", "line 5: -1e+20 is too large: a coordinate is at most 1e+18"},
        {"house.obj", "2 3 4", "2 3 99999999999999999999", "line 17: 99999999999999999999 is too large"},
        {"house.obj", "# An", std::string("\xFF\xFE#\0", 4), "save it as UTF-8"},
        {"quad.ply", "vertex 4", "vertex 2000000000", "cannot hold 2000000000"},
        {"quad.ply", "4 0 1 2 3", "4 0 1 2 4", "line 21: face 0: index 4 is out of range"},
        {"quad.ply", "1 1 0 255", "1 nan 0 255", "NaN"},
        {"quad.ply", "1 1 0 255", "1 1e39 0 255", "line 19: vertex 2: 1e+39 is too large"},
        {"quad.stl", "solid", "?solid", R"(line 1: expected "solid", found "?solid")"},
        {"quad.stl", "outer loop", "outer\xC2\xA0loop", R"(line 3: expected "outer", found "outer\xC2\xA0loop")"},
        {"quad.stl", "vertex 1 0 0", "vertex 1 0 0;", R"(line 5: expected a number, found "0;")"},
        {"quad.stl", "vertex 1 0 0", "vertex 1 0 inf", "line 5: inf"},
        {"flag.md5mesh", "numverts 3", "numverts 2000000000", "line 14: it is truncated"},
        {"flag.md5mesh", "tri 0 0 1 2", "tri 0 0 1 3", "line 19: 3 is out of range"},
        {"flag.md5mesh", "weight 1 1", "weight 1 2", "line 22: 2 is out of range"},
        {"flag.md5mesh", ") 2 2", ") 3 2", "the weights of vert 2 are out of range"},
        {"flag.md5mesh", "end\" 0", "end\" 1", "line 9: 1 is out of range"},
        {"flag.md5mesh", "Version 10", "Version 6", "version 6"},
    };
    for (const auto& [file, old_text, new_text, message] : changes) {
        std::string text = fixture(file);
        EXPECT_THAT(error_loading(file, text.replace(text.find(old_text), old_text.size(), new_text)),
                    AllOf(HasSubstr(file), HasSubstr(message)));
    }
}

TEST(CornellBoxes, HaveTheirPublishedTrianglesAndALamp) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const auto& [name, expected] : {std::pair{"Original", 36}, {"Sphere", 2188}}) {
        const Model model = load_model(shared_path(fmt::format("data/mesh/cornell/CornellBox-{}.obj", name)));
        size_t triangles = 0, glowing = 0;
        for (const Node& node : model.nodes) {
            for (const auto& [mesh, material] : node.parts) {
                triangles += mesh->triangle_count();
                glowing += material->emission.r > 0 ? mesh->triangle_count() : 0;
            }
        }
        EXPECT_EQ(triangles, expected);
        EXPECT_EQ(glowing, 2);
    }
}

}  // namespace
}  // namespace dewdrop::test
