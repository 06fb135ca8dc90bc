#include <dewdrop/scene.hpp>

#include "io/loading.hpp"

namespace dewdrop::test {
namespace {

class SceneFile : public Loading {
protected:
    Scene scene_from(std::string_view text, const std::vector<std::string>& overrides = {}) {
        return load_scene(folder.write("s.toml", text), {overrides, warnings.handler()});
    }
    std::string error_in(std::string_view text, const std::vector<std::string>& overrides = {}) {
        return error_from([&] { scene_from(text, overrides); });
    }
    std::filesystem::path write_model(const std::string& name) {
        return folder.write(name, GltfFile::with_triangle().as_glb(
                                      one_primitive(R"("attributes": {"POSITION": 0}, "material": 0)") +
                                      R"(, "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0.25}}])"));
    }
};

TEST_F(SceneFile, AnOverrideReachesUnderTrue) {
    const Scene scene = scene_from("object = [{ name = 'a', shape = 'box', body = true }]", {"object.a.body.mass=3"});
    EXPECT_EQ(scene.objects.at(0).body.value_or(RigidBody()).mass, 3);
}

TEST_F(SceneFile, ANumberThatIsTooLargeIsCalledSo) {
    for (const std::string number : {"1e40", "-1e40", "1e999", "99999999999999999999"}) {
        EXPECT_THAT(error_in("[camera]\n\norbit = " + number), AllOf(HasSubstr("s.toml:3"), HasSubstr("is too large")));
        EXPECT_THAT(error_in("", {"camera.orbit=" + number}),
                    AllOf(HasSubstr("--set camera.orbit"), HasSubstr("is too large")));
    }
}

// Each of these would take gigabytes if it were made before it was counted.
TEST_F(SceneFile, TotalsAreRefusedBeforeAnythingIsMade) {
    const auto times = [](int count, const std::string& table) {
        std::string text;
        for (int i = 0; i < count; ++i) text += table + '\n';
        return text;
    };
    const std::string grid = "\ngrid = { count = [1000, 10, 1000], spacing = 1 }";
    folder.write("kit.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + times(7, "o part\nf 1 2 3"));
    const std::pair<std::string, const char*> cases[] = {
        {times(999, "[[object]]\nshape = 'box'" + grid),
         "s.toml:19: object.6: it brings the scene to 70000000 copies of meshes"},
        {"[[object]]\nmodel = 'kit.obj'" + grid, "70000000 copies of meshes"},
        {times(999, "[[crowd]]\nshape = 'walker'\ncount = 16000000"), "80000000 copies of meshes"},
        {times(999, "[[object]]\nshape = 'box'\nbody = true\nscatter = { count = 600000, area = 9 }"),
         "1200000 bodies"},
        {times(999, "[[light]]\ntype = 'point'" + grid), "10000000 lights"}};
    for (const auto& [text, message] : cases) EXPECT_THAT(error_in(text), HasSubstr(message));
}

TEST_F(SceneFile, CrowdsOfOneModelShareWhatIsBaked) {
    const std::vector<Crowd> crowds =
        scene_from(R"(crowd = [{ shape = 'walker' }, { shape = 'walker', position = [9, 0, 0], seed = 2 },
        { shape = 'walker', clips = ['Run'], material.roughness = 0.125 }, { shape = 'walker', scale = 2 }])")
            .crowds;
    EXPECT_EQ(crowds.at(0).model, crowds.at(1).model);
    EXPECT_EQ(crowds[0].model->parts[0].mesh, crowds.at(2).model->parts[0].mesh);
    EXPECT_TRUE(crowds[2].model->parts[0].material->roughness == 0.125f && crowds[2].model->clips.at(0).name == "Run");
    EXPECT_TRUE(is_near(crowds.at(3).model->clips[0].bounds.max, 2.0 * crowds[0].model->clips[0].bounds.max));
}

