#include "io/assimp/draft.hpp"

#include <cstring>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

// The members that pass between processes, of each type that cannot be copied as bytes.
// clang-format off
auto fields_of(MorphTarget& it) { return std::tie(it.positions, it.normals); }
auto fields_of(Mesh& it) {
    return std::tie(it.indices, it.positions, it.normals, it.uvs, it.colors, it.influences_per_vertex, it.influences,
                    it.morph_targets);
}
auto fields_of(Node& it) { return std::tie(it.name, it.parent, it.transform, it.skin, it.morph_weights); }
auto fields_of(Skin& it) { return std::tie(it.joints, it.inverse_binds); }
auto fields_of(Track& it) { return std::tie(it.node, it.property, it.interpolation, it.times, it.values); }
auto fields_of(Clip& it) { return std::tie(it.name, it.duration, it.tracks); }
auto fields_of(Model& it) { return std::tie(it.nodes, it.skins, it.clips); }
auto fields_of(ClassicMap& it) { return std::tie(it.file, it.placement); }
auto fields_of(ClassicMaterial& it) { return std::tie(it.name, it.shading, it.maps); }
auto fields_of(EmbeddedImage& it) { return std::tie(it.name, it.bytes); }
auto fields_of(Draft& it) { return std::tie(it.model, it.parts, it.meshes, it.materials, it.images, it.meshes_left_out); }
// clang-format on

struct ByteSink {
    std::string bytes;

    void pass(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
    void expect(size_t /*size*/) const {}
};

struct ByteSource {
    std::string_view bytes;

    void pass(void* data, size_t size) {
        expect(size);
        bytes.remove_prefix(bytes.copy(static_cast<char*>(data), size));
    }
    void expect(size_t size) const {
        if (size > bytes.size()) fail("it is damaged: the importer's result is cut short");
    }
};

/// Writes `value` to a sink, or reads it from a source.
template <typename Stream, typename T>
void transfer(Stream& stream, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        stream.pass(&value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
        size_t size = value.size();
        transfer(stream, size);
        stream.expect(size);
        if constexpr (requires { value.resize(size); }) value.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            stream.pass(value.data(), value.size() * sizeof value[0]);
        } else {
            for (auto& entry : value) transfer(stream, entry);
        }
    } else {
        std::apply([&](auto&... fields) { (transfer(stream, fields), ...); }, fields_of(value));
    }
}

}  // namespace

std::string draft_to_bytes(Draft draft) {
    ByteSink sink;
    transfer(sink, draft);
    return std::move(sink.bytes);
}

Draft draft_from_bytes(std::string_view bytes) {
    ByteSource source{bytes};
    Draft draft;
    transfer(source, draft);
    return draft;
}

}  // namespace dewdrop
