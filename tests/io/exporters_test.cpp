// OBJ, PLY and STL as particular programs write them.

#include <random>

#include "io/loading.hpp"
#include "scene/stage/rest_drawables.hpp"

namespace dewdrop::test {
namespace {

using Exporters = Loading;

constexpr const char* kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

std::string ply_text(const std::string& header, const std::string& data) {
    return "ply\nformat ascii 1.0\n" + header + "\nend_header\n" + data + '\n';
}

const std::string kPlyXyz = "property double x\nproperty double y\nproperty double z\n";

TEST_F(Exporters, RefractionIsWhatKsLeavesOfTf) {
    for (const std::string model : {"6", "7"}) {
        const Material cinema = mtl_material("Kd 0.1 0.7 0.2\nKs 1 1 1\nNs 30\nillum " + model);
        EXPECT_TRUE(cinema.transmission == 0 && cinema.metallic == 0 && cinema.color == glm::vec4(0.1f, 0.7f, 0.2f, 1));
        const Material bottle = mtl_material("illum " + model + "\nKd 0 0 0\nKs 0.2 0.2 0.2\nTf 0.5 1 0.25");
        EXPECT_TRUE(is_near(bottle.color * bottle.transmission, {0.4, 0.8, 0.2}));
        const Material milk = mtl_material("illum " + model + "\nKd 0.3 0.3 0.3\nKs 0.5 0.5 0.5");
        EXPECT_TRUE(is_near(milk.color * (1 - milk.transmission), glm::dvec3(0.3)));
        EXPECT_TRUE(is_near(milk.color * milk.transmission, glm::dvec3(0.5)));
    }
}

TEST_F(Exporters, TfIsOpacityOnlyAsMayaWritesIt) {
    EXPECT_EQ(mtl_material("illum 4\nKd 0.5 0.5 0.5\nTf 1 1 1\nNi 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(mtl_material("illum 4\nKd 0.5 0.5 0.5\nTf 0.25 0.25 0.25\nNi 1").color.a, 0.25f);
    EXPECT_EQ(mtl_material("d 0.75\nTr 0.25\nTf 0.5 0.5 0.5\nillum 2").color.a, 0.75f);
}

TEST_F(Exporters, MapNsIsRoughnessFromBlenderAndOtherwiseScalesTheExponent) {
    folder.write("dark.png", encode_png({1, 1, {51, 51, 51, 255}}));
    folder.write("light.png", encode_png({2, 1, {204, 204, 204, 255, 0, 0, 0, 255}}));
    for (const char* heading : {"# Blender 4.2.0 MTL File: 'a.blend'", "# Blender MTL File: 'None'"}) {
        const Material material = mtl_material("map_Ns dark.png\nmap_refl light.png\nmap_Ks dark.png", heading);
        EXPECT_THAT(material.metallic_roughness_texture.image->rgba, ElementsAre(255, 51, 204, 255, 255, 51, 0, 255));
        EXPECT_EQ(glm::vec3(material.metallic, material.roughness, material.specular), glm::vec3(1));
        EXPECT_EQ(material.specular_texture.image->rgba[3], 102);
    }
    EXPECT_EQ(warnings.text, "");
    // A fifth of 150 is 30, and (2 / 32)^(1/4) is a half.
    EXPECT_NEAR(mtl_material("Ns 150\nmap_Ns dark.png").metallic_roughness_texture.image->rgba[1], 127.5, 0.5);
}

TEST_F(Exporters, WhatAMaterialLosesIsNamed) {
    write_texture("a.png");
    mtl_material("map_Kd a.png\nmap_Ka a.png\nPs 0\nPc 0.000\nmap_d -mm 0 1 -imfchan l a.png\nsharpness 60");
    EXPECT_EQ(warnings.text, "");
    mtl_material(
        "disp a.png\nrefl -type sphere a.png\nmap_Ka a.png\nmap_Ps a.png\nPc 0.5\nKd spectral a.rfl\nbump -mm 0 4 "
        "a.png");
    for (const std::string name : {"disp", "refl", "map_Ka", "map_Ps", "Pc", "Kd spectral", "-mm"})
        EXPECT_THAT(warnings.text, HasSubstr(": " + name + " is ignored in the material \"m\""));
    load("a.obj", std::string(kSquare) + "f 1 2 3\ncstype bezier\nsurf 0 1 0 1 1 2 3 4\nend");
    EXPECT_THAT(warnings.text, HasSubstr("\"surf\" statements are ignored"));
}

TEST_F(Exporters, AHashMayBeInANameOrStartAComment) {
    write_texture("Map #3.png");
    folder.write(
        "kit #1.mtl",
        "newmtl Material #7\nKd 0.1\nmap_Ke Map #3.png #glow\nnewmtl Material #8\nKd 0.2\nnewmtl oak # boards\nKd 0.3\n"
        "newmtl #4\nKd 0.4\nbump Map #3.png -bm 0.5\nnewmtl pine\nKd 0.5");
    std::string text = std::string("mtllib kit #1.mtl\n") + kSquare;
    for (const std::string name : {"Material #7", "Material #8 # again", "oak", "#4", "pine #knotty"})
        text += fmt::format("g {0}\nusemtl {0}\nf 1 2 3\n", name);
    std::vector<std::string> seen;
    for (const Node& node : load("a.obj", text).nodes) {
        const Material& material = *node.parts.at(0).material;
        seen.push_back(fmt::format("{}={}", material.name, material.color.r));
    }
    EXPECT_THAT(seen, ElementsAre("Material #7=0.1", "Material #8=0.2", "oak=0.3", "#4=0.4", "pine=0.5"));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Exporters, NormalsAndUvsThatAreNotThereAreDoneWithout) {
    for (const char* corner : {"1/9/9", "1/0/0", "1/-3/-3", "1/99999999999/99999999999"}) {
        warnings.text.clear();
        const Mesh mesh = *first_part(load("a.obj", fmt::format("{}f {} 2/1/1 3/1/1", kSquare, corner))).mesh;
        EXPECT_TRUE(mesh.uvs[0].empty());
        EXPECT_THAT(mesh.normals, testing::Each(glm::vec3(0, 0, 1)));
        EXPECT_THAT(warnings.text, AllOf(HasSubstr("3 corners refer to normals"), HasSubstr("texture coordinates")));
    }
    warnings.text.clear();
    const Mesh later =
        *first_part(load("a.obj", std::string(kSquare) + "f 1//1 2//1 3//2\nvn 1 0 0\nvn -1.#IND00 1.#QNAN 1e-999"))
             .mesh;
    EXPECT_THAT(later.normals, ElementsAre(glm::vec3(1, 0, 0), glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Exporters, MapCoordinatesKeepTheirMillimetresThroughEveryOutput) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> anywhere(-2e7, 2e7), nearby(0, 0.3);
    for (int trial = 0; trial < 10; ++trial) {
        const glm::dvec3 place{anywhere(random), anywhere(random), anywhere(random) / 1e4};
        std::vector<glm::dvec3> corners;
        std::string obj, ply, stl = "solid\nfacet normal 0 0 0\nouter loop\n";
        for (int i = 0; i < 3; ++i) {
            const glm::dvec3& at =
                corners.emplace_back(place + glm::dvec3{nearby(random), nearby(random), nearby(random)});
            const std::string line = fmt::format("{} {} {}\n", at.x, at.y, at.z);
            obj += "v " + line, ply += line, stl += "vertex " + line;
        }
        const std::string vertices = "element vertex 3\n" + kPlyXyz;
        // The second object is half a world away.
        for (const Model& model :
             {load("a.obj", obj + "f 1 2 3"), load("a.obj", obj + "f 1 2 3\no far\n" + kSquare + "f 4 5 6"),
              load("a.ply",
                   ply_text(vertices + "element face 1\nproperty list uchar int vertex_indices", ply + "3 0 1 2")),
              load("a.ply", ply_text(vertices, ply)), load("a.stl", stl + "endloop\nendfacet\nendsolid")}) {
            for (const Model& kept : {model, converted(model, "b.glb"), converted(model, "b.dew"),
                                      model.nodes.size() == 1 ? converted(model, "b.ply") : model}) {
                const auto drawable = drawables_at_rest(kept).at(0);
                for (int i = 0; i < 3; ++i)
                    EXPECT_TRUE(is_near(drawable->transforms[0] * glm::dvec4(drawable->mesh->positions[i], 1),
                                        corners[i], 1e-6));
            }
        }
    }
}

TEST_F(Exporters, FacesGivenBackToBackBecomeSingleSided) {
    folder.write("a.mtl", "newmtl back\nKd 1 1 1\nnewmtl front\nKd 1 0 0");
    const auto parts_of = [&](const std::string& faces) {
        std::vector<std::string> parts;
        for (const Node& node : load("a.obj", fmt::format("mtllib a.mtl\n{}v 0 0 1\n{}", kSquare, faces)).nodes) {
            for (const auto& [mesh, material] : node.parts)
                parts.push_back(
                    fmt::format("{} {}x{}", material->name, mesh->triangle_count(), material->double_sided ? 2 : 1));
        }
        return parts;
    };
    // The two sides of the square are cut along different diagonals.
    EXPECT_THAT(parts_of("usemtl front\nf 1 2 3 4\nusemtl back\nf 4 3 2 1"), ElementsAre("back 2x1", "front 2x1"));
    EXPECT_THAT(parts_of("g a\nusemtl front\nf 1 2 3\ng b\nusemtl back\nf 3 2 1"),
                ElementsAre("front 1x1", "back 1x1"));
    EXPECT_THAT(parts_of("usemtl front\nf 1 2 3 4\nf 1 2 5\nusemtl back\nf 4 3 2 1"),
                ElementsAre("back 2x1", "front 1x2", "front 2x1"));
    EXPECT_THAT(parts_of("usemtl front\nf 1 2 3\nusemtl back\nf 4 3 1"), ElementsAre("back 1x2", "front 1x2"))
        << "they share only an edge";
    EXPECT_THAT(parts_of("v 0 0 -1\nusemtl front\nf 1 4 2\nf 1 2 5\nf 2 4 5\nf 4 1 5\nusemtl back\nf 1 2 4\nf 2 1 6\nf "
                         "4 2 6\nf 1 4 6"),
                ElementsAre("back 4x2", "front 4x2"))
        << "solids that touch stay whole";

    const Mesh smooth = *first_part(load("a.obj", std::string(kSquare) + "s 1\nf 1 2 3\nf 3 2 1")).mesh;
    EXPECT_EQ(smooth.normals.at(smooth.indices[0]), glm::vec3(0, 0, 1));
    EXPECT_EQ(smooth.normals.at(smooth.indices[3]), glm::vec3(0, 0, -1));
}

TEST_F(Exporters, ObjHasPointsAndLines) {
    const std::vector<Part> parts = load("a.obj", std::string(kSquare) + "l 1 2 3\np 4 1\nf 1 2 3").nodes.at(0).parts;
    ASSERT_EQ(parts.size(), 3);
    EXPECT_EQ(parts[0].mesh->topology, Topology::lines);
    EXPECT_EQ(parts[0].mesh->positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 1, 0}}));
    EXPECT_TRUE(parts[1].mesh->topology == Topology::points && parts[1].mesh->positions.size() == 2);

    const auto [cloud, material] = first_part(load("a.obj", "v 0 0 0 1 1 1\nv 1 0 0 255 0 0"));
    EXPECT_TRUE(cloud->topology == Topology::points && material->unlit);
    EXPECT_TRUE(is_near(cloud->colors.at(0), glm::dvec3(1 / 255.0 / 12.92))) << "1 of 255, as the other shows";
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Exporters, APlyCloudKeepsItsColoursAndDropsWhatWasNotSeen) {
    const auto [mesh, material] =
        first_part(load("a.ply", ply_text("element vertex 3\n" + kPlyXyz +
                                              "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty "
                                              "uchar alpha\nelement face 0\nproperty list uchar int vertex_indices",
                                          "1 2 3 255 0 188 0\nnan nan nan 0 0 0 0\n4 5 6 0 255 0 0")));
    EXPECT_EQ(mesh->topology, Topology::points);
    EXPECT_EQ(mesh->positions, (std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}}));
    EXPECT_TRUE(is_near(mesh->colors.at(0) * material->color, {1, 0, 0.5029}, 1e-4));
    EXPECT_TRUE(material->unlit && mesh->colors[0].a == 1);
    EXPECT_THAT(warnings.text, HasSubstr("1 points are NaN"));
}

