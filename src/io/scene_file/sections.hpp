#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include <dewdrop/scene.hpp>

#include "io/scene_file/value.hpp"

// The readers of a scene file's tables, one to a file. load_scene.cpp lists them in order.

namespace dewdrop::scene_file {

/// Loads the files that a scene names, each once.
class Assets {
public:
    explicit Assets(WarningHandler on_warning) : on_warning_(std::move(on_warning)) {}

    std::shared_ptr<const Model> model(const std::filesystem::path& path);
    std::shared_ptr<const Model> model(const Value& path);
    void stand_in(const std::filesystem::path& path, std::shared_ptr<const Model> model);  ///< For a file never read.
    std::shared_ptr<const Model> walker();
    std::shared_ptr<const Shader> shader(const Value& path);
    std::shared_ptr<const Bitmap> bitmap(const Value& path);  ///< A warning and null if it cannot be read.

    const WarningHandler& on_warning() const { return on_warning_; }

private:
    WarningHandler on_warning_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
    std::shared_ptr<const Model> walker_;
    std::map<std::filesystem::path, std::shared_ptr<const Shader>> shaders_;
    std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
};

void read_camera(const Value& table, Assets& assets, Scene& scene);
void read_crowds(const Value& list, Assets& assets, Scene& scene);
void read_cloths(const Value& list, Assets& assets, Scene& scene);
void read_emitters(const Value& list, Assets& assets, Scene& scene);
void read_environment(const Value& table, Assets& assets, Scene& scene);
void read_joints(const Value& list, Assets& assets, Scene& scene);
void read_lights(const Value& list, Assets& assets, Scene& scene);
void read_objects(const Value& list, Assets& assets, Scene& scene);
void read_physics(const Value& table, Assets& assets, Scene& scene);
void read_render(const Value& table, Assets& assets, Scene& scene);
void read_terrain(const Value& table, Assets& assets, Scene& scene);

/// The `on_terrain` key of a table.
bool read_on_terrain(const Value& table, const Scene& scene, bool by_default);
/// Adds the height of the ground to `position` if the table says `on_terrain`.
void raise_to_terrain(const Value& table, const Scene& scene, glm::dvec3& position);
/// The `grid`, `scatter` and `on_terrain` keys of a table. Each copy applies after `position`, which it may change.
std::vector<Transform> read_copies(const Value& table, const Scene& scene, glm::dvec3& position);
/// A pair of ends, or everything where there is no value.
Band read_band(const Value& value, const Range& range, float fade);
std::optional<Attachment> read_attachment(const Value& table);

/// The `position`, `rotation` and `scale` keys of a table.
Transform read_transform(const Value& table);

/// The model that a table's `model` or `shape` stands for, with its `material` applied.
std::shared_ptr<const Model> read_model(const Value& table, Assets& assets);

/// A clip's name or index, which the model must have.
std::string read_clip_name(const Value& clip, const Model& model);

/// A table of keys, or `true` for the defaults.
std::optional<RigidBody> read_body(const Value& table);

/// `material` with the keys of `table` applied.
Material read_material(const Value& table, Assets& assets, Material material = {});

/// The model with the keys of `table` applied to each of its materials.
std::shared_ptr<const Model> with_materials(const Model& model, const Value& table, Assets& assets);

}  // namespace dewdrop::scene_file
