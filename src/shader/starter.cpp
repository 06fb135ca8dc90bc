#include <algorithm>
#include <optional>

#include "core/fail.hpp"
#include "shader/inputs.hpp"

namespace dewdrop {
namespace {

constexpr std::string_view kStarter = R"(// A Dewdrop material. Use it with: material = {{ shader = "FILE.glsl" }}

// What the meshes have at each vertex, as it is in the file.
{}
// Set by the engine. There are also view, projection, world_view_projection, camera_position and instance_id.
uniform float time;  // Seconds.
uniform mat4 world;
{}
// Your own. Set them with: material = {{ shader = "FILE.glsl", parameters = {{ tint_color = [1, 0, 0] }} }}
uniform vec3 tint_color = vec3(1);

// `s` starts as the model's own material gives it. Change its color, alpha, normal, metallic, roughness, specular,
// emission, occlusion or subsurface, or discard.
void surface(inout Surface s) {{
    s.color *= tint_color;
}}

// To move vertices, remove the comment marks. `v` has the position and the normal in the world{}.
// const float max_displacement = 0.1;  // The farthest that anything moves, in metres.
// void vertex(inout Vertex v) {{
//     v.position.x += 0.1 * sin(time + v.position.y);
// }}
)";

/// glTF allows names that GLSL does not.
bool is_glsl_name(std::string_view name) {
    return std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; });
}

std::vector<ShaderInput> common_inputs(const Model& model) {
    std::optional<std::vector<ShaderInput>> common;
    for (const Node& node : model.nodes) {
        for (const Part& part : node.parts) {
            if (part.mesh->indices.empty()) continue;
            const std::vector<ShaderInput> own = shader::inputs_of(*part.mesh);
            if (!common) common = own;
            std::erase_if(*common, [&](const ShaderInput& input) {
                return !is_glsl_name(input.name) || std::ranges::count(own, input.name, &ShaderInput::name) == 0;
            });
        }
    }
    if (!common) fail("the model has no triangles to write a material for");
    return *common;
}

}  // namespace

std::string starter_shader(const Model& model) {
    std::string inputs;
    bool is_skinned = false;
    for (const auto& [name, components] : common_inputs(model)) {
        const bool holds_joints = name.starts_with("JOINTS_");
        const std::string type =
            components == 1 ? "float" : fmt::format("{}vec{}", holds_joints ? "u" : "", components);
        inputs += fmt::format("in {} {};\n", type, name);
        is_skinned |= holds_joints;
    }
    return fmt::format(kStarter, inputs, is_skinned ? "uniform mat4 joint_matrices[];  // Indexed by JOINTS_0.\n" : "",
                       is_skinned ? ", already skinned" : "");
}

}  // namespace dewdrop
