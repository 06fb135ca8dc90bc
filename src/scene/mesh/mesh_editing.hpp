#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include <dewdrop/material.hpp>
#include <dewdrop/mesh.hpp>

namespace dewdrop {

/// Makes vertex i of every attribute a copy of the old vertex `sources[i]`. The indices are left to the caller.
void select_vertices(Mesh& mesh, std::span<const uint32_t> sources);

/// Moves the vertices and their morph targets. The front of each triangle stays its front under a mirroring.
void transform_mesh(Mesh& mesh, const glm::dmat4& matrix);

/// Whether two meshes have the same attributes, apart from the number of influences, and no morph targets.
bool can_append(const Mesh& mesh, const Mesh& other);

/// Adds the triangles of a mesh for which `can_append` holds.
void append_mesh(Mesh& mesh, const Mesh& other);

/// For each vertex, the mean direction of the triangles that use it, weighted by their area.
std::vector<glm::vec3> smooth_normals(const Mesh& mesh);

/// Gives tangents to a mesh that has this UV set and no tangents yet. They follow MikkTSpace in direction and
/// handedness, and vertices on a mirror seam are split. A mesh with no normals stays flat, and gets
/// normals that say so unless it is skinned or morphed.
void add_tangents(Mesh& mesh, uint32_t uv_set);

/// Whether it has a normal map, anisotropy, or a shader that reads tangents.
bool needs_tangents(const Material& material);

/// `mesh` itself, or a copy with tangents if the material needs them.
std::shared_ptr<const Mesh> with_tangents_for(const Material& material, std::shared_ptr<const Mesh> mesh);

}  // namespace dewdrop
