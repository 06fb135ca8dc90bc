#include <random>

#include <fmt/core.h>

#include <dewdrop/scene_text.hpp>

#include "core/files.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

TEST(SceneTexts, ChangeOneKeyAndNothingElse) {
    const ScratchFolder folder;
    SceneText scene(folder.write("a.toml", R"(# A yard.
[[object]]  # The first.
name = "Kiste ü"
shape = "box"
position = [  # Metres.
    1, 2, 3,
]   # Keep this.
body = true

# The second.
[[object]]
shape = "sphere"
material = { color = 0.5 }
)"));
    scene.set("object.0.position", "[4, 5, 6]");
    scene.set("object.0.body.mass", "2");
    scene.set("object.0.material.roughness", "0.1");
    scene.set("object.1.material.metallic", "1");
    scene.erase("object.1.material.color");
    scene.set("object.1.name", "my ball");
    scene.set("light.0.intensity", "3");
    scene.set("environment.sky", "true");
    EXPECT_EQ(scene.text(), R"(# A yard.
[[object]]  # The first.
name = "Kiste ü"
shape = "box"
position = [4, 5, 6]   # Keep this.
body = { mass = 2 }
material.roughness = 0.1

# The second.
[[object]]
shape = "sphere"
material = { metallic = 1 }
name = "my ball"

[[light]]
intensity = 3

[environment]
sky = true
)");
    EXPECT_THAT(scene.numbers("object.0.position"), testing::ElementsAre(4, 5, 6));
    EXPECT_EQ(scene.string("object.1.name"), "my ball");
    EXPECT_EQ(scene.load().objects[0].material->roughness, 0.1f);
}

TEST(SceneTexts, TakeRandomEditsHoweverTheFileIsWritten) {
    const std::vector<std::string> styles{
        "", "[[object]]\nshape = 'box'\n[[object]]\nshape = 'box' # é\n[camera]\nfov = 30",
        "\ufeffcamera.fov = 30 # é\r\n[[object]]\r\nshape = 'box'\r\n[object.material]\r\ncolor = 1\r\n[[object]]\r\n",
        ("object = [\n  { name = 'é', scale = 2, material = {} }, # é\n  "
         "{material.color=1,materials={'a.b'={ior=1}}},\n]\ncamera = {}\n"),
        ("[[object]]\n\tmaterial . color = 1 # é\n\n[render]\n[[object]]\n[object.materials.\"a.b\"]\nior = 1\n"
         "[object.grid]\n[[camera]]\n")};
    const std::vector<std::string> keys{"object.0.scale",
                                        "object.0.material.color",
                                        "object.0.material.ior",
                                        "object.0.materials.\"a.b\".ior",
                                        "object.1.scale",
                                        "object.1.material.color",
                                        "object.1.materials.\"a.b\".ior",
                                        "object.1.materials.c.ior",
                                        "light.0.intensity",
                                        "environment.haze",
                                        "render.bloom",
                                        "version"};
    const ScratchFolder folder;
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
    for (int round = 0; round < 40; ++round) {
        const std::string& style = styles[round % styles.size()];
        SceneText scene(folder.write("a.toml", style));
        if (style.empty()) scene.set("object.0.name", "a");
        std::map<std::string, std::vector<double>> expected;
        for (const std::string& key : keys) expected[key] = scene.numbers(key);
        for (int edit = 0; edit < 12; ++edit) {
            const std::string &key = keys[random() % keys.size()], before = scene.text();
            const bool erases = random() % 3 == 0;
            expected[key] = erases ? std::vector<double>() : std::vector<double>{double(edit), 2};
            ASSERT_EQ(error_from([&] { erases ? scene.erase(key) : scene.set(key, fmt::format("[{}, 2]", edit)); }), "")
                << erases << '\n'
                << before;
        }
        for (const auto& [key, numbers] : expected)
            EXPECT_EQ(scene.numbers(key), numbers) << key << '\n' << scene.text();
        EXPECT_EQ(std::ranges::count(scene.text(), '#'), std::ranges::count(style, '#')) << scene.text();
        EXPECT_EQ(std::ranges::count(scene.text(), '\r'),
                  style.find('\r') == std::string::npos ? 0 : std::ranges::count(scene.text(), '\n'));
    }
}

TEST(SceneTexts, NeverOverwriteAFileThatChanged) {
    const ScratchFolder folder;
    SceneText scene(folder.write("a.toml", "render.bloom = 0.1\n"));
    scene.set("render.bloom", "0.2");
    EXPECT_TRUE(scene.is_edited());
    scene.save();
    EXPECT_FALSE(scene.is_edited());
    EXPECT_EQ(load_scene(folder / "a.toml").render.bloom, 0.2f);

    folder.write("a.toml", "# Mine.\n");
    scene.set("render.bloom", "0.3");
    EXPECT_THAT(error_from([&] { scene.save(); }), HasSubstr("has changed since it was read"));
    EXPECT_EQ(read_file(folder / "a.toml"), "# Mine.\n");

    const auto model = folder.write("it's \"é\".obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    SceneText opened(model);
    opened.set("object.0.scale", "2");
    EXPECT_EQ(opened.load().objects[0].model, opened.load().objects[0].model);
    opened.save();
    EXPECT_EQ(load_scene(folder / "it's \"é\".toml").objects.at(0).transform.scale.x, 2);
    EXPECT_THAT(error_from([&] { SceneText(model).save(); }), HasSubstr("exists already"));
}

}  // namespace
}  // namespace dewdrop::test