TEST_F(SceneFile, TellsOfTheFilesThatAModelBrings) {
    write_texture("a.png");
    folder.write("a.mtl", "newmtl m\nmap_Kd a.png");
    const auto model = folder.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    std::vector<std::filesystem::path> told;
    load_scene(model, {.on_file = [&](const std::filesystem::path& file) { told.push_back(file); }});
    EXPECT_THAT(told, ElementsAre(model, folder / "a.mtl", folder / "a.png"));
}

constexpr std::string_view kYard = R"(version = 1

[camera]
position = [0, 2, 8]
target = [0, 1, 0]
fov = 45  # vertical

[environment]
color = [1, 0.5, 1]

[[light]]
type = "directional"
direction = [0, -2, 0]
intensity = 3

[[object]]
name = "crate"
shape = "box"
size = [1, 2, 3]
rotation = [90, 90, 0]
scale = 0.5
material = { color = [0.75, 0.5, 0.25], metallic = 0, roughness = 0.5, specular = 1 }
)";

TEST_F(SceneFile, ReadsTheSameHoweverItIsSaved) {
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : kYard) windows += letter == '\n' ? "\r\n" : letter == ' ' ? "\t" : std::string(1, letter);
    for (const Scene& scene : {scene_from(kYard), load_scene(folder.write("höf/YARD.TOML", windows))}) {
        EXPECT_EQ(scene.camera.position, glm::dvec3(0, 2, 8));
        EXPECT_EQ(scene.camera.fov, 45);
        EXPECT_EQ(scene.environment.color, glm::vec3(1, 0.5, 1));
        EXPECT_EQ(scene.lights, (std::vector<Light>{{.intensity = 3}}));
        const Object& crate = scene.objects.at(0);
        EXPECT_EQ(crate.shape.value_or(Primitive()).size, glm::dvec3(1, 2, 3));
        EXPECT_TRUE(is_near(crate.transform.matrix() * glm::dvec4(0, 1, 0, 1), {0.5, 0, 0})) << "X turns first";
        EXPECT_EQ(crate.material->color, glm::vec4(0.75, 0.5, 0.25, 1));
    }
}

