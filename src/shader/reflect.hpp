#pragma once

#include "shader/code.hpp"

namespace dewdrop::shader {

/// A material whose declarations are sound, but whose code the compiler has yet to see.
struct Reflection {
    Shader shader;  ///< Without its code and its parameters' defaults.
    ShaderCode code;
    /// GLSL that gives the default of parameter N to the specialisation constants from 4N, and a constant
    /// max_displacement to the one after them all.
    std::string defaults;
};

/// `text` has been preprocessed.
Reflection reflect(std::string_view text, const std::string& name);

}  // namespace dewdrop::shader
