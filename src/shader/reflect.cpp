#include "shader/reflect.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "shader/inputs.hpp"
#include "shader/loops.hpp"
#include "shader/rename.hpp"

namespace dewdrop::shader {
namespace {

constexpr size_t kMostDeclarations = 256;  ///< Of parameters, textures and inputs together.

constexpr size_t kDeepestNesting = 128;
/// In tokens. The compiler takes a level of its stack for each operator in a row.
constexpr size_t kLongestStatement = 8192;

struct Reserved {
    std::string_view name;
    std::string_view type;
    std::string_view value;
    bool follows_camera = false;
};

constexpr Reserved kReserved[] = {
    {"world", "mat4", "dewdrop_world()"},
    {"view", "mat4", "dewdrop_view()", true},
    {"projection", "mat4", "dewdrop_projection()", true},
    {"world_view_projection", "mat4", "dewdrop_projection() * dewdrop_view() * dewdrop_world()", true},
    {"camera_position", "vec3", "dewdrop_camera_position()", true},
    {"time", "float", "dewdrop_time()"},
    {"instance_id", "int", "dewdrop_instance_id()"},
    {kJointMatrices, "mat4", "mat4(1)"},
};

/// Of Surface. The others of a finish do nothing without one of these.
constexpr std::string_view kFinishFields[] = {"clearcoat",   "sheen_color", "anisotropy",
                                              "iridescence", "dispersion",  "diffuse_transmission"};

/// In the order of ParameterType.
constexpr std::string_view kParameterTypes[] = {"bool", "int", "float", "vec2", "vec3", "vec4"};
constexpr std::string_view kInputTypes[] = {"float", "vec2",  "vec3", "vec4",  "int",   "ivec2",
                                            "ivec3", "ivec4", "uint", "uvec2", "uvec3", "uvec4"};

uint32_t components_of(std::string_view type) {
    return std::isdigit(type.back()) ? type.back() - '0' : 1;
}

class Reflector {
public:
    Reflector(std::string_view text, const std::string& name)
        : written_(tokenize(text)),
          declarations_(find_declarations(written_)),
          renamed_(limit_loops(rename(written_, declarations_))) {
        shader_.name = name;
    }

    Reflection reflect() {
        check_tokens();
        for (const Declaration& declaration : declarations_) add(declaration);
        add_max_displacement();
        code_.discards = uses("dewdrop_discarded = true");
        code_.sets_finish = std::ranges::any_of(kFinishFields, [&](std::string_view field) { return uses(field); });
        code_.needs_slopes =
            uses("dewdrop_texture") || uses("dewdrop_dFdx") || uses("dewdrop_dFdy") || uses("dewdrop_fwidth");
        const std::string first_lines(written_.empty() ? 0 : written_.front().line - 1, '\n');
        // The semicolon draws the compiler's error for an unfinished last line to that line.
        code_.text =
            fmt::format("{}{};\nvoid @dewdrop_bind() {{\n{}{}}}", first_lines, join(renamed_), bindings_, resets_);
        return {shader_, code_, defaults_};
    }

private:
    template <typename... Args>
    [[noreturn]] void refuse(uint32_t line, fmt::format_string<Args...> format, Args&&... args) const {
        fail("{}:{}: {}", shader_.name, line, fmt::format(format, std::forward<Args>(args)...));
    }

    /// What these would break lies past the material's own code, where the compiler could cite no line of it.
    void check_tokens() const {
        std::vector<const Token*> open;
        size_t statement_length = 0;
        for (const Token& token : written_) {
            const std::string& text = token.text;
            statement_length = text == ";" ? 0 : statement_length + 1;
            if (statement_length > kLongestStatement)
                refuse(token.line, "a statement has at most {} names, numbers and signs; split it", kLongestStatement);
            if (text == ShaderCode::kMark || text.starts_with("gl_") || text.starts_with("dewdrop"))
                refuse(token.line, "a material cannot use \"{}\"", text);
            if (text == "(" || text == "[" || text == "{") open.push_back(&token);
            if ((text == ")" || text == "]" || text == "}") && !open.empty()) open.pop_back();
            if (open.size() > kDeepestNesting) refuse(token.line, "brackets nest at most {} deep", kDeepestNesting);
        }
        if (!open.empty())
            refuse(written_.back().line, "a closing bracket is missing for \"{}\" on line {}, or for one after it",
                   open.back()->text, open.back()->line);
    }

    bool uses(std::string_view text) const { return std::ranges::count(renamed_, text, &Token::text) > 0; }
    /// Besides declaring it.
    bool reads(std::string_view name) const { return std::ranges::count(written_, name, &Token::text) > 1; }

    static std::string assignment(const Declaration& declaration, std::string_view value) {
        return fmt::format("#line {}\n@{} = {};\n", declaration.line, declaration.name, value);
    }

    void add(const Declaration& declaration) {
        const auto& [kind, type, name, line, qualifiers, brackets, initializer] = declaration;
        if (kind == Kind::unsupported)
            refuse(line, "a material has no outputs, blocks or buffers; declare {} with \"uniform\" or \"in\"", name);
        if (kind == Kind::function) add_function(declaration);
        // The function runs many times in one thread, and the first value may depend on what is bound.
        if (kind == Kind::variable && !initializer.empty() && written_[initializer.first].text != "{")
            resets_ += assignment(declaration, join(initializer.of(renamed_)));
        if (kind != Kind::uniform && kind != Kind::input) return;

        if (!brackets.empty() && name != kJointMatrices) refuse(line, "{} cannot be an array", name);
        if (shader_.inputs.size() + shader_.parameters.size() + shader_.textures.size() == kMostDeclarations)
            refuse(line, "a material has at most {} inputs, parameters and textures", kMostDeclarations);
        if (kind == Kind::input) return add_input(declaration);
        const Reserved* reserved = std::ranges::find(kReserved, name, &Reserved::name);
        if (reserved != std::end(kReserved)) return add_reserved(declaration, *reserved);
        if (type != "sampler2D" && type != "dataSampler2D") return add_parameter(declaration);
        bindings_ += assignment(declaration, fmt::format("dewdrop_sampler2D({}u)", shader_.textures.size()));
        shader_.textures.push_back({name, type == "sampler2D"});
    }

