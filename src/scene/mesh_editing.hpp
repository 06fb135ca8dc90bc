#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <dewdrop/material.hpp>
#include <dewdrop/mesh.hpp>

namespace dewdrop {

/// Makes vertex i of every attribute a copy of the old vertex `sources[i]`. The indices are left to the caller.
void select_vertices(Mesh& mesh, std::span<const uint32_t> sources);

/// For each vertex, the mean direction of the triangles that use it, weighted by their area.
std::vector<glm::vec3> smooth_normals(const Mesh& mesh);

/// Gives tangents to a mesh that has this UV set and no tangents yet. They follow MikkTSpace in direction and
/// handedness, and vertices on a mirror seam are split. A mesh with no normals first gets flat ones.
void add_tangents(Mesh& mesh, uint32_t uv_set);

/// `mesh` itself, or a copy with tangents if the material's normal map needs them.
std::shared_ptr<const Mesh> with_tangents_for(const Material& material, std::shared_ptr<const Mesh> mesh);

}  // namespace dewdrop
