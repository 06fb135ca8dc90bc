#pragma once

#include <filesystem>
#include <string>

#include "io/model_path.hpp"

namespace dewdrop::urdf {

/// The file that a URDF means by a path, or by a package://, model:// or file:// address. Throws if there is none.
std::filesystem::path find_resource(const std::string& written, const ModelPath& urdf);

}  // namespace dewdrop::urdf
