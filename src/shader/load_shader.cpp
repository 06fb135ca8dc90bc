#include <bit>
#include <map>

#include <glslang/SPIRV/spirv.hpp>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "shader/compiler.hpp"
#include "shader/reflect.hpp"

namespace dewdrop {
namespace shader {
namespace {

constexpr size_t kMaxShaderBytes = 128 << 10;

std::string_view plain_text(std::string_view source, const std::string& name) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (source.size() > kMaxShaderBytes) fail("{}: a shader has at most {} KiB", name, kMaxShaderBytes >> 10);
    if (source.find('\0') != std::string_view::npos) fail("{}: it is not plain text; save it as UTF-8", name);
    return source.substr(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Compiles the material in a kernel that only calls it.
std::vector<uint32_t> check(const Reflection& reflection) {
    Shader shader = reflection.shader;
    shader.code = std::make_shared<const ShaderCode>(reflection.code);
    const Use use{&shader, reflection.code.has_vertex_function, reflection.code.has_surface_function};
    const std::string text = fmt::format(R"(#version 460
#define DEWDROP_CHECK
{}
void main() {{
    dewdrop_Vertex vertex;
    dewdrop_Surface surface;
    run_vertex_function(1u, vertex);
    run_surface_function(1u, surface);
}})",
                                         link({&use, 1}, reflection.defaults));
    try {
        return compile({.text = text, .source_names = {shader.name, shader.name}});
    } catch (const Error& error) {
        throw Error(shader.name + with_own_names(error.what() + shader.name.size()));
    }
}

/// The default of each specialisation constant, by its number.
std::map<uint32_t, float> constants_in(std::span<const uint32_t> code) {
    constexpr size_t header_words = 5;
    std::map<uint32_t, uint32_t> numbers;
    std::map<uint32_t, float> values;
    for (code = code.subspan(header_words); !code.empty(); code = code.subspan(code[0] >> spv::WordCountShift)) {
        const uint32_t operation = code[0] & spv::OpCodeMask;
        if (operation == spv::OpDecorate && code[2] == spv::DecorationSpecId) numbers[code[1]] = code[3];
        if (operation == spv::OpSpecConstant) values[numbers[code[2]]] = std::bit_cast<float>(code[3]);
    }
    return values;
}

}  // namespace
}  // namespace shader

std::shared_ptr<const Shader> compile_shader(std::string_view source, const std::string& name) {
    using namespace shader;
    Reflection reflection = reflect(preprocess(plain_text(source, name), name), name);
    ShaderCode& code = reflection.code;
    if (!code.has_surface_function && !code.has_vertex_function)
        fail("{}:1: a material needs a function \"void surface(inout Surface s)\"", name);

    std::vector<ShaderParameter>& parameters = reflection.shader.parameters;
    for (const auto& [number, value] : constants_in(check(reflection))) {
        const size_t index = number / 4;
        (index < parameters.size() ? parameters[index].default_value[int(number % 4)] : code.max_displacement) = value;
    }
    reflection.shader.code = std::make_shared<const ShaderCode>(std::move(code));
    return std::make_shared<const Shader>(std::move(reflection.shader));
}

std::shared_ptr<const Shader> load_shader(const std::filesystem::path& path) {
    return compile_shader(read_file(path, shader::kMaxShaderBytes), path.string());
}

}  // namespace dewdrop
