#include "shader/rename.hpp"

#include <algorithm>
#include <map>

#include "shader/code.hpp"

namespace dewdrop::shader {
namespace {

constexpr std::string_view kProvidedTypes[] = {"Vertex", "Surface", "sampler2D"};
constexpr std::string_view kProvidedFunctions[] = {"texture",    "textureLod", "textureGrad", "textureSize",
                                                   "texelFetch", "dFdx",       "dFdy",        "fwidth"};

void erase_tokens(std::vector<Token>& tokens, TokenRange range) {
    for (size_t index = range.first; index < range.end; ++index) tokens[index] = {"", tokens[index].line, true};
}

std::string provided_name(const std::string& name, bool is_called) {
    if (name == "discard") return "dewdrop_discarded = true";
    if (name == "dataSampler2D") return "dewdrop_sampler2D";
    const bool provided =
        std::ranges::count(kProvidedTypes, name) > 0 || (is_called && std::ranges::count(kProvidedFunctions, name) > 0);
    return provided ? "dewdrop_" + name : name;
}

/// Joints stay in the renderer's memory, so an element of their array becomes a call.
void call_for_joint(std::vector<Token>& tokens, size_t name) {
    const size_t end = closing_bracket(tokens, name + 1);
    if (end == tokens.size()) return;
    tokens[name].text = "dewdrop_joint(uint";
    tokens[name + 1].text = "(";
    tokens[end].text = "))";
}

}  // namespace

std::vector<Token> rename(std::vector<Token> tokens, std::span<const Declaration> declarations) {
    std::map<std::string, Kind> globals;
    bool has_joints = false;
    for (const Declaration& declaration : declarations) {
        globals[declaration.name] = declaration.kind;
        if (declaration.kind != Kind::uniform && declaration.kind != Kind::input) continue;
        erase_tokens(tokens, declaration.qualifiers);
        if (declaration.name != kJointMatrices) continue;
        erase_tokens(tokens, declaration.brackets);
        has_joints = true;
    }

    const std::vector<Token> written = tokens;
    const auto text_at = [&](size_t index) { return index < written.size() ? written[index].text : ""; };
    size_t struct_end = 0;
    for (size_t index = 0; index < written.size(); ++index) {
        if (!written[index].is_name || text_at(index - 1) == ".") continue;
        const std::string &name = written[index].text, next = text_at(index + 1);
        if (name == "struct") struct_end = closing_bracket(written, next == "{" ? index + 1 : index + 2);
        const auto global = globals.find(name);
        const bool is_member = index < struct_end && (next == ";" || next == "," || next == "[");
        if (global == globals.end()) {
            tokens[index].text = provided_name(name, next == "(");
        } else if (has_joints && name == kJointMatrices && next == "[") {
            call_for_joint(tokens, index);
        } else if (!is_member || global->second == Kind::structure) {
            tokens[index].text.insert(0, ShaderCode::kMark);
        }
    }
    return tokens;
}

}  // namespace dewdrop::shader
