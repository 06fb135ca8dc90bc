#pragma once

#include "scene/clusters/welded_mesh.hpp"

namespace dewdrop::clusters {

/// Cuts triangles into compact patches that each fit in a cluster.
std::vector<Triangles> split_into_patches(const WeldedMesh& welded, Triangles triangles);

}  // namespace dewdrop::clusters
