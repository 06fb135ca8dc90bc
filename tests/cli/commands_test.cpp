#include "cli/command_line.hpp"
#include "support/gltf_file.hpp"

namespace dewdrop::test {
namespace {

using Commands = CommandLine;

std::string triangle_glb(std::string_view others = R"("extras": 0)") {
    return GltfFile::with_triangle().as_glb(fmt::format(
        R"("nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], {})",
        others));
}

TEST_F(Commands, PrintHelpAndTheVersion) {
    EXPECT_THAT(run("--version").out, testing::MatchesRegex("dewdrop [0-9.]+\n"));
    const Outcome help = run("render --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("--frames"));
}

TEST_F(Commands, WrongUsageExitsWithTwo) {
    folder.write("a.glb", triangle_glb());
    const std::pair<const char*, const char*> cases[] = {
        {"", "name a command"},
        {"rendre a.glb", "rendre"},
        {"render a.glb", "--output"},
        {"render a.glb -o a.gif", ".png"},
        {"render a.glb -o a.png --sise 3x3", "--sise"},
        {"render a.glb -o a.png --size 640", "--size"},
        {"render a.glb -o a.png --size 0x5", "from 1 to 16384"},
        {"render a.glb -o a.png --time nan", "--time"},
        {"render a.glb -o a.png --mode fast", "realtime|path|photon"},
        {"render a.glb -o a.png --passes depth,colour", "\"colour\""},
        {"render a.glb -o a.png --device best", "dewdrop devices"},
        {"render a.glb -o a.png --frames 0:9", "####"},
        {"render a.glb -o '#.png' --frames 9:0", "before the first"},
        {"info a.glb --set camera.fov", "KEY=VALUE"},
        {"convert a.glb -o a.obj", ".glb"},
    };
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST_F(Commands, BadInputExitsWithOneAndKeepsTheOldOutput) {
    GltfFile odd = GltfFile::with_triangle();
    odd.add("VEC3", std::vector<float>(9, NAN));
    odd.add<uint8_t>("SCALAR", {0, 1, 9});
    odd.add_accessor(R"("bufferView": 0, "componentType": 5126, "count": 2000000000, "type": "VEC3")");
    const auto with_primitive = [](std::string_view members) {
        return fmt::format(R"("nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{{}}}]}}])", members);
    };
    const std::pair<std::string, const char*> cases[] = {
        {triangle_glb().substr(0, 99), "truncated"},
        {odd.as_glb(with_primitive(R"("attributes": {"POSITION": 1})")), "NaN"},
        {odd.as_glb(with_primitive(R"("attributes": {"POSITION": 0}, "indices": 2)")), "index 9 is out of range"},
        {odd.as_glb(with_primitive(R"("attributes": {"POSITION": 3})")), "accessors[3]: out of range"},
        {odd.as_gltf(with_primitive(R"("attributes": {"POSITION": 0})"), "gone.bin"), "gone.bin"},
        {odd.as_glb(R"("nodes": [{"children": [1]}, {"children": [0]}])"), "cycle"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
    };
    folder.write("old.png", "old");
    folder.write("old.glb", "old");
    for (const auto& [bytes, message] : cases) {
        folder.write("bad.glb", bytes);
        for (const char* arguments : {"render bad.glb -o old.png", "convert bad.glb -o old.glb", "info bad.glb"}) {
            const Outcome outcome = run(arguments);
            EXPECT_EQ(outcome.status, 1) << arguments;
            EXPECT_THAT(outcome.err,
                        testing::AllOf(testing::StartsWith("dewdrop: error: bad.glb: "), HasSubstr(message)));
        }
    }
    EXPECT_EQ(read("old.png") + read("old.glb"), "oldold");
    EXPECT_EQ(run("info gone.toml").status, 1);
    EXPECT_EQ(run("render bad.glb -o old.png/a.png").status, 1);
}

