#include <cstdlib>
#include <fstream>
#include <random>

#include <fmt/core.h>

#include <dewdrop/primitive.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/walker.hpp>

#include "shader/code.hpp"
#include "shader/compiler.hpp"
#include "shader/inputs.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kEverything = R"(#version 330 core
#define TURNS (3 + 1)
layout(location = 0) in vec3 POSITION;
in vec2 TEXCOORD_3; in float _WIND;
in uvec4 JOINTS_0;
uniform float rings = TURNS * 1.5f, unset;  /* uniform float hidden; */
uniform vec3 color = vec3(0.25, sqrt(4.0), -1e1);
uniform int steps = -7;
uniform bool shiny = true;
uniform sampler2D grain;
uniform dataSampler2D bumps;
uniform mat4 world, joint_matrices[];
uniform float time;
const float max_displacement = 0.25 * 2;
struct Ring { vec3 color; float rings[2]; };
float doubled = 2 * rings;
vec4 read(in sampler2D image, vec2 uv) { return texture(image, uv); }
void vertex(inout Vertex v) { v.position = (world * joint_matrices[JOINTS_0[0]] * vec4(POSITION, 1)).xyz + _WIND; }
void surface(inout Surface surface) {
    Ring ring = Ring(color, float[](rings, doubled));
    surface.color = ring.color * ring.rings[1] * read(grain, TEXCOORD_3).rgb * texelFetch(bumps, ivec2(0), 0).r;
    if (!shiny) discard;
})";

void expect_everything(const Shader& shader) {
    std::vector<std::tuple<std::string, ParameterType, glm::vec4>> parameters;
    parameters.reserve(shader.parameters.size());
    for (const auto& [name, type, value] : shader.parameters) parameters.emplace_back(name, type, value);
    EXPECT_THAT(parameters, ElementsAre(std::tuple("rings", ParameterType::number, glm::vec4(6, 0, 0, 0)),
                                        std::tuple("unset", ParameterType::number, glm::vec4(0)),
                                        std::tuple("color", ParameterType::vec3, glm::vec4(0.25, 2, -10, 0)),
                                        std::tuple("steps", ParameterType::integer, glm::vec4(-7, 0, 0, 0)),
                                        std::tuple("shiny", ParameterType::boolean, glm::vec4(1, 0, 0, 0))));
    std::string names;
    for (const auto& [name, components] : shader.inputs) names += name + ":" + std::to_string(components) + " ";
    for (const auto& [name, is_color] : shader.textures) names += name + (is_color ? ":color " : ":data ");
    EXPECT_EQ(names, "POSITION:3 TEXCOORD_3:2 _WIND:1 JOINTS_0:4 grain:color bumps:data ");
    EXPECT_EQ(shader.code->max_displacement, 0.5f);
    EXPECT_TRUE(shader.code->discards && shader.code->needs_slopes);
    EXPECT_FALSE(shader.code->reads_time) << "it is only declared";
}

TEST(Shaders, AreReflectedHoweverTheyWereSaved) {
    expect_everything(*compile_shader(kEverything));

    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : std::string(kEverything) + " // caf\xC3\xA9")
        saved += letter == '\n' ? "\r\n" : std::string(1, letter == ' ' ? '\t' : letter);
    const ScratchFolder folder;
    expect_everything(*load_shader(folder.write("bois doré.GLSL", saved)));
}