TEST_F(SceneFile, LoadsAModelOnceFromBesideItselfAndChangesOnlyTheGivenKeys) {
    write_model("models/m.glb");
    const Scene scene = scene_from(R"(
        [[object]]
        model = "models/m.glb"
        [[object]]
        model = 'models\m.glb'
        grid = { count = [2, 1, 3], spacing = 4 }
        material = { color = "#ff0000", color_texture = "gone.png" })");
    const Part plain = first_part(*scene.objects[0].model), painted = first_part(*scene.objects[1].model);
    EXPECT_EQ(painted.mesh, plain.mesh);
    EXPECT_EQ(painted.material->color, glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(painted.material->metallic, 0.25f);
    EXPECT_EQ(scene.objects[1].copies.at(5).position, glm::dvec3(4, 0, 8));
    EXPECT_THAT(warnings.text, AllOf(HasSubstr("s.toml:7"), HasSubstr("gone.png")));
}

TEST_F(SceneFile, ReadsPlaybackAttachmentsAndCameraPaths) {
    const Scene scene = scene_from(R"(
        camera.path = [{ time = 0, position = [0, 0, 5] }, { time = 2, position = [5, 0, 0], fov = 20 }]
        [[object]]
        shape = "walker"
        clip = "Idle"
        speed = 2
        then = [{ clip = 1, start = 3, fade = 0.5, loop = false }]
        [[object]]
        shape = "walker"
        clip = false
        attach = { object = "a", joint = "head" })");
    const std::vector<Playback>& playbacks = scene.objects[0].playbacks;
    ASSERT_EQ(playbacks.size(), 2);
    EXPECT_TRUE(playbacks[0].clip == "Idle" && playbacks[0].speed == 2 && playbacks[0].loop);
    EXPECT_TRUE(playbacks[1].clip == "1" && playbacks[1].start == 3 && playbacks[1].fade == 0.5 && !playbacks[1].loop);
    EXPECT_TRUE(scene.objects[1].playbacks.empty());
    EXPECT_EQ(scene.objects[1].attachment.value_or(Attachment()).joint, "head");
    EXPECT_EQ(scene.camera.path.at(1).fov, 20);
}

TEST_F(SceneFile, ReadsCrowds) {
    const Scene scene = scene_from(R"(
        [[crowd]]
        shape = "walker"
        count = 1000
        area = [200, 100]
        clips = ["Idle", "Run"]
        position = [5, 0, 0]
        scale = 2
        [[crowd]]
        shape = "walker"
        clips = ["Walk", "Run"]
        travel = [1, 3]
        places = [{ position = [1, 2, 3], clip = "Run", speed = 0.5, phase = 0.25, tint = [1, 0, 0] }])");
    const Crowd& many = scene.crowds.at(0);
    EXPECT_EQ(many.characters.size(), 1000);
    EXPECT_EQ(many.area, glm::vec2(200, 100));
    EXPECT_EQ(many.origin, glm::dvec3(5, 0, 0));
    EXPECT_NEAR(many.model->clips.at(0).bounds.max.y, 3.5, 0.01);
    ASSERT_EQ(scene.crowds.at(1).characters.size(), 1);
    const Character one = scene.crowds[1].characters[0];
    EXPECT_EQ(glm::vec4(one.clip, one.speed, one.phase, one.travel), glm::vec4(1, 0.5, 0.25, 1.5));
    EXPECT_EQ(one.position, glm::vec3(1, 2, 3));
    EXPECT_EQ(one.tint, glm::vec3(1, 0, 0));
}

TEST_F(SceneFile, ClearsAnEnvironmentOfValuesThatAreNotRadiance) {
    save_image(folder / "sky.exr", {2, 1, 3, {200'000, -0.004f, NAN, 1, 2, 3}});
    const Scene scene = scene_from("[environment]\nimage = 'sky.exr'\nintensity = 2\nbackground = 'transparent'");
    EXPECT_THAT(scene.environment.image->values, ElementsAre(200'000, 0, 0, 1, 2, 3));
    EXPECT_TRUE(scene.environment.color == glm::vec3(2) && scene.environment.transparent);
}

TEST_F(SceneFile, MistakesGetTheFileTheLineAndTheNearestName) {
    const std::pair<std::string, std::string> cases[] = {
        {"[camera]\nfvo = 3", R"(s.toml:2: camera.fvo: unknown key; did you mean "fov"?)"},
        {"\n\n[camrea]", R"(s.toml:3: camrea: unknown key; did you mean "camera"?)"},
        {"[[object]]\nmodle = 'a.glb'", R"(s.toml:2: object.0.modle: unknown key; did you mean "model"?)"},
        {"[[object]]\nshape = 'box'\nmaterial = { colour = 1 }",
         R"(s.toml:3: object.0.material.colour: unknown key; did you mean "color"?)"},
        {"[[object]]\nshape = 'shpere'", R"(s.toml:2: object.0.shape: unknown value "shpere"; did you mean "sphere"?)"},
        {"[[crowd]]\nshape = 'walker'\nclip = 'Run'", R"(s.toml:3: crowd.0.clip: unknown key; did you mean "clips"?)"},
        {"[[crowd]]\nshape = 'walker'\nclips = ['Jog']",
         R"(s.toml:3: crowd.0.clips.0: there is no clip "Jog"; the model has "Walk", "Run")"},
        {"[[crowd]]\nshape = 'walker'\ncount = 1e9",
         "s.toml:3: crowd.0.count: expected a number of at least 0 and at most 16777216"},
        {"[camera]\nfov = 'wide'", "s.toml:2: camera.fov: expected a number, found 'wide'"},
        {"[camera]\nfov = nan", "s.toml:2: camera.fov: expected a number above 0"},
        {"[camera]\nposition = [1, 2]", "s.toml:2: camera.position: expected a list of 3 numbers"},
        {"[object]\nshape = 'box'", "s.toml:1: object: expected a list of tables, each written [[object]]"},
        {"[[render]]", "s.toml:1: render: expected a table, written [render]"},
        {"[[light]]\ndirection = [0, 0, 0]", "s.toml:2: light.0.direction: expected a direction"},
        {"[[object]]\nmodel = 'gone.glb'", "s.toml:2: object.0.model: "},
        {"[[object]]\nshape = 'box'\ngrid = { count = [1e4, 1e4, 1], spacing = 1 }", "over the limit"},
        {"version = 2", "use a newer one"},
        {"[camera]\nfov = = 3", "s.toml:2: "},
        {std::string("\xFF\xFE[\0", 4), "save it as UTF-8"},
        {"a = " + std::string(100'000, '['), "nested"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(error_in(text), HasSubstr(message));
}

TEST_F(SceneFile, CommentsAndTextMayHoldAnyNumberOfFullStops) {
    std::string dots;
    for (int i = 0; i < 50; ++i) dots += "a.";
    EXPECT_EQ(error_in("# " + dots + "\n[[object]]\nshape = 'box'\nname = '" + dots + "'"), "");
    while (dots.size() < 400'000) dots += dots;
    EXPECT_THAT(error_in(dots + "a = 1"), HasSubstr("parts"));
}

TEST_F(SceneFile, OverridesReplaceAndAddKeys) {
    const Scene scene = scene_from(kYard, {"camera.fov=30", "object.crate.position=[1,2,3]", "object[0].name=box one",
                                           "light.0.color=#ff0000", "light.1.type=point", "render.size=[64,32]"});
    EXPECT_EQ(scene.camera.fov, 30);
    EXPECT_EQ(scene.objects[0].transform.position, glm::dvec3(1, 2, 3));
    EXPECT_EQ(scene.objects[0].name, "box one");
    EXPECT_EQ(scene.lights[0].color, glm::vec3(1, 0, 0));
    EXPECT_EQ(scene.lights.at(1).type, LightType::point);
    EXPECT_EQ(scene.render.height, 32);
}

TEST_F(SceneFile, OverridesReachTheOnlyEntryOfAListWithoutItsNumber) {
    EXPECT_EQ(scene_from(kYard, {"light.intensity=9"}).lights.at(0).intensity, 9);
    EXPECT_THAT(error_in(kYard, {"light.1.type=point", "light.intensity=9"}), HasSubstr("use an entry's number"));
    EXPECT_EQ(scene_from("[[object]]\nshape = 'box'", {"object.material.metallic=1"}).objects.at(0).material->metallic,
              1);
    const Scene painted =
        scene_from("[[object]]\nmodel = '" + source_path("tests/io/data/v1/banner.dew").string() + "'",
                   {"object.materials.cloth.metallic=1"});
    EXPECT_EQ(first_part(*painted.objects.at(0).model).material->metallic, 1);
    const Scene driven = scene_from("[[joint]]\ntype = 'slider'\nobject = 'a'", {"joint.motor.speed=2"});
    EXPECT_EQ(driven.joints.at(0).motor.value().speed, 2);
}

TEST_F(SceneFile, ALaterClipTakesNoTrajectory) {
    EXPECT_THAT(error_in("[[object]]\nshape = 'walker'\nthen = [{ start = 1, trajectory = 'a.csv' }]"),
                HasSubstr("then.0.trajectory: unknown key"));
}

TEST_F(SceneFile, LightsAreCopiedToWhereObjectsAre) {
    const std::string keys = "position = [5, 2, 0]\nscatter = { count = 7, area = 9, scale = [1, 2] }\n";
    const Scene scene = scene_from("[terrain]\nnoise = true\nsamples = 9\n[[light]]\ntype = 'point'\n" + keys +
                                   "[[object]]\nshape = 'box'\n" + keys);
    const Object& object = scene.objects.at(0);
    ASSERT_EQ(scene.lights.size(), 7);
    for (size_t copy = 0; copy < 7; ++copy) {
        const glm::dvec3 place = (object.copies.at(copy).matrix() * object.transform.matrix())[3];
        EXPECT_LT(glm::distance(scene.lights[copy].position, place), 1e-9);
    }
    EXPECT_THAT(error_in("[[light]]\ngrid = { count = [2, 1, 1], spacing = 1 }"), HasSubstr("\"point\""));
}

TEST_F(SceneFile, EachTypeOfLightTakesItsOwnSize) {
    const Scene scene = scene_from(
        "light = [{ angle = 2 }, { type = 'rectangle', size = [2, 3], up = [2, 0, 0] },"
        "{ type = 'disc' }, { type = 'spot', radius = 0.25 }]");
    EXPECT_EQ(scene.lights.at(0).angle, 2);
    EXPECT_EQ(scene.lights.at(1).size, glm::vec2(2, 3));
    EXPECT_EQ(scene.lights.at(1).up, glm::vec3(1, 0, 0));
    EXPECT_EQ(scene.lights.at(2).radius, 0.5);
    EXPECT_EQ(scene.lights.at(3).radius, 0.25);
    EXPECT_THAT(error_in("[[light]]\nradius = 1"), HasSubstr("radius"));
    EXPECT_THAT(error_in("[[light]]\ntype = 'rectangle'\nsize = [1, 0]"), HasSubstr("size"));
}

TEST_F(SceneFile, BadOverridesAreNamed) {
    EXPECT_THAT(error_in(kYard, {"camera.fvo=30"}), HasSubstr(R"(--set camera.fvo: unknown key; did you mean "fov"?)"));
    EXPECT_THAT(error_in(kYard, {"camera.fov=wide"}), HasSubstr("--set camera.fov: expected a number"));
    EXPECT_THAT(error_in(kYard, {"object.barrel.scale=2"}), HasSubstr(R"("crate")"));
    EXPECT_THAT(error_in(kYard, {"object.7.scale=2"}), HasSubstr("no entry 7"));
    EXPECT_THAT(error_in(kYard, {"camera.position=[1,2"}), HasSubstr("--set camera.position=[1,2: "));
}

TEST_F(SceneFile, AModelWithOnlyADimKeyLightIsShownInTheStudio) {
    Model model = load_model(write_model("m.glb"));
    const auto opened = [&](const std::vector<std::string>& overrides) {
        save_model(folder / "lit.glb", model);
        const Scene scene = load_scene(folder / "lit.glb", {overrides});
        return std::pair(scene.environment.image != nullptr, scene.render.display.auto_exposure);
    };
    model.nodes.push_back({.light = Light{.intensity = 3}});
    EXPECT_EQ(opened({}), std::pair(true, false));
    EXPECT_EQ(opened({"environment.color=0"}), std::pair(false, false));
    model.nodes.back().light->intensity = 683;
    EXPECT_EQ(opened({}), std::pair(false, true));
    model.nodes.back() = {.light = Light{.intensity = 3}, .camera = Camera()};
    EXPECT_EQ(opened({}), std::pair(false, true));
}

TEST_F(SceneFile, AModelOfAnyNameIsASceneThatTakesOverrides) {
    for (const char* name : {"m.glb", "it's \"ü\".glb", "back\\slash.glb", "caf\xE9.glb"}) {
        const Scene scene = load_scene(write_model(name), {{"object.0.scale=2", "camera.fov=20"}});
        EXPECT_EQ(scene.objects.at(0).transform.scale.x, 2);
        EXPECT_EQ(first_part(*scene.objects[0].model).mesh->triangle_count(), 1);
    }
    EXPECT_THAT(error_from([&] { load_scene(folder.write("a.txt", "hello")); }), HasSubstr(".glb"));
}

}  // namespace
}  // namespace dewdrop::test
