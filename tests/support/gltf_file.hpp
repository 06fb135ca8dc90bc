#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dewdrop::test {

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string base64(std::string_view bytes);

/// A glTF file written by hand. This lays out its one buffer; the test gives the rest as JSON members, such as
/// `"nodes": [{}]`. Views and accessors are numbered in the order in which they are added.
class GltfFile {
public:
    /// Starts with accessor 0: the corners (0,0,0), (1,0,0) and (0,1,0).
    static GltfFile with_triangle();

    void add_view(std::string_view bytes, std::string_view members = "");
    void add_accessor(std::string_view members);

    /// Adds a view and an accessor of it. `type` is such as "VEC3".
    template <typename T = float>
    void add(std::string_view type, const std::vector<T>& values, std::string_view members = "") {
        constexpr int kCode = std::is_floating_point_v<T> ? 5126
                              : sizeof(T) == 4            ? 5125
                                                          : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        add_typed(bytes_of(values), values.size(), kCode, type, members);
    }

    const std::string& buffer() const { return buffer_; }

    /// With no `buffer_uri`, the buffer is in a data URI.
    std::string as_gltf(std::string_view members, std::string_view buffer_uri = "") const;
    std::string as_glb(std::string_view members) const;

private:
    void add_typed(std::string_view bytes, size_t numbers, int code, std::string_view type, std::string_view members);
    std::string json(std::string_view members, std::string_view buffer_members) const;

    std::string buffer_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

}  // namespace dewdrop::test
