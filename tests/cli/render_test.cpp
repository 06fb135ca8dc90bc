#include <dewdrop/image.hpp>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

class RenderCommand : public CommandLine {
protected:
    RenderCommand() {
        folder.write("wall.toml", R"(
            camera = { position = [0, 0, 5], target = [0, 0, 0], fov = 90 }
            environment.color = [0, 0, 2]
            [[object]]
            name = "wall"
            shape = "box"
            size = 2
            material = { color = [1, 0, 0], unlit = true })");
        folder.write("shot.toml", R"(
            camera.orbit = 720
            [[object]]
            shape = "walker"
            clip = "Run"
            [[object]]
            shape = "box"
            size = 0.5
            position = [1, 1, 0]
            body = { mass = 1 })");
    }
};

TEST_F(RenderCommand, WritesRadiancePassesAndStats) {
    render("wall.toml -o out/a.exr --passes depth,id --stats stats.json --set render.exposure=3");
    const Image radiance = load_image(folder / "out/a.exr"), depth = load_image(folder / "out/a.depth.exr");
    EXPECT_NEAR(radiance.at(24, 16)[0], 1, 1e-3);
    EXPECT_NEAR(radiance.at(0, 0)[2], 2, 1e-3);
    EXPECT_NEAR(*depth.at(26, 18), 4, 1e-4);
    EXPECT_EQ(*depth.at(0, 0), 0);
    EXPECT_EQ(read_json("out/a.json")["ids"]["1"], "wall");
    EXPECT_NEAR(read_json("out/a.json")["camera"]["intrinsics"]["fy"].get<double>(), 16, 1e-9);

    const nlohmann::json stats = read_json("stats.json");
    EXPECT_GT(stats.at("frame_ms"), 0);
    EXPECT_GT(stats.at("triangles"), 0);
    EXPECT_FALSE(stats.at("passes").empty() || stats.at("device").empty());
}

TEST_F(RenderCommand, WritesPictures) {
    for (const std::string name : {"a.png", "a.JPG"}) {
        render("wall.toml -o " + name);
        const Bitmap picture = load_bitmap(folder / name);
        ASSERT_EQ(picture.width, 48);
        EXPECT_GT(picture.rgba[(16 * 48 + 24) * 4], 200);
        EXPECT_GT(picture.rgba[2], 200);
    }
}

TEST_F(RenderCommand, AnyFrameAloneEqualsThatOfAWholeRun) {
    const std::string shot = "shot.toml --set render.global_illumination=true";
    render(shot + " -o 'whole/##.exr' --frames 0:4 --fps 8 --passes motion");
    render(shot + " -o 'part/##.exr' --frames 3:4 --fps 8 --passes motion");
    render(shot + " -o one.exr --time 0.5");
    for (const std::string name : {"03.exr", "04.exr", "03.motion.exr"})
        EXPECT_TRUE(read("whole/" + name) == read("part/" + name)) << name;
    EXPECT_TRUE(read("one.exr") == read("whole/04.exr"));
    EXPECT_FALSE(read("whole/03.exr") == read("whole/04.exr") || has("part/02.exr") || has("whole/05.exr"));
}

TEST_F(RenderCommand, FrameSequentialStereoAlternatesTheEyesOfOneInstant) {
    render("shot.toml -o 'pair/#.exr' --frames 2:3 --fps 4 --stereo frame-sequential --passes depth");
    render("shot.toml -o right.exr --time 0.5 --stereo right");
    EXPECT_TRUE(read("pair/3.exr") == read("right.exr"));
    EXPECT_FALSE(read("pair/2.exr") == read("right.exr"));
    EXPECT_LT(read_json("pair/2.json")["eyes"]["left"]["intrinsics"]["cx"], 24);
    EXPECT_GT(read_json("pair/3.json")["eyes"]["right"]["intrinsics"]["cx"], 24);
    EXPECT_EQ(run("render shot.toml -o a.png --stereo frame-sequential").status, 2);
    EXPECT_EQ(run("render shot.toml -o a.png --stereo anaglyph --mode path").status, 2);
}

TEST_F(RenderCommand, AConvertedModelLooksTheSame) {
    const std::string rig = source_path("tests/io/data/rig.fbx");
    ASSERT_EQ(run("convert '" + rig + "' -o rig.glb").status, 0);
    render("'" + rig + "' -o a.exr --time 1");
    render("rig.glb -o b.exr --time 1");
    EXPECT_EQ(run("compare a.exr b.exr --block 1 --max-error 0.001").status, 0);
}

using OutputFormats = CommandLine;

TEST_F(OutputFormats, SixteenBitsAndLayersAreForTheirOwnKindsOfFile) {
    folder.write("a.toml", "[[object]]\nshape = 'box'");
    render("a.toml --mode path --device cpu --bits 16 -o a.png");
    constexpr size_t kBitDepthOffset = 24;
    EXPECT_EQ(read("a.png")[kBitDepthOffset], 16);
    render("a.toml --mode path --device cpu --passes depth,normal --layers -o a.exr");
    EXPECT_THAT(read("a.exr"), testing::AllOf(HasSubstr("depth.Y"), HasSubstr("normal.B")));
    EXPECT_FALSE(has("a.depth.exr"));
    EXPECT_THAT(run("render a.toml --bits 16 -o a.jpg").err, HasSubstr("needs a .png"));
    EXPECT_THAT(run("render a.toml --passes id --layers -o a.png").err, HasSubstr("an .exr"));
}

}  // namespace
}  // namespace dewdrop::test
