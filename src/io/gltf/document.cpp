#include "io/gltf/document.hpp"

#include <charconv>
#include <cstring>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/gltf/compression.hpp"
#include "io/gltf/constants.hpp"

namespace dewdrop::gltf {
namespace {

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

constexpr std::array<int8_t, 256> kBase64Values = [] {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (size_t i = 0; i < kDigits.size(); ++i) values[kDigits[i]] = static_cast<int8_t>(i);
    return values;
}();

}  // namespace

std::optional<std::string> decode_data_uri(const Json& uri) {
    constexpr std::string_view kMark = ";base64,";
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) return std::nullopt;
    const size_t mark = text.find(kMark);
    if (mark == std::string_view::npos) uri.fail("a data URI must be in base64");

    std::string bytes;
    uint32_t bits = 0, bit_count = 0;
    for (const uint8_t digit : text.substr(mark + kMark.size())) {
        if (digit == '=' || std::isspace(digit)) continue;
        if (kBase64Values[digit] < 0) uri.fail("its base64 is damaged");
        bits = bits << 6 | kBase64Values[digit];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes.push_back(static_cast<char>(bits >> bit_count));
    }
    return bytes;
}

std::string path_in_uri(std::string_view uri) {
    std::string path;
    for (size_t i = 0; i < uri.size(); ++i) {
        uint8_t letter = uri[i], escaped = 0;
        const char* digits = &uri[i] + 1;
        if (letter == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
            letter = escaped;
            i += 2;
        }
        path.push_back(static_cast<char>(letter));
    }
    return path;
}

std::string_view checked_range(std::string_view bytes, uint64_t offset, uint64_t length, const Json& owner) {
    if (offset + length > bytes.size()) {
        owner.fail("out of range: it needs {} bytes at offset {}, but its data has only {}", length, offset,
                   bytes.size());
    }
    return bytes.substr(offset, length);
}

Document::Document(std::string_view bytes, const ModelPath& path) : path_(path), root_(read_container(bytes)) {}

Json Document::read_container(std::string_view bytes) {
    if (!bytes.starts_with(kGlbMagic)) return Json::parse(bytes);
    if (bytes.size() < kGlbHeaderBytes) fail("it is truncated, inside its header");
    const uint32_t version = word_at(bytes, 4), length = word_at(bytes, 8);
    if (version != kGlbVersion) fail("it is glTF version {}; export it again as glTF 2.0", version);
    if (length > bytes.size())
        fail("it is truncated: its header declares {} bytes, but it has {}", length, bytes.size());

    std::optional<std::string_view> json;
    for (size_t offset = kGlbHeaderBytes; offset + kChunkHeaderBytes <= length;) {
        const uint32_t size = word_at(bytes, offset);
        const std::string_view kind = bytes.substr(offset + 4, 4);
        offset += kChunkHeaderBytes;
        if (size > length - offset) fail("it is truncated: a chunk of {} bytes runs past its end", size);
        if (kind == kJsonChunk && !json) json = bytes.substr(offset, size);
        if (kind == kBinaryChunk && !binary_chunk_) binary_chunk_ = bytes.substr(offset, size);
        offset += size;
    }
    if (!json) fail("it has no JSON chunk");
    return Json::parse(*json);
}

std::string_view Document::buffer(const Json& reference) {
    const size_t index = reference.index_into(root_["buffers"]);
    const Json buffer = root_["buffers"].item(index);
    const Json uri = buffer["uri"];
    if (!uri && (index != 0 || !binary_chunk_)) buffer.fail("it has no uri, and no binary chunk stands for it");
    if (uri && !buffers_.contains(index)) {
        std::optional<std::string> bytes = decode_data_uri(uri);
        buffers_[index] =
            bytes ? std::move(*bytes)
                  : with_context(buffer.place(), [&] { return read_file(path_.find(path_in_uri(uri.text()))); });
    }
    const std::string_view bytes = uri ? buffers_[index] : *binary_chunk_;
    const uint64_t declared = buffer["byteLength"].integer();
    if (declared > bytes.size()) {
        buffer.fail("it declares {} bytes, but {:.60} has only {}, and may be truncated", declared,
                    uri.text("the binary chunk"), bytes.size());
    }
    return bytes;
}

std::string_view Document::slice(const Json& view) {
    return checked_range(buffer(view["buffer"]), view["byteOffset"].integer(0), view["byteLength"].integer(), view);
}

std::string_view Document::view(const Json& reference) {
    const size_t index = reference.index_into(root_["bufferViews"]);
    const Json view = root_["bufferViews"].item(index);
    const Json compressed = view.extension("EXT_meshopt_compression");
    if (!compressed) return slice(view);
    if (!decompressed_views_.contains(index))
        decompressed_views_[index] = decode_meshopt(slice(compressed), compressed);
    return decompressed_views_[index];
}

}  // namespace dewdrop::gltf
