#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dewdrop::shader {

/// A name, a number or one character of punctuation.
struct Token {
    std::string text;
    uint32_t line = 1;
    bool follows_space = false;
    bool is_name = false;
};

/// Splits GLSL that has been preprocessed. Lines of directives are left out.
std::vector<Token> tokenize(std::string_view text);

/// The tokens as text again, with as many line breaks between them as there were.
std::string join(std::span<const Token> tokens);

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
size_t closing_bracket(std::span<const Token> tokens, size_t open);

}  // namespace dewdrop::shader
