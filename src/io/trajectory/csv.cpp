#include "io/trajectory/csv.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

std::string_view without_outer(std::string_view text, std::string_view letters) {
    const size_t first = text.find_first_not_of(letters);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(letters) + 1 - first);
}

char separator_in(std::string_view header) {
    std::string unquoted;
    bool is_quoted = false;
    for (const char letter : header) {
        is_quoted ^= letter == '"';
        if (!is_quoted) unquoted += letter;
    }
    for (const char separator : {';', ',', '\t'}) {
        if (unquoted.find(separator) != std::string::npos) return separator;
    }
    return ' ';
}

}  // namespace

CsvReader::CsvReader(std::string_view text) : rest_(text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.find('\0') != std::string_view::npos) fail("it is not UTF-8 text; save it as CSV in UTF-8");
    if (text.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
    // NumPy writes the header as a comment, so it is the last line before the numbers.
    std::string_view header;
    while (!rest_.empty()) {
        const CsvReader before = *this;
        const std::string_view line = without_outer(next_line(), " ");
        if (without_outer(line, ",; \t").empty() || line.starts_with("sep=")) continue;
        const bool starts_with_number = std::string_view("0123456789+-.").find(line[0]) != std::string_view::npos;
        if (starts_with_number) {
            *this = before;
            break;
        }
        header = line.starts_with('#') ? without_outer(line.substr(1), " ") : line;
        if (!line.starts_with('#')) break;
    }
    if (header.empty()) fail("its first line must name the columns, such as \"time,shoulder,elbow\"");
    separator_ = separator_in(header);
    header_ = cells_of(header);
}

std::string_view CsvReader::next_line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(rest_.size(), 1));
    ++line_;
    return line;
}

std::vector<std::string> CsvReader::cells_of(std::string_view line) const {
    std::vector<std::string> cells(1);
    bool is_quoted = false;
    for (size_t i = 0; i < line.size(); ++i) {
        if (is_quoted && line.substr(i).starts_with("\"\"")) {
            cells.back() += line[i++];
        } else if (line[i] == '"') {
            is_quoted = !is_quoted;
        } else if (is_quoted || line[i] != separator_) {
            cells.back() += line[i];
        } else if (separator_ != ' ' || !cells.back().empty()) {
            cells.emplace_back();
        }
    }
    for (std::string& cell : cells) cell = std::string(without_outer(cell, " \t"));
    return cells;
}

std::optional<std::vector<std::string>> CsvReader::next_row() {
    while (!rest_.empty()) {
        const std::string_view line = next_line();
        const std::string_view contents = without_outer(line, ",; \t");
        if (!contents.empty() && !contents.starts_with('#')) return cells_of(line);
    }
    return std::nullopt;
}

std::optional<double> number_in_cell(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    double value = 0;
    const char* last = cell.data() + cell.size();
    const auto [end, error] = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), last, value);
    return error == std::errc() && end == last && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace dewdrop
