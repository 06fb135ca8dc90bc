#pragma once

#include <cstdint>
#include <optional>

#include <dewdrop/error.hpp>
#include <dewdrop/mesh.hpp>

namespace dewdrop {

/// Merges the vertices that are alike in everything. The layout must be valid.
void weld_vertices(Mesh& mesh);

/// Makes a mesh as a file gave it fit to draw. It throws for what has no sensible repair, such as a position that is
/// not a number; mends normals, tangents, texture coordinates and skin weights; keeps each vertex's 8 strongest
/// influences; and adds tangents for the UV set of a normal map, if one is given.
void finish_mesh(Mesh& mesh, std::optional<uint32_t> normal_map_uv_set, const WarningHandler& on_warning);

}  // namespace dewdrop
