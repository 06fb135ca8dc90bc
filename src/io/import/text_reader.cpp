#include "io/import/text_reader.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

bool is_gap(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

/// Gives result_out_of_range for a number that the type cannot hold.
template <typename Number>
std::errc parse_number(std::string_view text, Number& value) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return end == text.end() ? error : std::errc::invalid_argument;
}

/// Bytes that cannot be seen are spelt out, as they are likely to be the trouble.
std::string shown_word(std::string_view word) {
    constexpr size_t kMaxShown = 40;
    std::string shown;
    for (const unsigned char letter : word.substr(0, kMaxShown))
        shown += std::isprint(letter) ? std::string(1, static_cast<char>(letter)) : fmt::format("\\x{:02X}", letter);
    return word.size() > kMaxShown ? shown + "..." : shown;
}

}  // namespace

std::string_view before_comment(std::string_view text, std::string_view mark) {
    size_t end = text.find(mark);
    while (end != std::string_view::npos && end > 0 && !is_gap(text[end - 1])) end = text.find(mark, end + 1);
    text = text.substr(0, end);
    while (!text.empty() && is_gap(text.back())) text.remove_suffix(1);
    return text;
}

bool is_same_word(std::string_view word, std::string_view other) {
    return std::ranges::equal(word, other,
                              [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

TextReader::TextReader(std::string_view text, std::string_view comment, std::string_view punctuation)
    : text_(text), comment_(comment), punctuation_(punctuation) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.substr(0, 4).find('\0') != std::string_view::npos) dewdrop::fail("it is not UTF-8 text; save it as UTF-8");
    if (text.starts_with(kByteOrderMark)) next_ = kByteOrderMark.size();
}

void TextReader::pass_line_end() {
    if (next_ == text_.size()) return;
    next_ += unread().starts_with("\r\n") ? 2 : 1;
    ++line_;
}

bool TextReader::line_has_more() {
    while (next_ < text_.size() && !is_line_end(text_[next_])) {
        const char letter = text_[next_];
        if (is_gap(letter)) {
            ++next_;
        } else if (letter == '\\' && next_ + 1 < text_.size() && is_line_end(text_[next_ + 1])) {
            ++next_;
            pass_line_end();
        } else {
            return comment_.empty() || letter != comment_[0] || !unread().starts_with(comment_);
        }
    }
    return false;
}

void TextReader::skip_line() {
    while (next_ < text_.size() && !is_line_end(text_[next_])) ++next_;
    pass_line_end();
}

bool TextReader::has_more() {
    while (!line_has_more()) {
        if (next_ == text_.size()) return false;
        skip_line();
    }
    return true;
}

std::string_view TextReader::peek() {
    if (!(ignores_line_ends_ ? has_more() : line_has_more())) return {};
    size_t end = next_ + 1;
    if (punctuation_.empty()) {
        while (end < text_.size() && !is_gap(text_[end])) ++end;
    } else if (!is_punctuation(text_[next_])) {
        while (end < text_.size() && !is_gap(text_[end]) && !is_punctuation(text_[end])) ++end;
    } else if (text_[next_] == '"') {
        end = text_.find_first_of("\"\r\n", end);
        if (end == std::string_view::npos || text_[end++] != '"') fail("a quotation is not closed");
    }
    return text_.substr(next_, end - next_);
}

std::string_view TextReader::word() {
    const std::string_view found = peek();
    if (found.empty())
        fail("{}", next_ == text_.size() ? "the file ends too soon, and may be truncated" : "the line ends too soon");
    next_ += found.size();
    return found;
}

void TextReader::expect(std::string_view wanted) {
    const std::string_view found = word();
    if (!is_same_word(found, wanted)) reject_word(fmt::format("\"{}\"", wanted), found);
}

std::string_view TextReader::rest_of_line() {
    line_has_more();
    const size_t first = next_;
    size_t end = first;
    for (; next_ < text_.size() && !is_line_end(text_[next_]); ++next_) {
        if (!is_gap(text_[next_])) end = next_ + 1;
    }
    return text_.substr(first, end - first);
}

double TextReader::number() {
    const std::string_view found = word();
    double value = 0;
    const std::errc error = parse_number(found, value);
    if (error == std::errc()) return value;
    if (error == std::errc::result_out_of_range) {
        const size_t exponent = found.find_first_of("eE");
        if (exponent != std::string_view::npos && found[exponent + 1] == '-') return 0;
        fail("{} is too large: a number is at most {:.2g}", shown_word(found), FLT_MAX);
    }
    // Microsoft's C library once wrote what is not finite as -1.#IND00, 1.#QNAN0 or 1.#INF00.
    if (found.starts_with("1.#") || found.starts_with("-1.#")) return NAN;
    reject_word("a number", found);
}

float TextReader::finite() {
    const double value = number();
    if (std::isnan(value)) fail("nan is NaN, where a number is needed");
    if (std::abs(value) > FLT_MAX) fail("{} is too large: a number is at most {:.2g}", value, FLT_MAX);
    return static_cast<float>(value);
}

glm::dvec3 TextReader::position() {
    glm::dvec3 result;
    for (int axis = 0; axis < 3; ++axis) {
        const double value = result[axis] = number();
        if (std::isnan(value)) fail("nan is NaN, where a coordinate is needed");
        if (std::abs(value) > kMaxCoordinate)
            fail("{} is too large: a coordinate is at most {}", value, kMaxCoordinate);
    }
    return result;
}

bool TextReader::has_number() {
    double value = 0;
    return parse_number(peek(), value) != std::errc::invalid_argument;
}

int64_t TextReader::integer_in(std::string_view text, int64_t low, int64_t high) const {
    int64_t value = 0;
    const std::errc error = parse_number(text, value);
    if (error == std::errc::result_out_of_range)
        fail("{} is too large: a whole number here is at most {}", shown_word(text), high);
    if (error != std::errc()) reject_word("a whole number", text);
    if (value < low || value > high) fail("{} is out of range: expected {} to {}", value, low, high);
    return value;
}

void TextReader::reject(const std::string& cause) const {
    dewdrop::fail("line {}: {}", line_, cause);
}

void TextReader::reject_word(std::string_view expected, std::string_view found) const {
    fail("expected {}, found \"{}\"", expected, shown_word(found));
}

}  // namespace dewdrop
