#pragma once

#include <span>

#include <dewdrop/shader.hpp>

namespace dewdrop::shader {

/// Whether glTF allows an attribute of this name.
bool is_semantic(std::string_view name);

/// Every attribute that the mesh has.
std::vector<ShaderInput> inputs_of(const Mesh& mesh);

/// The shader's inputs side by side, vertex by vertex. Components that an attribute lacks are those of (0, 0, 0, 1).
/// Throws if the mesh, which must be valid, lacks an attribute.
std::vector<float> interleave_inputs(const Mesh& mesh, const Shader& shader);

}  // namespace dewdrop::shader
