#include "io/scene_file/assets.hpp"

#include <dewdrop/shader.hpp>
#include <dewdrop/walker.hpp>

#include "io/formats.hpp"

namespace dewdrop::scene_file {

std::shared_ptr<const Model> Assets::model(const std::filesystem::path& path) {
    auto& model = models_[path.lexically_normal()];
    if (!model) model = std::make_shared<const Model>(import_model(path, on_warning_, on_file_));
    return model;
}

std::shared_ptr<const Model> Assets::model(const Value& path) {
    return with_context(path.place(), [this, file = path.path()] { return model(file); });
}

void Assets::stand_in(const std::filesystem::path& path, std::shared_ptr<const Model> model) {
    models_[path.lexically_normal()] = std::move(model);
}

std::shared_ptr<const Model> Assets::variant(const std::shared_ptr<const Model>& model, const Value& name) {
    if (!name) return model;
    const std::string text = name.text();
    auto& variant = variants_[{model.get(), text}];
    if (!variant)
        variant = std::make_shared<const Model>(with_context(name.place(), [&] { return with_variant(*model, text); }));
    return variant;
}

std::shared_ptr<const Model> Assets::walker() {
    if (!walker_) walker_ = std::make_shared<const Model>(make_walker());
    return walker_;
}

std::shared_ptr<const Shader> Assets::shader(const Value& path) {
    const std::filesystem::path file = path.path().lexically_normal();
    auto& shader = shaders_[file];
    if (!shader) shader = with_context(path.place(), [&] { return load_shader(file); });
    return shader;
}

std::shared_ptr<const Bitmap> Assets::bitmap(const Value& path) {
    const auto [entry, is_new] = bitmaps_.try_emplace(path.path());
    try {
        if (is_new) entry->second = std::make_shared<const Bitmap>(load_bitmap(entry->first));
    } catch (const Error& error) {
        warn(on_warning_, "{}: the texture is left out: {}", path.place(), error.what());
    }
    return entry->second;
}

}  // namespace dewdrop::scene_file
