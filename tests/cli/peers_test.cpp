// Files that go through other programs: Blender, and the Khronos validator.

#include <regex>
#include <sstream>

#include <dewdrop/model.hpp>
#include <dewdrop/primitive.hpp>

#include "cli/command_line.hpp"
#include "scene/animation/fields.hpp"
#include "scene/textures/texture_slots.hpp"
#include "support/gltf_file.hpp"

namespace dewdrop::test {
namespace {

using Peers = CommandLine;

/// Squares of two colours.
std::shared_ptr<const Bitmap> checks(uint32_t size, const glm::u8vec3& one, const glm::u8vec3& other) {
    Bitmap image{32, 32};
    for (uint32_t i = 0; i < 32 * 32; ++i) {
        const glm::u8vec3& color = (i % 32 / size + i / 32 / size) % 2 == 0 ? one : other;
        image.rgba.insert(image.rgba.end(), {color.r, color.g, color.b, 255});
    }
    return std::make_shared<const Bitmap>(std::move(image));
}

std::vector<Material> materials_for_blender(const ScratchFolder& folder) {
    const auto roughness = checks(8, glm::u8vec3(40), glm::u8vec3(230)),
               metallic = checks(16, glm::u8vec3(0), glm::u8vec3(255));
    save_bitmap(folder / "Roughness.png", *roughness);
    save_bitmap(folder / "Metallic.png", *metallic);
    Bitmap packed = *roughness;
    for (size_t i = 2; i < packed.rgba.size(); i += 4) packed.rgba[i] = metallic->rgba[i];
    return {{.name = "textured",
             .color = glm::vec4(1),
             .color_texture = {checks(4, {200, 40, 20}, {20, 90, 220})},
             .roughness = 0.5f,
             .normal_texture = {checks(2, {90, 128, 245}, {128, 170, 245})}},
            {.name = "gold", .color = {0.9f, 0.6f, 0.2f, 1}, .metallic = 1, .roughness = 0.25f},
            {.name = "mapped",
             .color = {0.05f, 0.3f, 0.1f, 1},
             .metallic = 1,
             .roughness = 1,
             .metallic_roughness_texture = {std::make_shared<const Bitmap>(packed)}},
            {.name = "glass",
             .color = {0.6f, 0.9f, 0.7f, 1},
             .roughness = 0,
             .ior = 1.25f,
             .transmission = 1,
             .thickness = 1},
            {.name = "pane",
             .color = {0.2f, 0.3f, 0.9f, 0.4f},
             .alpha_mode = AlphaMode::blend,
             .roughness = 0.1f,
             .emission = {0.3f, 0, 0}}};
}

/// Leaves a material with what Blender writes of it in a file.
void lose_what_blender_drops(Material& material, const std::string& file) {
    if (file == "again.glb" || file == "physical.obj") return;
    material.transmission = 0;
    if (file == "again.fbx") material.ior = 1.5f;
    if (file != "again.dae") return;
    if (material.metallic_roughness_texture.image) material.metallic = 0;
    material.roughness = 0.5f;
    material.normal_texture = material.metallic_roughness_texture = {};
}

Model row_of_balls(const std::vector<Material>& materials) {
    const auto ball = std::make_shared<const Mesh>(make_mesh({.type = PrimitiveType::sphere}));
    Model model;
    for (Material material : materials) {
        material.double_sided = true;
        model.nodes.push_back(
            {.name = material.name,
             .transform = {{1.0 * model.nodes.size() - 2, 0, 0}},
             .parts = {{std::make_shared<const Mesh>(*ball), std::make_shared<const Material>(material)}}});
    }
    return model;
}

TEST_F(Peers, MaterialsComeBackFromBlenderLookingTheSame) {
    if (shell("command -v blender").status != 0) GTEST_SKIP() << "blender is not installed";
    const std::vector<Material> materials = materials_for_blender(folder);
    save_model(folder / "source.glb", row_of_balls(materials));
    const Outcome blender =
        shell(fmt::format("blender --background --factory-startup --python-exit-code 1 --python '{}'",
                          source_path("tests/cli/peers/round_trip.py").string()));
    ASSERT_EQ(blender.status, 0) << blender.out << blender.err;

    const auto trace = [&](const std::string& model, const std::string& image) {
        const Outcome traced =
            run(fmt::format("render {} -o {} --mode path --device cpu --size 160x32 --spp 256 "
                            "--set 'camera={{position=[0,0,9],target=[0,0,0],ortho_height=1}}'",
                            model, image));
        // A slow machine also shows progress.
        return std::regex_replace(traced.err, std::regex(R"(\[[# ]+\].*\n)"), "");
    };
    for (const std::string file : {"again.glb", "physical.obj", "phong.obj", "again.fbx", "again.dae"}) {
        std::vector<Material> kept = materials;
        for (Material& material : kept) lose_what_blender_drops(material, file);
        save_model(folder / "expected.dew", row_of_balls(kept));
        EXPECT_EQ(trace("expected.dew", "expected.exr") + trace(file, "actual.exr"), "");
        const Outcome compared = run("compare actual.exr expected.exr --block 2 --max-error 0.01");
        EXPECT_EQ(compared.status, 0) << file << '\n' << compared.out;
    }

    const Outcome far = run("info far.fbx --json");
    EXPECT_EQ(far.err, "");
    EXPECT_EQ(nlohmann::json::parse(far.out)["mesh_names"][0], "far");
    EXPECT_NEAR(nlohmann::json::parse(far.out)["bounds"][1][0].get<double>(), 500019, 0.05);
}

/// A clip changes every field that a pointer can name, most of which the material has at their defaults.
Model with_every_field_animated() {
    Material material{.name = "paint"};
    for (const MaterialSlot& slot : kMaterialSlots) (material.*slot.texture).image = checks(4, {9, 9, 9}, {99, 99, 99});
    Model model = row_of_balls({material, {.name = "plain"}});
    model.nodes.push_back({.name = "lamp", .light = Light{.type = LightType::spot, .range = 9}});
    model.nodes.push_back({.name = "lens", .camera = Camera{.near = 0.1, .far = 9}});
    model.nodes.push_back({.name = "plan", .camera = Camera{.ortho_height = 2, .near = 0.1, .far = 9}});

    Clip& clip = model.clips.emplace_back(Clip{.duration = 1});
    clip.tracks.push_back({0, Property::visible, Interpolation::step, {0, 1}, {1, 0}});
    const auto animate = [&](uint32_t node, Property kind, const std::string& field, const std::string& owner = "") {
        const auto interpolation = static_cast<Interpolation>(clip.tracks.size() % 3);
        const size_t count = 2 * field_size(kind, field) * (interpolation == Interpolation::cubic ? 3 : 1);
        clip.tracks.push_back({node, kind, interpolation, {0, 1}, std::vector<float>(count, 1), field, owner});
    };
    for (const char* field : {"color", "intensity", "range", "inner_angle", "outer_angle"})
        animate(2, Property::light, field);
    for (const char* field : {"fov", "aspect", "near", "far"}) animate(3, Property::camera, field);
    for (const char* field : {"ortho_height", "near", "far"}) animate(4, Property::camera, field);
    for (const char* owner : {"paint", "plain"}) {
        std::istringstream fields(
            "color alpha_cutoff metallic roughness normal_scale occlusion_strength emission emission_strength ior "
            "specular specular_color transmission thickness attenuation_color attenuation_distance clearcoat "
            "clearcoat_roughness clearcoat_normal_scale sheen_color sheen_roughness anisotropy anisotropy_rotation "
            "iridescence iridescence_ior iridescence_thickness iridescence_thinnest dispersion diffuse_transmission "
            "diffuse_transmission_color");
        for (std::string field; fields >> field;) animate(0, Property::material, field, owner);
        for (const MaterialSlot& slot : kMaterialSlots) {
            for (const char* part : {".offset", ".rotation", ".scale"})
                animate(0, Property::material, std::string(slot.name) + part, owner);
        }
    }
    return model;
}

TEST_F(Peers, TheKhronosValidatorFindsNoErrorInWhatIsWritten) {
    const std::filesystem::path modules = source_path("build/node/node_modules");
    if (!exists(modules / "gltf-validator")) GTEST_SKIP() << "the validator is not installed; ./dev test installs it";
    const auto validate = [&](const std::string& files) {
        return shell(fmt::format("NODE_PATH='{}' node '{}' {}", modules.string(),
                                 source_path("tests/cli/peers/validate_gltf.js").string(), files));
    };
    folder.write("bad.glb", GltfFile::with_triangle().as_glb(R"("nodes": [{"mesh": 7}])"));
    ASSERT_THAT(validate("bad.glb").out, HasSubstr("UNRESOLVED_REFERENCE"));

    folder.write("wire.obj", "v 5e5 0 0\nv 500001 0 0\nv 5e5 1 0\nl 1 2 3\np 1 2\nf 1 2 3");
    std::vector<std::filesystem::path> models{folder / "wire.obj"};
    for (const char* name :
         {"rig.fbx", "rig.dae", "rig.glb", "house.obj", "quad.ply", "quad.stl", "flag.md5mesh", "v1/banner.dew"})
        models.push_back(source_path("tests/io/data") / name);
    if (exists(shared_path("data"))) {
        for (const char* name :
             {"data/gltf/FoxMeshopt/FoxMeshopt.glb", "data/gltf/MorphPrimitivesTest/MorphPrimitivesTest.glb",
              "data/gltf/GlamVelvetSofa/GlamVelvetSofa.glb", "data/gltf/IridescenceSuzanne/IridescenceSuzanne.glb",
              "data/gltf/InterpolationTest/InterpolationTest.glb", "data/gltf/SimpleInstancing/SimpleInstancing.glb",
              "data/gltf/TextureTransformTest/TextureTransformTest.gltf", "cases/gltf_camera/a.gltf",
              "cases/gltf_camera/o.gltf", "cases/flat_morph/mapped.gltf", "cases/spec_gloss/required.gltf",
              "cases/back_to_back/inner_first.obj"})
            models.push_back(shared_path(name));
    }
    for (size_t i = 0; i < models.size(); ++i)
        ASSERT_EQ(run(fmt::format("convert '{}' -o 'out/{}-{}.glb'", models[i].string(), i, models[i].stem().string()))
                      .status,
                  0)
            << models[i];
    for (const std::string name : {"cape", "dominoes", "flag"})
        ASSERT_EQ(run(fmt::format("simulate '{}/{}.toml' --seconds 0.1 -o out/{}.glb", source_path("examples").string(),
                                  name, name))
                      .status,
                  0);
    ASSERT_EQ(run("bake-ao wire.obj --rays 4 -o out/baked.glb").status, 0);
    save_model(folder / "out/pointers.glb", with_every_field_animated());
    const Outcome outcome = validate("out/*.glb");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace dewdrop::test