TEST_F(Exporters, PlyHasStripsEdgesAndMeshLabsSeveralTextures) {
    const std::string vertices = "element vertex 4\n" + kPlyXyz, square = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
    const std::vector<Part> parts =
        load("a.ply", ply_text(vertices + "element tristrips 1\nproperty list int int vertex_indices\n"
                                          "element edge 1\nproperty int vertex1\nproperty int vertex2",
                               square + "7 0 1 2 3 -1 0 1\n0 3"))
            .nodes.at(0)
            .parts;
    EXPECT_EQ(parts.at(0).mesh->triangle_count(), 2);
    EXPECT_THAT(parts[0].mesh->normals, testing::Each(glm::vec3(0, 0, 1)));
    EXPECT_EQ(parts.at(1).mesh->positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 1, 0}}));

    write_texture("a.png");
    folder.write("b.png", encode_png({1, 1, {1, 2, 3, 255}}));
    const Model atlas = load("a.ply", ply_text("comment TextureFile a.png\ncomment TextureFile b.png\n" + vertices +
                                                   "element face 2\nproperty list uchar int vertex_indices\nproperty "
                                                   "list uchar float texcoord\nproperty int texnumber",
                                               square + "3 0 1 2 6 0 0 1 0 0 1 1\n3 2 1 3 6 0 0 1 0 0 1 0"));
    EXPECT_EQ(atlas.nodes.at(0).parts.at(0).material->color_texture.image->width, 1);
    EXPECT_EQ(atlas.nodes[0].parts.at(1).material->color_texture.image->width, 2);
}

