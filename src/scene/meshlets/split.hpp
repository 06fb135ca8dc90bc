#pragma once

#include "scene/meshlets/welded_mesh.hpp"

namespace dewdrop::meshlets {

/// The joints that move any of the triangles, in rising order.
std::vector<uint32_t> joints_of(const WeldedMesh& welded, std::span<const Triangle> triangles);

/// Cuts triangles into compact patches that each fit in a meshlet.
std::vector<Triangles> split_into_patches(const WeldedMesh& welded, Triangles triangles);

}  // namespace dewdrop::meshlets
