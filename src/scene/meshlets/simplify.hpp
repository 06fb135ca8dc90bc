#pragma once

#include <optional>

#include "scene/meshlets/welded_mesh.hpp"

namespace dewdrop::meshlets {

struct Simplified {
    Triangles triangles;
    float error = 0;  ///< In the mesh's units. It stands for changes of colour and of coverage as well as of shape.
};

/// About half as many triangles, with every locked point left where it is; or nothing if too few can go.
std::optional<Simplified> simplify(const WeldedMesh& welded, const Triangles& triangles,
                                   const std::vector<bool>& locked);

}  // namespace dewdrop::meshlets
