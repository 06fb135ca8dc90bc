#pragma once

#include <unordered_map>

#include "scene/meshlets/welded_mesh.hpp"

namespace dewdrop::meshlets {

struct Swollen {
    std::unordered_map<uint32_t, glm::vec3> positions;  ///< By point.
    double area = 0;
};

/// Simplifying shaves limbs and leaves down. This pushes each point away from its neighbours, all by one distance of
/// at most `limit`, until the triangles have `area` again.
Swollen swell(const WeldedMesh& welded, std::span<const Triangle> triangles, double area, float limit);

}  // namespace dewdrop::meshlets