TEST_F(Commands, InfoDescribesAScene) {
    folder.write("s.toml", R"(
        [[object]]
        shape = "box"
        size = [2, 4, 6]
        grid = { count = [3, 1, 1], spacing = 10 }
        [[object]]
        shape = "walker"
        [[crowd]]
        shape = "walker"
        clips = ["Run"]
        places = [{}, {}])");
    const auto info = nlohmann::json::parse(run("info s.toml --json --set object.0.position=[0,1,0]").out);
    const auto walker =
        nlohmann::json::parse(run("info s.toml --json --set 'object=[{shape=\"walker\"}]' --set crowd=[]").out);
    EXPECT_EQ(info["triangles"], 36 + 3 * walker["triangles"].get<int>());
    EXPECT_EQ(info["characters"], 2);
    EXPECT_EQ(info["bounds"].dump(), "[[-1.0,-1.0,-3.0],[21.0,3.0,3.0]]");
    EXPECT_EQ(walker["joints"], 15);
    EXPECT_EQ(walker["clips"].dump(), R"(["Walk","Run","Idle","Wave"])");
    EXPECT_THAT(run("info s.toml").out, HasSubstr("Run (0.7 s)"));
}

TEST_F(Commands, InfoListsNames) {
    folder.write("a.glb", GltfFile::with_triangle().as_glb(
                              R"("nodes": [{"name": "mast\u001b", "mesh": 0}, {"name": "eye", "camera": 0}],
        "meshes": [{"name": "sail", "primitives": [{"attributes": {"POSITION": 0}, "material": 0, "mode": 0}]}], "materials": [{"name": "canvas"}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])"));
    const auto info = nlohmann::json::parse(run("info a.glb --json").out);
    EXPECT_EQ(nlohmann::json({info["node_names"], info["mesh_names"], info["material_names"], info["camera_names"],
                              info["points"]})
                  .dump(),
              R"([["mast\u001b","eye"],["sail"],["canvas"],["eye"],3])");
    EXPECT_THAT(run("info a.glb").out, HasSubstr("node names\n  mast?\n  eye\nmesh names\n  sail\n"));
}

TEST_F(Commands, InfoListsEveryVariantOnceOneIsChosen) {
    const Outcome outcome =
        run("info --json --set object.variant=Navy " + source_path("tests/io/data/v2/lamp.dew").string());
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["variant_names"].dump(), R"(["Navy","Plain"])");
}

TEST_F(Commands, TheFrozenSceneFilesStillPlay) {
    for (const char* file : {"tests/io/data/v1/scene.toml", "tests/io/data/v2/scene.toml"}) {
        const Outcome outcome = run("info --time 0.5 " + source_path(file).string());
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
}

TEST_F(Commands, ConvertWarnsOfAMissingTextureAndGoesOn) {
    folder.write("a.mtl", "newmtl m\nmap_Kd gone.png");
    folder.write("it's a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    const Outcome outcome = run("convert \"it's a.obj\" -o new/a.glb");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("dewdrop: warning: "), HasSubstr("gone.png")));
    EXPECT_EQ(nlohmann::json::parse(run("info new/a.glb --json").out)["triangles"], 1);
}

TEST_F(Commands, WithNoVulkanDriverSayWhatToInstall) {
    EXPECT_THAT(run("devices").out, HasSubstr("usable"));
    folder.write("a.glb", triangle_glb());
    for (const std::string arguments : {"devices", "render a.glb -o a.png"}) {
        const Outcome outcome = shell("VK_DRIVER_FILES=none.json VK_ICD_FILENAMES=none.json \"$D\" " + arguments);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("mesa-vulkan-drivers"));
    }
}

TEST_F(Commands, EveryExampleLoadsWithNoWarning) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path("examples"))) {
        if (entry.path().extension() != ".toml") continue;
        const Outcome outcome = run(fmt::format("info '{}'", entry.path().string()));
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
    }
}

}  // namespace
}  // namespace dewdrop::test
