#pragma once

#include <memory>

#include <dewdrop/scene.hpp>

#include "io/scene_file/assets.hpp"

// The readers of a scene file's tables, one to a file. load_scene.cpp lists them in order.

namespace dewdrop::scene_file {

constexpr uint64_t kMaxSceneBytes = uint64_t{64} << 20;

/// TOML must be UTF-8 and a file's name need not be, so each byte that is not plain becomes an underscore.
std::string plain_name(std::string name);

struct Setting {
    std::string_view table;
    std::string_view key;
    std::string_view value;  ///< As TOML.
};

/// What a model with lights needs to be shown alone. They are often in real lux and candela, far too bright to show
/// unscaled. But a product may bring only a dim key light, and count on its viewer for the surroundings.
std::optional<Setting> setting_for(const Model& model);

/// All of the sections.
Scene read_scene(const Value& root, Assets& assets);

void read_cameras(const Value& tables, Assets& assets, Scene& scene);
void read_classes(const Value& list, Assets& assets, Scene& scene);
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

/// Throws if the file asks for more in all than a scene may hold, before any of it is made.
void check_totals(const Value& root, Assets& assets);

/// The `on_terrain` key of a table.
bool read_on_terrain(const Value& table, const Scene& scene, bool by_default);
/// Adds the height of the ground to `position` if the table says `on_terrain`.
void raise_to_terrain(const Value& table, const Scene& scene, glm::dvec3& position);
/// The `grid`, `scatter` and `on_terrain` keys of a table. Each copy applies after `position`, which it may change.
std::vector<Transform> read_copies(const Value& table, const Scene& scene, glm::dvec3& position);
/// How many times those keys make it appear.
size_t count_copies(const Value& table);
/// A pair of ends, or everything where there is no value.
Band read_band(const Value& value, const Range& range, float fade);
std::optional<Attachment> read_attachment(const Value& table);

/// Appends a key of a path, with the `time` that its table gives.
template <typename Key>
Key& add_key(const Value& table, std::vector<Key>& keys) {
    const double time = table["time"].number();
    if (!keys.empty() && time <= keys.back().time) table["time"].fail("it must be later than the key before");
    return keys.emplace_back(Key{time});
}

/// The `path` of a table, and the keys that go with it. The rest has been read.
void read_object_path(const Value& table, const Scene& scene, Object& object);
void read_light_path(const Value& table, const Scene& scene, LightGroup& group);

/// The `position`, `rotation` and `scale` keys of a table.
Transform read_transform(const Value& table);

/// The model that a table's `model` or `shape`, `variant` and pose stand for, as it is and after with_materials().
std::shared_ptr<const Model> read_plain_model(const Value& table, Assets& assets);
std::shared_ptr<const Model> read_model(const Value& table, Assets& assets);

/// The model with a table's `hide`, `joints` and `trajectory` applied.
std::shared_ptr<const Model> with_pose(const std::shared_ptr<const Model>& model, const Value& table, Assets& assets);

/// A clip's name or index, which the model must have.
std::string read_clip_name(const Value& clip, const Model& model);

/// A table of keys, or `true` for the defaults.
std::optional<RigidBody> read_body(const Value& table, Assets& assets);

/// `material` with the keys of `table` applied.
Material read_material(const Value& table, Assets& assets, Material material = {});

/// The model with a table's `material` applied to each of its materials, and then its `materials` to those that they
/// name.
std::shared_ptr<const Model> with_materials(const std::shared_ptr<const Model>& model, const Value& table,
                                            Assets& assets);

}  // namespace dewdrop::scene_file
