#include <numeric>
#include <utility>

#include "io/gltf/compression.hpp"
#include "io/gltf/readers.hpp"
#include "scene/mesh/attribute_names.hpp"

namespace dewdrop::gltf {
namespace {

std::vector<uint32_t> as_triangle_list(std::vector<uint32_t> indices, const Json& mode) {
    const uint64_t kind = mode.integer(triangles);
    if (kind == triangles) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    if (kind != triangle_strip && kind != triangle_fan) mode.fail("{} is not a kind of primitive", kind);
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < indices.size(); ++i) {
        const uint32_t a = indices[kind == triangle_fan ? 0 : i + i % 2];
        const uint32_t b = indices[kind == triangle_fan ? i + 1 : i + 1 - i % 2];
        const uint32_t c = indices[i + 2];
        if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});  // The others only join strips.
    }
    return list;
}

/// Two vertices for each line.
std::vector<uint32_t> as_line_list(std::vector<uint32_t> indices, uint64_t mode) {
    if (mode == lines) {
        indices.resize(indices.size() / 2 * 2);
        return indices;
    }
    if (mode == line_loop && indices.size() > 2) indices.push_back(indices.front());
    std::vector<uint32_t> list;
    for (size_t i = 1; i < indices.size(); ++i) list.insert(list.end(), {indices[i - 1], indices[i]});
    return list;
}

void check_indices(const std::vector<uint32_t>& indices, size_t vertex_count, const Json& primitive) {
    if (!indices.empty() && std::ranges::max(indices) >= vertex_count)
        primitive["indices"].fail("index {} is out of range: there are {} vertices", std::ranges::max(indices),
                                  vertex_count);
}

/// Renumbers the indices to leave no gaps, and returns the old number of each vertex. Many primitives may each use a
/// little of one large accessor.
std::vector<uint32_t> compact_indices(std::vector<uint32_t>& indices) {
    if (indices.empty()) return {};
    const auto [lowest, highest] = std::ranges::minmax(indices);
    std::vector<uint32_t> renumbered(size_t{highest} - lowest + 1), used;
    for (const uint32_t index : indices) renumbered[index - lowest] = 1;
    for (uint32_t offset = 0; offset < renumbered.size(); ++offset) {
        if (renumbered[offset] == 0) continue;
        renumbered[offset] = used.size();
        used.push_back(lowest + offset);
    }
    for (uint32_t& index : indices) index = renumbered[index - lowest];
    return used;
}

/// A baked file shows its access to other programs as COLOR_0, which must not darken it a second time.
bool colors_repeat_access(const Mesh& mesh) {
    const auto same = [](const glm::vec4& color, float access) {
        constexpr float kQuantization = 1.0f / 255;
        return glm::distance(glm::vec3(color), glm::vec3(glm::clamp(access, 0.0f, 1.0f))) < kQuantization;
    };
    return !mesh.access.empty() && std::ranges::equal(mesh.colors, mesh.access, same);
}

class PrimitiveReader {
public:
    PrimitiveReader(Document& document, const Json& primitive) : document_(document), primitive_(primitive) {}

    Mesh read() {
        Mesh mesh;
        read_indices(mesh);
        const Json attributes = primitive_["attributes"];
        mesh.positions = attribute<glm::vec3>(attributes, "POSITION");
        mesh.normals = attribute<glm::vec3>(attributes, "NORMAL");
        mesh.tangents = attribute<glm::vec4>(attributes, "TANGENT");
        mesh.uvs = {attribute<glm::vec2>(attributes, "TEXCOORD_0"), attribute<glm::vec2>(attributes, "TEXCOORD_1")};
        mesh.colors = attribute<glm::vec4>(attributes, "COLOR_0");
        mesh.access = attribute<float>(attributes, std::string(kAccessName));
        const bool colors_are_shifted = colors_repeat_access(mesh);
        if (colors_are_shifted) mesh.colors = attribute<glm::vec4>(attributes, "COLOR_1");
        read_extra_attributes(mesh, attributes, colors_are_shifted);
        read_influences(mesh, attributes);

        draco_.attributes.clear();  // Morph targets use the same names, and are never compressed.
        for (const Json& target : primitive_["targets"].items()) {
            mesh.morph_targets.push_back({attribute<glm::vec3>(target, "POSITION"),
                                          attribute<glm::vec3>(target, "NORMAL"),
                                          attribute<glm::vec3>(target, "TANGENT")});
        }
        return mesh;
    }

private:
    Accessor accessor(const Json& attributes, const std::string& name) {
        const auto decoded = draco_.attributes.find(name);
        return decoded != draco_.attributes.end() ? decoded->second : read_accessor(document_, attributes[name]);
    }

