#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

#include <dewdrop/model.hpp>

// One reader per model format. Each is given the file's bytes, and its path to find the files beside it. Errors and
// warnings leave naming the file to load_model.

namespace dewdrop {

Model read_gltf(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_obj(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_fbx(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_collada(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_ply(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_stl(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);
Model read_md5_mesh(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning);

/// A pack is read piece by piece, so this opens the file itself.
Model read_pack(const std::filesystem::path& path);

/// Throws if a file that starts with these bytes is empty, or only stands in for a model.
void expect_model_bytes(std::string_view start);

constexpr std::string_view kNoFacesMessage = "it has no faces, and points and lines are not drawn";

/// `model` is valid.
void write_glb(std::ostream& out, const Model& model);
void write_ply(std::ostream& out, const Model& model);
/// Does the slow part, and returns what writes the bytes. An interruption meanwhile leaves no temporary file.
std::function<void(std::ostream&)> prepare_pack(const Model& model);

/// What glTF gives a primitive that has no material: white, rough metal. Always the same pointer.
const std::shared_ptr<const Material>& gltf_default_material();

}  // namespace dewdrop
