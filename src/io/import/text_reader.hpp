#pragma once

#include <cstdint>
#include <string_view>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/fail.hpp"

namespace dewdrop {

/// Whether two ASCII words differ at most in case.
bool is_same_word(std::string_view word, std::string_view other);

/// `text` up to the first `mark` that starts a word, without the spaces before that.
std::string_view before_comment(std::string_view text, std::string_view mark);

/// Splits a text file into lines and words, with any line ending and with or without a byte order mark. A backslash
/// joins a line to the next. Errors give the line, and leave naming the file to the caller.
class TextReader {
public:
    /// A word that starts with `comment` ends its line. Each letter of `punctuation` is a word by itself, and text in
    /// double quotes is one word if the quote is among them.
    explicit TextReader(std::string_view text, std::string_view comment = "", std::string_view punctuation = "");

    /// Whether any word is left. If this line has no more, it moves to the next that has.
    bool has_more();
    bool line_has_more();
    void skip_line();

    /// From then on, words are taken from later lines when this one has none left.
    void ignore_line_ends() { ignores_line_ends_ = true; }

    std::string_view peek();  ///< The next word; empty if there is none.
    std::string_view word();  ///< Throws if there is none.
    void expect(std::string_view wanted);
    /// With the spaces inside it, and with what may be a comment, since names such as "Material #25" look like one.
    std::string_view rest_of_line();
    size_t line() const { return line_; }
    std::string_view unread() const { return text_.substr(next_); }

    double number();  ///< It may be NaN or infinite.
    float finite();
    glm::dvec3 position();  ///< Within the limit on coordinates.
    bool has_number();
    int64_t integer(int64_t low, int64_t high) { return integer_in(word(), low, high); }
    int64_t integer_in(std::string_view text, int64_t low, int64_t high) const;

    template <int N>
    glm::vec<N, float> vector() {
        glm::vec<N, float> result;
        for (int i = 0; i < N; ++i) result[i] = finite();
        return result;
    }

    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        reject(fmt::format(format, std::forward<Args>(args)...));
    }

private:
    [[noreturn]] void reject(const std::string& cause) const;
    [[noreturn]] void reject_word(std::string_view expected, std::string_view found) const;
    bool is_punctuation(char letter) const { return punctuation_.find(letter) != std::string_view::npos; }
    void pass_line_end();

    std::string_view text_;
    std::string_view comment_;
    std::string_view punctuation_;
    size_t next_ = 0;
    size_t line_ = 1;
    bool ignores_line_ends_ = false;
};

}  // namespace dewdrop