    void add_function(const Declaration& function) {
        const bool is_vertex = function.name == "vertex";
        if (!is_vertex && function.name != "surface") return;
        const std::string_view type = is_vertex ? "Vertex" : "Surface";
        const std::span<const Token> list = function.brackets.of(written_);
        if (list.size() < 4 || list.size() > 5 || list[1].text != "inout" || list[2].text != type)
            refuse(function.line, "write it as: void {}(inout {} {})", function.name, type, function.name[0]);
        (is_vertex ? code_.has_vertex_function : code_.has_surface_function) = true;
        if (is_vertex) vertex_line_ = function.line;
    }

    void add_input(const Declaration& input) {
        if (!is_semantic(input.name)) {
            refuse(input.line,
                   "{} is not a vertex attribute; use POSITION, NORMAL, TANGENT, TEXCOORD_n, COLOR_n, JOINTS_n, "
                   "WEIGHTS_n or a name that starts with \"_\"",
                   input.name);
        }
        if (std::ranges::count(kInputTypes, input.type) == 0)
            refuse(input.line, "{} must be a float, an int, a uint or a vector of them", input.name);
        // Whole numbers make no sense between two vertices, and weights belong to their joints.
        const bool blends = (input.type == "float" || input.type.starts_with("vec")) &&
                            !input.name.starts_with("JOINTS_") && !input.name.starts_with("WEIGHTS_");
        std::string values;
        for (uint32_t index = 0; index < components_of(input.type); ++index)
            values += fmt::format("{}dewdrop_input({}u, {})", index > 0 ? ", " : "", input_floats_++, blends);
        bindings_ += assignment(input, fmt::format("{}({})", input.type, values));
        shader_.inputs.push_back({input.name, components_of(input.type)});
    }

    void add_reserved(const Declaration& uniform, const Reserved& reserved) {
        const bool is_array = reserved.name == kJointMatrices;
        if (uniform.type != reserved.type || !uniform.initializer.empty() || uniform.brackets.empty() == is_array) {
            refuse(uniform.line, "the engine sets {0}; declare it as \"uniform {1} {0}{2};\", or choose another name",
                   uniform.name, reserved.type, is_array ? "[]" : "");
        }
        bindings_ += assignment(uniform, reserved.value);
        code_.reads_time |= reserved.name == "time" && reads(reserved.name);
        code_.reads_camera |= reserved.follows_camera && reads(reserved.name);
    }

    void add_parameter(const Declaration& uniform) {
        const std::string_view* type = std::ranges::find(kParameterTypes, uniform.type);
        if (type == std::end(kParameterTypes)) {
            refuse(uniform.line,
                   "the uniform {} must be a bool, int, float, vec2, vec3, vec4, sampler2D or dataSampler2D",
                   uniform.name);
        }
        const size_t index = shader_.parameters.size();
        bindings_ += assignment(uniform, fmt::format("{}(dewdrop_parameter({}u))", uniform.type, index));
        if (!uniform.initializer.empty()) add_default(uniform, index);
        shader_.parameters.push_back({uniform.name, ParameterType(type - std::begin(kParameterTypes))});
    }

    void add_default(const Declaration& declaration, size_t index) {
        const uint32_t components = components_of(declaration.type);
        const std::string constant = "dewdrop_default" + std::to_string(index);
        defaults_ += fmt::format("#line {}\nconst {} {} = {};", declaration.line, declaration.type, constant,
                                 join(declaration.initializer.of(renamed_)));
        for (uint32_t part = 0; part < components; ++part) {
            defaults_ += fmt::format("layout(constant_id = {0}) const float dewdrop_part{0} = float({1}{2});",
                                     4 * index + part, constant, components > 1 ? fmt::format("[{}]", part) : "");
        }
        defaults_ += '\n';
    }

    void add_max_displacement() {
        if (!code_.has_vertex_function) return;
        const auto found = std::ranges::find(declarations_, kMaxDisplacement, &Declaration::name);
        if (found == declarations_.end() || found->type != "float" || found->initializer.empty() ||
            (found->kind != Kind::constant && found->kind != Kind::uniform)) {
            refuse(vertex_line_,
                   "say how many metres the vertex function may move a vertex, as in \"const float {} = 0.5;\"",
                   kMaxDisplacement);
        }
        if (found->kind == Kind::constant) add_default(*found, shader_.parameters.size());
    }

    std::vector<Token> written_;
    std::vector<Declaration> declarations_;
    std::vector<Token> renamed_;

    Shader shader_;
    ShaderCode code_;
    std::string bindings_;
    std::string resets_;
    std::string defaults_;
    uint32_t input_floats_ = 0;
    uint32_t vertex_line_ = 0;
};

}  // namespace

Reflection reflect(std::string_view text, const std::string& name) {
    return Reflector(text, name).reflect();
}

}  // namespace dewdrop::shader
