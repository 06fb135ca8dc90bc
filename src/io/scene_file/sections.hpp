#pragma once

#include <memory>

#include <dewdrop/scene.hpp>

#include "io/scene_file/assets.hpp"

// The readers of a scene file's tables, one to a file. load_scene.cpp lists them in order.

namespace dewdrop::scene_file {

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
