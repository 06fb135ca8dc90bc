#pragma once

#include "shader/declarations.hpp"

namespace dewdrop::shader {

constexpr std::string_view kJointMatrices = "joint_matrices";

/// Turns inputs and uniforms into plain globals, marks every global name with ShaderCode::kMark, and points what only
/// a fragment shader has at interface.glsl. The number and the order of the tokens stay as they are.
std::vector<Token> rename(std::vector<Token> tokens, std::span<const Declaration> declarations);

}  // namespace dewdrop::shader
