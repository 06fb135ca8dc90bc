// What files say about their own look, as it comes out in each mode.

#include <glm/vec2.hpp>

#include <dewdrop/image.hpp>

#include "cli/command_line.hpp"
#include "support/gltf_file.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

class ImportedLooks : public CommandLine, public testing::WithParamInterface<std::string> {
protected:
    Image image_of(const std::string& arguments, const std::string& name = "a.exr") const {
        render(arguments + " -o a.exr --mode " + GetParam());
        return load_image(folder / name);
    }

    static glm::dvec3 color_at(const Image& image, uint32_t x, uint32_t y) {
        return {image.at(x, y)[0], image.at(x, y)[1], image.at(x, y)[2]};
    }

    /// A square from -1 to 1 in X and Y, with UVs, as accessors 0 and 1.
    static GltfFile square() {
        GltfFile file;
        file.add("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0});
        file.add("VEC2", {0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0});
        return file;
    }
};

TEST_P(ImportedLooks, FacesGivenBackToBackShowTheSideThatFacesTheCamera) {
    folder.write("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1");
    folder.write(
        "a.obj",
        "mtllib a.mtl\nv -9 -9 1\nv 9 -9 -1\nv 9 9 -1\nv -9 9 1\nusemtl back\nf 4 3 2 1\nusemtl front\nf 1 2 3 4");
    for (const int side : {1, -1}) {
        const Image albedo =
            image_of(fmt::format("a.obj --passes albedo --set 'camera={{position=[0,0,{}],target=[0,0,0]}}'", 3 * side),
                     "a.albedo.exr");
        for (uint32_t pixel = 0; pixel < 48 * 32; ++pixel)
            ASSERT_TRUE(is_near(color_at(albedo, pixel % 48, pixel / 48), {side > 0, 0, side < 0}, 0.01));
    }
}

TEST_P(ImportedLooks, ACameraKeepsItsWholeFrameAndSeesNothingPastItsFarPlane) {
    // A red square at the frame's right edge, and a wall behind the far plane.
    folder.write(
        "a.glb",
        square().as_glb(
            R"("nodes": [{"camera": 0}, {"mesh": 0, "translation": [7, 0, -2]}, {"mesh": 0, "translation": [0, 0, -6], "scale": [99, 99, 1]}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 1, "znear": 1, "zfar": 5}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])"));
    const Image depth = image_of("a.glb --passes depth", "a.depth.exr");
    EXPECT_NEAR(*depth.at(47, 16), 2, 1e-4);
    EXPECT_EQ(*depth.at(40, 16), 0);
    for (const auto& [setting, size] : {std::pair("", glm::uvec2(1280, 160)), {"--set render.size=[9,7]", {9, 7}}}) {
        ASSERT_EQ(run(fmt::format("render a.glb -o a.png --spp 1 --mode {} {}", GetParam(), setting)).status, 0);
        const Bitmap picture = load_bitmap(folder / "a.png");
        EXPECT_EQ(glm::uvec2(picture.width, picture.height), size);
    }
}

TEST_P(ImportedLooks, AFlatMeshWithANormalMapTurnsWithItsMorph) {
    save_bitmap(folder / "n.png", {1, 1, {128, 128, 255, 255}});
    GltfFile file = square();
    file.add("VEC3", {0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 2, 0, 0, -2});
    folder.write(
        "a.glb",
        file.as_glb(R"("nodes": [{"mesh": 0, "weights": [0.5]}], "materials": [{"normalTexture": {"index": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0, "targets": [{"POSITION": 2}]}]}],
        "textures": [{"source": 0}], "images": [{"uri": "n.png"}])"));
    const Image normals =
        image_of("a.glb --passes normal --set 'camera={position=[0,0,4],target=[0,0,0]}'", "a.normal.exr");
    EXPECT_TRUE(is_near(color_at(normals, 24, 16), glm::normalize(glm::dvec3(-1, 0, 1)), 0.01));
}

TEST_P(ImportedLooks, ANearestFilterNeverBlendsTexels) {
    Bitmap stripes{256, 1};
    for (int x = 0; x < 256; ++x)
        stripes.rgba.insert(stripes.rgba.end(), {uint8_t(x % 2 * 255), uint8_t(255 - x % 2 * 255), 0, 255});
    save_bitmap(folder / "t.png", stripes);
    folder.write(
        "a.glb",
        square().as_glb(
            R"("nodes": [{"mesh": 0}], "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "t.png"}], "samplers": [{"magFilter": 9728, "minFilter": 9728}])"));
    const Image albedo = image_of(
        "a.glb --passes albedo --set 'camera={position=[0,0,4],target=[0,0,0],ortho_height=1.3}'", "a.albedo.exr");
    // A tracer averages the pixel, and so has only its own samples to show.
    for (uint32_t x = 0; x < 48; ++x) {
        const glm::dvec3 color = color_at(albedo, x, 16);
        EXPECT_NEAR(GetParam() == "realtime" ? std::abs(color.r - color.g) : color.r + color.g, 1, 0.01) << x;
    }
}

INSTANTIATE_TEST_SUITE_P(Mode, ImportedLooks, testing::Values("realtime", "path"));

}  // namespace
}  // namespace dewdrop::test
