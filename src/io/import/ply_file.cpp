#include "io/import/ply_file.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace dewdrop {

PlyFile::PlyFile(std::string_view bytes) : text_(bytes) {
    if (!text_.has_more() || !is_same_word(text_.word(), "ply"))
        fail("it does not start with \"ply\", so it is not PLY");
    for (text_.skip_line(); text_.has_more() && text_.peek() != "end_header"; text_.skip_line()) {
        read_header_line(text_.word());
    }
    text_.expect("end_header");
    text_.skip_line();
    text_.ignore_line_ends();
    binary_ = text_.unread();
    for (const PlyElement& element : elements_) {
        constexpr size_t kSizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};  // By PlyType.
        size_t least = 0;
        for (const PlyProperty& property : element.properties)
            least += is_binary_ ? kSizes[size_t(property.is_list ? property.length_type : property.type)] : 1;
        if (element.count * least <= binary_.size()) continue;
        fail("it is truncated: {} bytes cannot hold {} of \"{}\"", binary_.size(), element.count, element.name);
    }
    std::erase_if(elements_, [](const PlyElement& element) { return element.properties.empty(); });
}

void PlyFile::read_header_line(std::string_view key) {
    if (key == "format") {
        const std::string_view format = text_.word();
        is_big_endian_ = format == "binary_big_endian";
        is_binary_ = is_big_endian_ || format == "binary_little_endian";
        if (!is_binary_ && format != "ascii") text_.fail("the format is neither ascii nor binary");
    } else if (key == "element") {
        elements_.push_back({text_.word(), static_cast<size_t>(text_.integer(0, INT32_MAX))});
    } else if (key == "property") {
        if (elements_.empty()) text_.fail("a property comes before any element");
        PlyProperty& property = elements_.back().properties.emplace_back();
        property.is_list = text_.peek() == "list";
        if (property.is_list) {
            text_.word();
            property.length_type = read_type();
        }
        property.type = read_type();
        property.name = text_.word();
    } else if (key == "comment" && is_same_word(text_.peek(), "TextureFile")) {
        text_.word();
        texture_files_.push_back(text_.rest_of_line());
    }
}

PlyType PlyFile::read_type() {
    constexpr std::string_view kNames[][2] = {
        {"char", "int8"},   {"uchar", "uint8"}, {"short", "int16"},  {"ushort", "uint16"}, {"int", "int32"},
        {"uint", "uint32"}, {"long", "int64"},  {"ulong", "uint64"}, {"float", "float32"}, {"double", "float64"}};
    const std::string_view name = text_.word();
    for (size_t type = 0; type < std::size(kNames); ++type) {
        if (std::ranges::count(kNames[type], name) > 0) return static_cast<PlyType>(type);
    }
    text_.fail("a property has the unknown type \"{:.20}\"", name);
}

template <typename T>
double PlyFile::read_binary() {
    if (binary_.size() < sizeof(T)) fail("it is truncated: it has less data than its header declares");
    std::array<char, sizeof(T)> bytes{};
    binary_.copy(bytes.data(), sizeof(T));
    binary_.remove_prefix(sizeof(T));
    if (is_big_endian_) std::ranges::reverse(bytes);
    return static_cast<double>(std::bit_cast<T>(bytes));
}

double PlyFile::read_value(PlyType type) {
    constexpr std::array kReaders{&PlyFile::read_binary<int8_t>,  &PlyFile::read_binary<uint8_t>,
                                  &PlyFile::read_binary<int16_t>, &PlyFile::read_binary<uint16_t>,
                                  &PlyFile::read_binary<int32_t>, &PlyFile::read_binary<uint32_t>,
                                  &PlyFile::read_binary<int64_t>, &PlyFile::read_binary<uint64_t>,
                                  &PlyFile::read_binary<float>,   &PlyFile::read_binary<double>};
    return is_binary_ ? (this->*kReaders[static_cast<size_t>(type)])() : text_.number();
}

void PlyFile::read_record(const PlyElement& element, std::vector<std::vector<double>>& values) {
    values.resize(element.properties.size());
    for (size_t i = 0; i < values.size(); ++i) {
        const PlyProperty& property = element.properties[i];
        const double length = property.is_list ? read_value(property.length_type) : 1;
        if (!(length >= 0 && length <= INT32_MAX))
            reject(fmt::format("a list of \"{}\" has a length of {}", property.name, length));
        values[i].clear();
        for (auto left = static_cast<size_t>(length); left > 0; --left) values[i].push_back(read_value(property.type));
    }
}

void PlyFile::reject(const std::string& cause) const {
    if (is_binary_) fail("{}", cause);
    text_.fail("{}", cause);
}

}  // namespace dewdrop
