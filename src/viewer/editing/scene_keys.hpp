// From what the user has changed to the keys of a scene file.
#pragma once

#include <dewdrop/scene_text.hpp>

#include "viewer/editing/edits.hpp"
#include "viewer/loaded_scene.hpp"

namespace dewdrop::viewer {

/// Writes what differs between two sets of edits to one scene.
void write_edits(const LoadedScene& scene, const Edits& before, const Edits& after, SceneText& text);

/// The table that a snapshot's light is written to. Nothing for a model's light, one with copies, or a studio's.
std::optional<std::string> table_of_light(const LoadedScene& scene, size_t light);
/// The table of one of the scene's cameras, which counts from 0 for the first.
std::string table_of_camera(const SceneText& text, size_t camera);
void write_camera(const Camera& camera, const glm::dvec3& target, const std::string& table, SceneText& text);

Surroundings surroundings_of(const LoadedScene& scene);

/// About X, then Y, then Z, as a scene file has them.
glm::dvec3 degrees_of(const glm::dquat& rotation);
/// In quotes, for a key or a value.
std::string in_quotes(std::string_view text);

}  // namespace dewdrop::viewer
