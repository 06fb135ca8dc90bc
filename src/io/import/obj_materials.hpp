#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/import/classic_material.hpp"

namespace dewdrop {

/// The material for each of `names`, from an OBJ file's libraries. Names and libraries are what follows `usemtl` and
/// `mtllib` on their lines. One that is not found is a stand-in, for vertices that have colours or do not.
std::vector<ClassicMaterial> find_obj_materials(std::span<const std::string_view> names,
                                                std::span<const std::string_view> libraries, bool has_colors,
                                                const ModelPath& path, const WarningHandler& on_warning);

}  // namespace dewdrop
