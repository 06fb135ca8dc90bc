#include "support/gltf_file.hpp"

#include <fmt/format.h>

namespace dewdrop::test {
namespace {

std::string after_comma(std::string_view members) {
    return members.empty() ? "" : ", " + std::string(members);
}

std::string glb_chunk(std::string_view kind, std::string bytes, char filler) {
    bytes.resize((bytes.size() + 3) / 4 * 4, filler);
    return bytes_of<uint32_t>({static_cast<uint32_t>(bytes.size())}).append(kind).append(bytes);
}

}  // namespace

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view group = bytes.substr(first, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0);
        for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

GltfFile GltfFile::with_triangle() {
    GltfFile file;
    file.add("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    return file;
}

void GltfFile::add_view(std::string_view bytes, std::string_view members) {
    views_.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", buffer_.size(),
                                 bytes.size(), after_comma(members)));
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
}

void GltfFile::add_accessor(std::string_view members) {
    accessors_.push_back(fmt::format("{{{}}}", members));
}

void GltfFile::add_typed(std::string_view bytes, size_t numbers, int code, std::string_view type,
                         std::string_view members) {
    const size_t components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    add_accessor(fmt::format(R"("bufferView": {}, "componentType": {}, "count": {}, "type": "{}"{})", views_.size(),
                             code, numbers / components, type, after_comma(members)));
    add_view(bytes);
}

std::string GltfFile::json(std::string_view members, std::string_view buffer_members) const {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": {}{}}}],
                           "bufferViews": [{}], "accessors": [{}]{}}})",
                       buffer_.size(), after_comma(buffer_members), fmt::join(views_, ", "),
                       fmt::join(accessors_, ", "), after_comma(members));
}

std::string GltfFile::as_gltf(std::string_view members, std::string_view buffer_uri) const {
    const std::string data_uri = "data:application/octet-stream;base64," + base64(buffer_);
    return json(members, fmt::format(R"("uri": "{}")", buffer_uri.empty() ? data_uri : buffer_uri));
}

std::string GltfFile::as_glb(std::string_view members) const {
    const std::string chunks = glb_chunk("JSON", json(members, ""), ' ') + glb_chunk({"BIN\0", 4}, buffer_, '\0');
    return "glTF" + bytes_of<uint32_t>({2, static_cast<uint32_t>(chunks.size() + 12)}) + chunks;
}

}  // namespace dewdrop::test