    Accessor vertex_accessor(const Json& attributes, const std::string& name) {
        Accessor source = accessor(attributes, name);
        if (source.count != vertex_count_) {
            attributes[name].fail("it has {} elements for {} vertices", source.count, vertex_count_);
        }
        return source;
    }

    template <typename T>
    std::vector<T> attribute(const Json& attributes, const std::string& name) {
        if (!attributes[name]) return {};
        const Accessor source = vertex_accessor(attributes, name);
        if (!name.starts_with(kColorPrefix) || source.components != 3) source.expect_components(kFloatsIn<T>);
        return source.gather<T>(used_);
    }

    /// Those of a shape that no shader input has, such as matrices, are left out.
    void read_extra_attributes(Mesh& mesh, const Json& attributes, bool colors_are_shifted) {
        for (const std::string& key : attributes.keys()) {
            const std::optional<uint32_t> color_set = set_number(key, kColorPrefix);
            const std::string name =
                colors_are_shifted && color_set >= 1u ? fmt::format("{}{}", kColorPrefix, *color_set - 1) : key;
            if (!is_extra_attribute(name, color_set ? 4 : 2)) continue;
            if (attributes[key].lookup_in(document_["accessors"])["type"].text().starts_with("MAT")) continue;
            const Accessor source = vertex_accessor(attributes, key);
            if (is_extra_attribute(name, source.components))
                mesh.attributes.push_back({name, source.components, source.floats(used_)});
        }
    }

    void read_indices(Mesh& mesh) {
        const bool is_draco = static_cast<bool>(primitive_.extension("KHR_draco_mesh_compression"));
        if (is_draco) draco_ = decode_draco(document_, primitive_);
        vertex_count_ = accessor(primitive_["attributes"], "POSITION").count;
        if (is_draco) {
            mesh.indices = std::move(draco_.indices);
        } else if (primitive_["indices"]) {
            mesh.indices = read_accessor(document_, primitive_["indices"]).integers();
        } else {
            mesh.indices.resize(vertex_count_);
            std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
        }
        const uint64_t mode = is_draco ? uint64_t{triangles} : primitive_["mode"].integer(triangles);
        if (mode >= triangles && !is_draco)
            mesh.indices = as_triangle_list(std::move(mesh.indices), primitive_["mode"]);
        if (mode > points && mode < triangles) mesh.indices = as_line_list(std::move(mesh.indices), mode);
        check_indices(mesh.indices, vertex_count_, primitive_);
        mesh.topology = mode == points ? Topology::points : mode < triangles ? Topology::lines : Topology::triangles;
        used_ = mode < triangles ? std::exchange(mesh.indices, {}) : compact_indices(mesh.indices);
    }

    void read_influences(Mesh& mesh, const Json& attributes) {
        uint32_t sets = 0;
        while (attributes[fmt::format("JOINTS_{}", sets)] && attributes[fmt::format("WEIGHTS_{}", sets)]) ++sets;
        mesh.influences_per_vertex = sets * 4;
        mesh.influences.resize(used_.size() * mesh.influences_per_vertex);
        for (uint32_t set = 0; set < sets; ++set) {
            const std::string joints_name = fmt::format("JOINTS_{}", set);
            const auto joints = attribute<glm::vec4>(attributes, joints_name);
            const auto weights = attribute<glm::vec4>(attributes, fmt::format("WEIGHTS_{}", set));
            for (size_t vertex = 0; vertex < used_.size(); ++vertex) {
                for (int slot = 0; slot < 4; ++slot) {
                    const float joint = joints[vertex][slot];
                    if (!(joint >= 0 && joint <= UINT16_MAX))
                        attributes[joints_name].fail("joint {} is out of range", joint);
                    mesh.influences[(vertex * sets + set) * 4 + slot] = {static_cast<uint32_t>(joint),
                                                                         weights[vertex][slot]};
                }
            }
        }
    }

    Document& document_;
    const Json& primitive_;
    DracoGeometry draco_;
    size_t vertex_count_ = 0;
    std::vector<uint32_t> used_;
};

}  // namespace

Mesh read_primitive(Document& document, const Json& primitive) {
    return PrimitiveReader(document, primitive).read();
}

}  // namespace dewdrop::gltf
