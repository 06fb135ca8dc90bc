#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/import/classic_material.hpp"

namespace dewdrop {

/// The materials of a Wavefront material library. `folder` leads from the model's folder to the library's. Their
/// names are the rest of their lines, with any comment.
std::vector<ClassicMaterial> read_mtl(std::string_view text, const std::filesystem::path& folder);

}  // namespace dewdrop
