#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/gltf/json.hpp"
#include "io/model_path.hpp"

namespace dewdrop::gltf {

/// The bytes in a data: URI, or nothing if it is another kind of URI.
std::optional<std::string> decode_data_uri(const Json& uri);

/// The path in a relative URI, with its percent escapes decoded.
std::string path_in_uri(std::string_view uri);

/// `length` bytes at `offset`; throws in the name of `owner` if they are not all there.
std::string_view checked_range(std::string_view bytes, uint64_t offset, uint64_t length, const Json& owner);

/// A .gltf or .glb file: its JSON, and its binary data, which is read and decompressed when it is first asked for.
class Document {
public:
    /// Both must outlive this.
    Document(std::string_view bytes, const ModelPath& path);

    Json operator[](std::string_view key) const { return root_[key]; }
    const ModelPath& path() const { return path_; }

    /// The bytes of the buffer view that `reference` is the index of. They last as long as the document.
    std::string_view view(const Json& reference);

private:
    Json read_container(std::string_view bytes);
    std::string_view buffer(const Json& reference);
    std::string_view slice(const Json& view);

    const ModelPath& path_;
    std::optional<std::string_view> binary_chunk_;
    Json root_;
    std::map<size_t, std::string> buffers_;
    std::map<size_t, std::string> decompressed_views_;
};

}  // namespace dewdrop::gltf
