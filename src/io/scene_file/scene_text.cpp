#include <dewdrop/scene_text.hpp>

#include "core/files.hpp"
#include "io/scene_file/sections.hpp"
#include "io/scene_file/text_edits.hpp"

namespace dewdrop {

SceneText::SceneText(const std::filesystem::path& file, const SceneLoadOptions& options)
    : source_(file),
      path_(file),
      is_on_disk_(lowercase_extension(file) == ".toml"),
      assets_(std::make_shared<scene_file::Assets>(options)) {
    if (options.on_file) options.on_file(file);
    if (is_on_disk_) {
        text_ = unedited_ = read_file(file, scene_file::kMaxSceneBytes);
        return;
    }
    path_.replace_extension(".toml");
    const std::shared_ptr<const Model> model = assets_->model(file);
    const std::optional<std::string> quoted = scene_file::quoted_text(file.filename());
    const std::string stand_in = scene_file::plain_name(file.filename());
    can_be_saved_ = quoted.has_value();
    if (!quoted) assets_->stand_in(file.parent_path() / stand_in, model);
    const std::optional<scene_file::Setting> setting = scene_file::setting_for(*model);
    text_ = unedited_ =
        fmt::format("{}[[object]]\nname = '{}'\nmodel = {}\n",
                    setting ? fmt::format("[{}]\n{} = {}\n\n", setting->table, setting->key, setting->value) : "",
                    scene_file::plain_name(file.stem()), quoted.value_or("'" + stand_in + "'"));
}

void SceneText::set(std::string_view key, std::string_view value) {
    text_ = scene_file::with_key(text_, source_, key, value);
}

void SceneText::erase(std::string_view key) {
    text_ = scene_file::without_key(text_, source_, key);
}

bool SceneText::has(std::string_view key) const {
    return scene_file::has_key(text_, source_, key);
}

std::vector<double> SceneText::numbers(std::string_view key) const {
    return scene_file::numbers_at(text_, source_, key);
}

std::optional<std::string> SceneText::string(std::string_view key) const {
    return scene_file::string_at(text_, source_, key);
}

Scene SceneText::load(const SceneLoadOptions& options) const {
    assets_->report_to(options);
    return read_scene(scene_file::Value::parse(text_, source_, options.overrides, options.on_file), *assets_);
}

bool SceneText::has_changed_on_disk() const {
    std::error_code unreadable;
    // A file that has gone holds nothing that could be lost.
    if (!std::filesystem::exists(path_, unreadable)) return false;
    return !is_on_disk_ || read_file(path_, scene_file::kMaxSceneBytes) != unedited_;
}

void SceneText::save() {
    if (!can_be_saved_)
        fail("{}: a scene file cannot hold this name, which is not UTF-8; rename the model", source_.string());
    if (has_changed_on_disk()) {
        fail("{}: {}, so it was not overwritten. Move that file away to save, or open it to drop these edits",
             path_.string(), is_on_disk_ ? "it has changed since it was read" : "it exists already");
    }
    write_file(path_, text_);
    unedited_ = text_;
    is_on_disk_ = true;
}

}  // namespace dewdrop
