#include "shader/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace dewdrop::shader {
namespace {

bool is_in_word(unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    uint32_t line = 1;
    bool follows_space = true;
    for (size_t start = 0, end = 0; start < text.size(); start = end) {
        const unsigned char first = text[start];
        end = start + 1;
        if (first == '#') {
            end = std::min(text.find('\n', start), text.size());
        } else if (std::isspace(first)) {
            line += first == '\n';
            follows_space = true;
        } else {
            // A number's point keeps what follows it, as in "1.f", from being taken for a name.
            const bool is_number = std::isdigit(first);
            while (is_in_word(first) && end < text.size() && (is_in_word(text[end]) || (is_number && text[end] == '.')))
                ++end;
            tokens.push_back(
                {std::string(text.substr(start, end - start)), line, follows_space, is_in_word(first) && !is_number});
            follows_space = false;
        }
    }
    return tokens;
}

std::string join(std::span<const Token> tokens) {
    std::string text;
    uint32_t line = tokens.empty() ? 0 : tokens.front().line;
    for (const Token& token : tokens) {
        text.append(token.line - line, '\n').append(token.follows_space, ' ').append(token.text);
        line = token.line;
    }
    return text;
}

size_t closing_bracket(std::span<const Token> tokens, size_t open) {
    int depth = 0;
    for (size_t index = open; index < tokens.size(); ++index) {
        const std::string& text = tokens[index].text;
        depth += (text == "(" || text == "[" || text == "{") - (text == ")" || text == "]" || text == "}");
        if (depth == 0) return index;
    }
    return tokens.size();
}

}  // namespace dewdrop::shader
