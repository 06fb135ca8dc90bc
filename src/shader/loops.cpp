#include "shader/loops.hpp"

#include <algorithm>

namespace dewdrop::shader {
namespace {

/// The condition lies between the two tokens.
void limit_condition(std::span<Token> tokens, size_t before, size_t after) {
    if (after == tokens.size()) return;
    // Of one that declares a variable, only the value can be put in brackets.
    if (before + 3 < after && tokens[before + 1].text == "bool" && tokens[before + 3].text == "=") before += 3;
    tokens[before].text += before + 1 == after ? "(true" : "(";
    tokens[after].text.insert(0, ") ? dewdrop_may_loop() : false");
}

size_t next_semicolon(std::span<const Token> tokens, size_t index) {
    while (index < tokens.size() && tokens[index].text != ";") ++index;
    return std::min(index, tokens.size());
}

}  // namespace

std::vector<Token> limit_loops(std::vector<Token> tokens) {
    for (size_t open = 1; open < tokens.size(); ++open) {
        if (tokens[open].text != "(") continue;
        if (tokens[open - 1].text == "while") limit_condition(tokens, open, closing_bracket(tokens, open));
        if (tokens[open - 1].text != "for") continue;
        const size_t first = next_semicolon(tokens, open);
        limit_condition(tokens, first, next_semicolon(tokens, first + 1));
    }
    return tokens;
}

}  // namespace dewdrop::shader
