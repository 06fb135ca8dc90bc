#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dewdrop {

/// Reads a table of text row by row, as spreadsheets, pandas and NumPy save it: between commas, semicolons, tabs or
/// spaces, with any line ending, quotes or a byte order mark. Blank lines and those that start with # are passed over.
class CsvReader {
public:
    explicit CsvReader(std::string_view text);

    const std::vector<std::string>& header() const { return header_; }
    /// The next row's cells, without quotes or the spaces around them; nothing after the last.
    std::optional<std::vector<std::string>> next_row();
    size_t line() const { return line_; }

private:
    std::string_view next_line();
    std::vector<std::string> cells_of(std::string_view line) const;

    std::string_view rest_;
    size_t line_ = 0;
    char separator_ = ' ';
    std::vector<std::string> header_;
};

/// A finite number, which may have a decimal comma.
std::optional<double> number_in_cell(std::string cell);

}  // namespace dewdrop
