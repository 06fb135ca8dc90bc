#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

#include <dewdrop/model.hpp>

#include "io/model_path.hpp"

// One reader per model format. Each is given the file's bytes, and its path to find the files beside it. Errors and
// warnings leave naming the file to load_model.

namespace dewdrop {

/// Stands for an infinite index of refraction, at which a dielectric reflects its specular colour.
constexpr float kEndlessIor = 1000;

Model read_gltf(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_obj(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_fbx(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_collada(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_ply(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_stl(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_md5_mesh(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);
Model read_urdf(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning);

/// A pack is read piece by piece, so this opens the file itself.
Model read_pack(const std::filesystem::path& path);

/// Throws if a file that starts with these bytes is empty, or only stands in for a model.
void expect_model_bytes(std::string_view start);

constexpr std::string_view kNoGeometryMessage = "it has no faces, lines or points";
constexpr std::string_view kXacroMessage =
    "it is a xacro template; expand it first, as with `xacro robot.urdf.xacro > robot.urdf` (pip install xacro)";

/// As load_model, and `on_file` is told of each other file that went into the model, also if loading fails.
Model import_model(const std::filesystem::path& path, const WarningHandler& on_warning,
                   const std::function<void(const std::filesystem::path&)>& on_file);

/// `model` is valid.
void write_glb(std::ostream& out, const Model& model);
void write_ply(std::ostream& out, const Model& model);
/// Does the slow part, and returns what writes the bytes. An interruption meanwhile leaves no temporary file.
std::function<void(std::ostream&)> prepare_pack(const Model& model);

/// What glTF gives a primitive that has no material: white, rough metal. Always the same pointer.
const std::shared_ptr<const Material>& gltf_default_material();

/// The albedo of a model that has no materials or colours. Lighter ones wash out in studio lighting.
constexpr float kStandInGrey = 0.35f;

}  // namespace dewdrop
