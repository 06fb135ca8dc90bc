#pragma once

#include <algorithm>
#include <map>
#include <ostream>
#include <set>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include <dewdrop/model.hpp>

#include "io/gltf/constants.hpp"
#include "scene/animation/fields.hpp"

// The parts of write_glb.

namespace dewdrop::gltf {

using JsonValue = nlohmann::json;

/// What an accessor's bytes are for. Positions and key times have their range recorded, as glTF requires.
enum class Usage : uint8_t { indices, attribute, positions, times, other };

/// A .glb file as it is put together.
class GlbBuilder {
public:
    JsonValue& root() { return root_; }

    /// Appends to one of the file's top-level arrays, and returns the index.
    size_t add(const std::string& array, JsonValue value);
    size_t add_view(std::string_view bytes, Usage usage);
    size_t add_accessor(std::string_view bytes, ComponentType type, size_t components, Usage usage);

    template <typename T>
    size_t add_floats(const std::vector<T>& values, Usage usage, size_t components = kFloatsIn<T>) {
        return add_accessor(bytes_of(values), ComponentType::float32, components, usage);
    }

    /// Gives `owner` an extension's object, unless that is null.
    void extend(JsonValue& owner, const std::string& name, JsonValue value);

    void write(std::ostream& out);

    template <typename T>
    static std::string_view bytes_of(const std::vector<T>& values) {
        return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
    }

private:
    JsonValue root_{{"asset", {{"version", "2.0"}, {"generator", "Dewdrop"}}}};
    std::string binary_;
    std::set<std::string> extensions_;
};

template <int N, typename T>
JsonValue json_array(const glm::vec<N, T>& vector) {
    return std::vector<T>(&vector[0], &vector[0] + N);
}

/// Writes each material and each image once.
class MaterialWriter {
public:
    explicit MaterialWriter(GlbBuilder& file) : file_(file) {}

    size_t index_of(const Material& material);

    /// How many UV sets a mesh needs for a material that has been written.
    uint32_t uv_sets_of(const Material& material) const { return materials_.at(&material).uv_sets; }

    /// Encodes the images, in parallel.
    void finish();

private:
    struct Written {
        size_t index = 0;
        uint32_t uv_sets = 0;
    };

    void put_texture(JsonValue& owner, const std::string& key, const Texture& texture);
    void put_core(JsonValue& json, const Material& material);
    void put_finish(JsonValue& json, const Material& material);
    void put_extensions(JsonValue& json, const Material& material);

    GlbBuilder& file_;
    std::map<const Material*, Written> materials_;
    std::vector<const Bitmap*> images_;
    uint32_t uv_sets_ = 0;  ///< Of the material being written.
};

/// A primitive with no material. It is given at least this many UV sets and morph targets, with zeros if need be.
JsonValue write_primitive(GlbBuilder& file, const Mesh& mesh, uint32_t uv_sets, size_t morph_targets);

/// glTF keeps a light's colour and a material's emission within 1, so they are divided by this, and the intensity or
/// the strength is multiplied by it.
inline float excess_of(const glm::vec3& color) {
    return std::max({color.r, color.g, color.b, 1.0f});
}

struct OwnerPointer {
    std::string pointer;
    float excess = 1;  ///< Of its colour or emission.
};

/// For each light, camera and name of a material that has been written, its JSON pointers.
using OwnerPointers = std::multimap<FieldOwner, OwnerPointer>;

void write_clip(GlbBuilder& file, const Clip& clip, const Model& model, const OwnerPointers& owners);

}  // namespace dewdrop::gltf
