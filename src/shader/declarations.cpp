#include "shader/declarations.hpp"

#include <algorithm>
#include <utility>

namespace dewdrop::shader {
namespace {

constexpr std::pair<std::string_view, Kind> kStorageWords[] = {
    {"const", Kind::constant},      {"uniform", Kind::uniform},      {"in", Kind::input},
    {"out", Kind::unsupported},     {"buffer", Kind::unsupported},   {"shared", Kind::unsupported},
    {"varying", Kind::unsupported}, {"attribute", Kind::unsupported}};
constexpr std::string_view kOtherQualifiers[] = {"layout", "precise", "precision", "highp", "mediump", "lowp"};

class Scanner {
public:
    explicit Scanner(std::span<const Token> tokens) : tokens_(tokens) {}

    std::vector<Declaration> scan() {
        while (!is_done()) {
            const size_t start = next_;
            read_statement();
            if (next_ == start) pass();
        }
        return std::move(found_);
    }

private:
    bool is_done() const { return next_ >= tokens_.size(); }
    bool sees(std::string_view text) const { return !is_done() && tokens_[next_].text == text; }
    bool sees_name() const { return !is_done() && tokens_[next_].is_name; }
    bool take(std::string_view text) { return sees(text) && ++next_; }

    /// Passes one token, or all up to its closing bracket.
    void pass() {
        const bool opens = sees("(") || sees("[") || sees("{");
        next_ = std::min((opens ? closing_bracket(tokens_, next_) : next_) + 1, tokens_.size());
    }

    TokenRange pass_groups(std::string_view opening) {
        const size_t first = next_;
        while (sees(opening)) pass();
        return {first, next_};
    }

    Kind read_qualifiers() {
        Kind kind = Kind::variable;
        while (!is_done()) {
            const std::string& word = tokens_[next_].text;
            const auto* storage = std::ranges::find(kStorageWords, word, &std::pair<std::string_view, Kind>::first);
            if (storage != std::end(kStorageWords)) {
                kind = storage->second;
            } else if (std::ranges::count(kOtherQualifiers, word) == 0) {
                break;
            }
            ++next_;
            pass_groups("(");
        }
        return kind;
    }

    void read_statement() {
        Declaration common{.qualifiers = {next_}};
        common.kind = read_qualifiers();
        common.qualifiers.end = next_;
        const bool is_struct = take("struct");
        if (!sees_name()) return;
        common.line = tokens_[next_].line;
        common.type = tokens_[next_++].text;
        if (sees("{")) {  // Anything but a struct is a block.
            found_.push_back({is_struct ? Kind::structure : Kind::unsupported, "", common.type, common.line});
            pass();
        }
        common.brackets = pass_groups("[");
        while (sees_name() && read_declarator(common) && take(",")) continue;
    }

    /// False after a function, which nothing can follow.
    bool read_declarator(Declaration declaration) {
        declaration.line = tokens_[next_].line;
        declaration.name = tokens_[next_++].text;
        if (sees("(")) {
            declaration.kind = Kind::function;
            declaration.brackets = pass_groups("(");
            pass_groups("{");
        } else {
            if (sees("[")) declaration.brackets = pass_groups("[");
            if (take("=")) {
                declaration.initializer.first = next_;
                while (!is_done() && !sees(",") && !sees(";")) pass();
                declaration.initializer.end = next_;
            }
        }
        return found_.emplace_back(std::move(declaration)).kind != Kind::function;
    }

    std::span<const Token> tokens_;
    size_t next_ = 0;
    std::vector<Declaration> found_;
};

}  // namespace

std::vector<Declaration> find_declarations(std::span<const Token> tokens) {
    return Scanner(tokens).scan();
}

}  // namespace dewdrop::shader