TEST_F(Exporters, StlHasColoursInBothConventionsAndANodeForEachSolid) {
    const auto colors_of = [&](const std::string& header, uint16_t bits) {
        return first_part(load("a.stl", fmt::format("{:80}", header) + bytes_of<uint32_t>({1}) +
                                            bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) +
                                            bytes_of<uint16_t>({bits})))
            .mesh->colors;
    };
    const std::string magics("COLOR=\0\xff\0\xff", 10);
    EXPECT_EQ(colors_of(magics, 0x001f).at(0), glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(colors_of(magics, 0x8000).at(0), glm::vec4(0, 1, 0, 1));
    EXPECT_EQ(colors_of("VisCAM", 0x801f).at(0), glm::vec4(0, 0, 1, 1));
    EXPECT_TRUE(colors_of("plain", 0x2020).empty() && colors_of(magics, 0).empty());

    const std::string facet =
        "\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
    const Model duct = load("a.stl", "solid inlet" + facet + "solid side wall" + facet);
    EXPECT_EQ(duct.nodes.at(0).name + ',' + duct.nodes.at(1).name, "inlet,side wall");
}

TEST_F(Exporters, AModelWithNoMaterialsIsTheSameGreyInEveryFormat) {
    const Model obj = load("a.obj", std::string(kSquare) + "f 1 2 3");
    for (const Model& model :
         {obj, load("a.stl", fixture("quad.stl")), load("a.glb", GltfFile::with_triangle().as_glb(one_primitive())),
          converted(obj, "b.glb")}) {
        EXPECT_EQ(first_part(model).material->color, glm::vec4(0.35f, 0.35f, 0.35f, 1));
        EXPECT_EQ(first_part(model).material->metallic, 0);
    }
}

}  // namespace
}  // namespace dewdrop::test
