#include <fmt/core.h>

#include "shader/code.hpp"
#include "shader/compiler.hpp"

namespace dewdrop::shader {
namespace {

constexpr SourceFile kInterface[] = {
#include "interface_text.inc"
};

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part) {
    std::string result;
    for (size_t found = 0; (found = text.find(old_part)) != std::string_view::npos;) {
        result.append(text.substr(0, found)).append(new_part);
        text.remove_prefix(found + old_part.size());
    }
    return result.append(text);
}

/// It ends in a letter, since GLSL reserves names with two underscores in a row.
std::string prefix_of(size_t number) {
    return fmt::format("dewdrop{}x", number);
}

std::string surface_case(const ShaderCode& code) {
    const auto run = [](std::string_view name) {
        return fmt::format(
            "dewdrop_start(dewdrop_kRun{0}); surface = dewdrop_surface_for(dewdrop_kRun{0}, center); "
            "@dewdrop_bind(); @surface(surface); ",
            name);
    };
    return code.needs_slopes ? run("Right") + run("Down") + run("Center") : run("Alone");
}

}  // namespace

std::string link(std::span<const Use> uses, std::string_view after_each) {
    std::string text(kInterface[0].second);
    std::string vertex_cases, surface_cases;
    for (size_t number = 1; number <= uses.size(); ++number) {
        const auto& [shader, vertex, surface] = uses[number - 1];
        const auto own = [&](std::string_view code) { return replaced(code, ShaderCode::kMark, prefix_of(number)); };
        if (vertex || surface)
            text += fmt::format("#line 1 {}\n{}\n{}\n", number, own(shader->code->text), own(after_each));
        if (vertex) vertex_cases += own(fmt::format("case {}u: @dewdrop_bind(); @vertex(vertex); break;\n", number));
        if (surface) surface_cases += own(fmt::format("case {}u: {}break;\n", number, surface_case(*shader->code)));
    }
    return text + fmt::format(R"(#line 1 0
void run_vertex_function(uint shader, inout dewdrop_Vertex vertex) {{
    dewdrop_start(dewdrop_kRunAlone);
    switch (shader) {{ {} default: break; }}
}}
void run_surface_function(uint shader, inout dewdrop_Surface surface) {{
    const dewdrop_Surface center = surface;
    dewdrop_start(dewdrop_kRunAlone);
    switch (shader) {{ {} default: break; }}
    dewdrop_mark_cut_loops(surface);
}}
)",
                              vertex_cases, surface_cases);
}

std::string with_own_names(std::string message) {
    for (const std::string& prefix : {prefix_of(1), std::string("dewdrop_")}) {
        for (const char* before : {"'", " "}) message = replaced(message, fmt::format("{}{}", before, prefix), before);
    }
    return message;
}

}  // namespace dewdrop::shader