TEST(Shaders, ErrorsCiteTheFileTheLineAndTheNamesAsWritten) {
    const std::string surface = "\nvoid surface(inout Surface s) {}";
    const std::tuple<std::string, int, std::string> cases[] = {
        {"/* a\nb */\nvoid surface(inout Surface s) {\n\n  s.color = tint;\n}", 5, "'tint' : undeclared"},
        {"uniform float a;\nuniform float a;" + surface, 2, "'a' : redefinition"},
        {"void surface(inout Surface s) {\n s.colour = vec3(1); }", 2, "'colour' : no such field"},
        {"void surface(inout Surface s) {\n s.alpha = 1\n}", 3, "syntax error"},
        {"void surface(inout Surface s) {\n s.color = texture(1, 2); }", 2, "'texture' : no matching"},
        {"void surface(inout Surface s) {\n s.alpha = 1;", 2, "closing"},
        {"\n#include \"other.glsl\"" + surface, 2, "#include"},
        {"\nin vec2 uv;" + surface, 2, "TEXCOORD_n"},
        {"\nuniform mat3 turn;" + surface, 2, "must be a bool"},
        {"\nuniform float list[3];" + surface, 2, "cannot be an array"},
        {"\nuniform vec2 time;" + surface, 2, "uniform float time;"},
        {"uniform float a;\nuniform float b = a;" + surface, 2, "constant"},
        {"\nuniform Block { float a; };" + surface, 2, "blocks"},
        {"\nout vec4 color;" + surface, 2, "outputs"},
        {"void surface(inout Surface s) {\n s.alpha = gl_FragCoord.x; }", 2, "gl_FragCoord"},
        {"\nvoid surface(Surface s) {}", 2, "void surface(inout Surface s)"},
        {"\nvoid vertex(inout Vertex v) {}", 2, "max_displacement"},
        {"", 1, "needs a function"}};
    for (const auto& [source, line, cause] : cases) {
        const std::string text = source;
        EXPECT_THAT(error_from([&] { compile_shader(text, "my.glsl"); }),
                    AllOf(StartsWith("my.glsl:" + std::to_string(line) + ": "), HasSubstr(cause)));
    }
    EXPECT_THAT(error_from([&] { compile_shader("void f() { f(); }" + surface, "my.glsl"); }),
                AllOf(StartsWith("my.glsl: "), HasSubstr("Recursion")));
    EXPECT_THAT(error_from([] { compile_shader({"\xFF\xFEv\0", 4}); }), HasSubstr("UTF-8"));
    EXPECT_THAT(error_from([] { compile_shader(std::string(200'000, ' ')); }), HasSubstr("128 KiB"));
    EXPECT_THAT(error_from([&] { compile_shader("float a = " + std::string(50'000, '(') + surface); }),
                HasSubstr("nest"));
}

TEST(Shaders, TheLongestStatementsCompileAndLongerOnesAreRefused) {
    const auto chain = [](const std::string& link, int count) {
        std::string source = "void surface(inout Surface s) { vec3 a = s.color; s.color = a";
        for (int index = 0; index < count; ++index) source += link;
        return source + "; }";
    };
    for (const char* link : {"+a", ",a", ".xyz"}) {
        EXPECT_NO_THROW(compile_shader(chain(link, 4090))) << link;
        EXPECT_THAT(error_from([&] { compile_shader(chain(link, 30'000)); }), HasSubstr("split it")) << link;
    }
}

TEST(Shaders, EveryKindOfLoopCountsItsTurns) {
    for (const std::string loop : {"while (true);", "do; while (true);", "for (;;);", "while (bool goes_on = true);",
                                   "for (int i = 0; bool goes_on = i == 0;);"}) {
        EXPECT_THAT(compile_shader("void surface(inout Surface s) { " + loop + " }")->code->text,
                    HasSubstr("dewdrop_may_loop()"));
    }
}

TEST(Shaders, DamagedSourcesCompileOrNameTheirFile) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 200; ++round) {
        std::string source = kEverything;
        source.erase(random() % source.size(), round % 4 == 0 ? source.size() : random() % 12);
        const std::string message = error_from([&] { compile_shader(source, "my.glsl"); });
        if (!message.empty()) {
            EXPECT_THAT(message, AllOf(StartsWith("my.glsl:"), testing::Not(HasSubstr("dewdrop")))) << source;
        }
        refused += !message.empty();
    }
    EXPECT_GT(refused, 100);
}

TEST(Shaders, InputsAreInterleavedAndPadded) {
    const Mesh mesh{.positions = {{1, 2, 3}, {4, 5, 6}},
                    .attributes = {{"_HEAT", 1, {7, 8}}},
                    .influences_per_vertex = 1,
                    .influences = {{9, 1}, {3, 1}}};
    Shader shader{"my.glsl", {{"_HEAT", 4}, {"POSITION", 2}, {"JOINTS_0", 2}}};
    EXPECT_THAT(shader::interleave_inputs(mesh, shader), ElementsAre(7, 0, 0, 1, 1, 2, 9, 0, 8, 0, 0, 1, 4, 5, 3, 0));
    shader.inputs.push_back({"COLOR_0", 3});
    EXPECT_THAT(
        error_from([&] { shader::interleave_inputs(mesh, shader); }),
        AllOf(HasSubstr("my.glsl needs the attribute COLOR_0"), HasSubstr("POSITION, JOINTS_0, WEIGHTS_0, _HEAT")));
}

TEST(Shaders, TheStarterDeclaresWhatAllMeshesHaveAndItsCommentsCompile) {
    Model model = make_walker();
    std::string source = starter_shader(model);
    EXPECT_THAT(source, AllOf(HasSubstr("in uvec4 JOINTS_0;"), HasSubstr("joint_matrices[]")));
    EXPECT_FALSE(compile_shader(source)->code->has_vertex_function);
    for (size_t mark = source.find("// const"); (mark = source.find("\n// ", mark - 1)) != std::string::npos;)
        source.erase(++mark, 3);
    EXPECT_TRUE(compile_shader(source)->code->has_vertex_function);

    model.nodes[0].parts.push_back({std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()});
    EXPECT_THAT(starter_shader(model), AllOf(HasSubstr("in vec3 NORMAL;"), testing::Not(HasSubstr("JOINTS"))));
    EXPECT_THAT(error_from([] { starter_shader({}); }), HasSubstr("no triangles"));
}

TEST(ShaderCompiler, ItsCrashOrExhaustionIsAnErrorThatNamesTheFile) {
    std::string deep = "#if ", wide = "#define M0 1 +\n";
    deep.append(60'000, '(').append("1").append(60'000, ')').append("\n#endif\n");
    for (int level = 1; level <= 19; ++level) wide += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    const std::string huge = "const float a[400000000] = float[400000000](1); struct S { float a[400000000]; };\n";
    const std::string calls = std::string("#define F(x) x\nfloat f = ") + [] {
        std::string nested;
        for (int i = 0; i < 40'000; ++i) nested += "F(";
        return nested.append("1").append(40'000, ')');
    }() + ";\n";
    for (const std::string& start : {deep, wide + "float f = M19 1;\n", huge, calls}) {
        EXPECT_THAT(error_from([&] { compile_shader(start + "void surface(inout Surface s) {}", "bad.glsl"); }),
                    StartsWith("bad.glsl"))
            << start.substr(0, 20);
    }
}

TEST(ShaderCache, IsReadBackAndMendedWhenDamaged) {
    const ScratchFolder folder;
    setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    const shader::Compilation kernel{.text = "#version 460\nvoid main() {}", .source_names = {"kernel"}};
    const std::vector<uint32_t> code = shader::compile(kernel);
    EXPECT_EQ(shader::compile_cached(kernel), code);

    const std::filesystem::path entry = *std::filesystem::directory_iterator(folder / "dewdrop/shaders");
    const auto long_ago = last_write_time(entry) - std::chrono::hours(1);
    last_write_time(entry, long_ago);
    EXPECT_EQ(shader::compile_cached(kernel), code);
    EXPECT_EQ(last_write_time(entry), long_ago);

    std::fstream(entry).seekp(40) << "damage";
    last_write_time(entry, long_ago);
    EXPECT_EQ(shader::compile_cached(kernel), code);
    EXPECT_NE(last_write_time(entry), long_ago);

    setenv("XDG_CACHE_HOME", entry.c_str(), 1);  // A file, in which no folder can be made.
    EXPECT_EQ(shader::compile_cached(kernel), code);
    unsetenv("XDG_CACHE_HOME");
}

}  // namespace
}  // namespace dewdrop::test
