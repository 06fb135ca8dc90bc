#include <algorithm>

#include "core/files.hpp"
#include "io/scene_file/sections.hpp"

namespace dewdrop {
namespace scene_file {
namespace {

constexpr int64_t kSceneVersion = 1;
constexpr std::string_view kOpenedModel = "(the opened model)";

struct Section {
    std::string_view key;
    void (*read)(const Value&, Assets&, Scene&);
};

/// Those that load files come late, so that a mistake in the others is reported at once. Others stand on the terrain.
constexpr Section kSections[] = {
    {"render", read_render},  {"physics", read_physics}, {"joint", read_joints},     {"terrain", read_terrain},
    {"camera", read_cameras}, {"light", read_lights},    {"emitter", read_emitters}, {"environment", read_environment},
    {"object", read_objects}, {"crowd", read_crowds},    {"cloth", read_cloths},     {"classes", read_classes},
};

Scene read_model_as_scene(const std::filesystem::path& path, const SceneLoadOptions& options, Assets& assets) {
    std::vector<std::string> overrides = options.overrides;
    const std::shared_ptr<const Model> model = assets.model(path);
    if (const std::optional<Setting> setting = setting_for(*model))
        overrides.insert(overrides.begin(), fmt::format("{}.{}={}", setting->table, setting->key, setting->value));
    assets.stand_in(path.parent_path() / kOpenedModel, model);
    const std::string text =
        fmt::format("[[object]]\nname = '{}'\nmodel = '{}'", plain_name(path.stem()), kOpenedModel);
    const auto on_file = [&](const std::filesystem::path& file) {
        if (options.on_file && file.filename() != kOpenedModel) options.on_file(file);
    };
    return read_scene(Value::parse(text, path, overrides, on_file), assets);
}

}  // namespace

std::string plain_name(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isprint(letter) || letter == '\''; }, '_');
    return name;
}

std::optional<Setting> setting_for(const Model& model) {
    if (std::ranges::none_of(model.nodes, [](const Node& node) { return node.light.has_value(); })) return std::nullopt;
    constexpr float kBrightestKeyLight = 10;  // Lux. Daylight has thousands.
    const bool is_a_scene = std::ranges::any_of(model.nodes, [](const Node& node) {
        return node.camera || (node.light && (node.light->type != LightType::directional ||
                                              node.light->intensity > kBrightestKeyLight));
    });
    return is_a_scene ? Setting{"render", "exposure", "\"auto\""} : Setting{"environment", "studio", "true"};
}

Scene read_scene(const Value& root, Assets& assets) {
    if (const Value version = root["version"]; version && version.integer({1}) != kSceneVersion) {
        version.fail("this Dewdrop reads scene files of version {}, not {}; use a newer one", kSceneVersion,
                     version.integer());
    }
    check_totals(root, assets);
    Scene scene;
    for (const Section& section : kSections) section.read(root[section.key], assets, scene);
    root.check_unknown_keys();
    return scene;
}

}  // namespace scene_file

Scene load_scene(const std::filesystem::path& path, const SceneLoadOptions& options) {
    using namespace scene_file;
    if (options.on_file) options.on_file(path);
    Assets assets(options);
    if (lowercase_extension(path) != ".toml") return read_model_as_scene(path, options, assets);
    const std::string text = read_file(path, kMaxSceneBytes);
    if (text.empty() && options.overrides.empty()) warn(options.on_warning, "{}: the file is empty", path.string());
    return read_scene(Value::parse(text, path, options.overrides, options.on_file), assets);
}

}  // namespace dewdrop
