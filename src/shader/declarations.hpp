#pragma once

#include "shader/tokens.hpp"

namespace dewdrop::shader {

enum class Kind : uint8_t { variable, constant, uniform, input, function, structure, unsupported };

/// Tokens from `first` up to `end`.
struct TokenRange {
    size_t first = 0;
    size_t end = 0;

    bool empty() const { return first == end; }
    std::span<const Token> of(std::span<const Token> tokens) const { return tokens.subspan(first, end - first); }
};

/// A name that is declared outside any function.
struct Declaration {
    Kind kind = Kind::variable;
    std::string type;
    std::string name;
    uint32_t line = 1;
    TokenRange qualifiers;  ///< All that stands before the type.
    TokenRange brackets;    ///< Of an array, or around a function's parameters.
    TokenRange initializer;
};

/// It passes over what it cannot read, and leaves that for the compiler to explain.
std::vector<Declaration> find_declarations(std::span<const Token> tokens);

}  // namespace dewdrop::shader
