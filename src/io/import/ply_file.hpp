#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/import/text_reader.hpp"

namespace dewdrop {

enum class PlyType : uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct PlyProperty {
    std::string_view name;
    PlyType type = PlyType::float32;
    bool is_list = false;
    PlyType length_type = PlyType::uint8;
};

struct PlyElement {
    std::string_view name;
    size_t count = 0;  ///< At most the size of the file.
    std::vector<PlyProperty> properties;
};

/// The header of a PLY file, and then its numbers one by one, whether it is text or binary.
class PlyFile {
public:
    explicit PlyFile(std::string_view bytes);

    const std::vector<PlyElement>& elements() const { return elements_; }
    const std::vector<std::string_view>& texture_files() const { return texture_files_; }

    /// Reads the next record of `element`: for each property, its one value or its list.
    void read_record(const PlyElement& element, std::vector<std::vector<double>>& values);

    /// Throws for the record that was read last, with its line if the file is text.
    [[noreturn]] void reject(const std::string& cause) const;

private:
    void read_header_line(std::string_view key);
    PlyType read_type();
    double read_value(PlyType type);
    template <typename T>
    double read_binary();

    TextReader text_;
    std::string_view binary_;  ///< What is not yet read of a binary file's data.
    bool is_binary_ = false;
    bool is_big_endian_ = false;
    std::vector<PlyElement> elements_;
    std::vector<std::string_view> texture_files_;
};

}  // namespace dewdrop
