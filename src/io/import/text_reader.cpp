#include "io/import/text_reader.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <optional>

namespace dewdrop {
namespace {

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

bool is_gap(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

template <typename Number>
std::optional<Number> number_in(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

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
    if (!line_has_more()) return {};
    const size_t first = next_;
    size_t end = first;
    for (; line_has_more(); end = next_) word();
    return text_.substr(first, end - first);
}

double TextReader::number() {
    const std::string_view found = word();
    const std::optional<double> value = number_in<double>(found);
    if (!value) reject_word("a number", found);
    return *value;
}

float TextReader::finite() {
    const double value = number();
    if (!(std::abs(value) <= FLT_MAX)) fail("{} is NaN or too large", value);
    return static_cast<float>(value);
}

bool TextReader::has_number() {
    return number_in<double>(peek()).has_value();
}

int64_t TextReader::integer_in(std::string_view text, int64_t low, int64_t high) const {
    const std::optional<int64_t> value = number_in<int64_t>(text);
    if (!value) reject_word("a whole number", text);
    if (*value < low || *value > high) fail("{} is out of range: expected {} to {}", *value, low, high);
    return *value;
}

void TextReader::reject(const std::string& cause) const {
    dewdrop::fail("line {}: {}", line_, cause);
}

void TextReader::reject_word(std::string_view expected, std::string_view found) const {
    constexpr size_t kMaxShown = 40;
    std::string shown(found.substr(0, kMaxShown));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return !std::isprint(letter); }, '?');
    fail("expected {}, found \"{}\"", expected, shown);
}

}  // namespace dewdrop
