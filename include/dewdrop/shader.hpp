#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec4.hpp>

#include <dewdrop/model.hpp>

namespace dewdrop {

struct ShaderCode;

/// The GLSL types bool, int, float, vec2, vec3 and vec4.
enum class ParameterType : uint8_t { boolean, integer, number, vec2, vec3, vec4 };

/// A uniform that Material::parameters can set.
struct ShaderParameter {
    std::string name;
    ParameterType type = ParameterType::number;
    glm::vec4 default_value{0};  ///< True is 1.
};

/// A sampler that Material::textures can set. Left unset, it reads as white.
struct ShaderTexture {
    std::string name;
    bool is_color = true;  ///< Whether its image is decoded from sRGB.
};

/// A vertex attribute that every mesh drawn with the shader must have.
struct ShaderInput {
    std::string name;  ///< As in glTF, such as "TEXCOORD_0".
    uint32_t components = 1;
};

/// A material written in GLSL, as docs/materials.md describes it. Only the functions below can make one.
struct Shader {
    std::string name;  ///< What messages call it: its file, if it has one.
    std::vector<ShaderInput> inputs;
    std::vector<ShaderParameter> parameters;
    std::vector<ShaderTexture> textures;
    std::shared_ptr<const ShaderCode> code;
};

/// Checks a shader of at most 128 KiB and finds what it declares. Errors cite `name` and the line. It needs no device.
std::shared_ptr<const Shader> compile_shader(std::string_view source, const std::string& name = "shader");

/// The same for a file.
std::shared_ptr<const Shader> load_shader(const std::filesystem::path& path);

/// The source of a shader to start from. It declares the attributes that all of the model's meshes have, and leaves
/// its look as it is. Throws if the model has no mesh.
std::string starter_shader(const Model& model);

}  // namespace dewdrop
