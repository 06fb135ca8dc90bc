#pragma once

#include "shader/tokens.hpp"

namespace dewdrop::shader {

/// Makes loops count their turns in interface.glsl, which ends them if there are too many: a GPU with no display has
/// no watchdog, so an endless one would hang it. The number and the order of the tokens stay as they are.
std::vector<Token> limit_loops(std::vector<Token> tokens);

}  // namespace dewdrop::shader
