#include <fmt/core.h>

#include "io/gltf/glb_builder.hpp"
#include "scene/mesh/attribute_names.hpp"
#include "scene/unit_vector.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::gltf {
namespace {

template <typename T, typename Change>
std::vector<T> each_changed(std::vector<T> values, Change change) {
    std::ranges::transform(values, values.begin(), change);
    return values;
}

std::vector<glm::vec4> access_as_colors(const Mesh& mesh) {
    std::vector<glm::vec4> colors(mesh.access.size());
    for (size_t i = 0; i < colors.size(); ++i) {
        const float alpha = mesh.colors.empty() ? 1 : mesh.colors[i].a;
        colors[i] = glm::clamp(glm::vec4(glm::vec3(mesh.access[i]), alpha), 0.0f, 1.0f);
    }
    return colors;
}

size_t write_indices(GlbBuilder& file, const Mesh& mesh) {
    if (mesh.positions.size() >= UINT16_MAX) {
        return file.add_accessor(GlbBuilder::bytes_of(mesh.indices), ComponentType::uint32, 1, Usage::indices);
    }
    const std::vector<uint16_t> narrow(mesh.indices.begin(), mesh.indices.end());
    return file.add_accessor(GlbBuilder::bytes_of(narrow), ComponentType::uint16, 1, Usage::indices);
}

/// As glTF wants them: no joint twice, joint 0 in unused slots, and a sum of 1 to the last bits.
std::array<Influence, kMaxInfluences> tidy_influences(std::span<const Influence> given) {
    std::array<Influence, kMaxInfluences> tidy{};
    float total = 0;
    for (const Influence& influence : given) {
        if (influence.weight <= 0) continue;
        Influence& slot = *std::ranges::find_if(
            tidy, [&](const Influence& other) { return other.weight == 0 || other.joint == influence.joint; });
        slot = {influence.joint, slot.weight + influence.weight};
        total += influence.weight;
    }
    for (Influence& influence : tidy) influence.weight = total > 0 ? influence.weight / total : 0;
    if (total == 0) tidy[0] = {given[0].joint, 1};
    return tidy;
}

void write_influences(GlbBuilder& file, const Mesh& mesh, JsonValue& attributes) {
    const size_t per_vertex = mesh.influences_per_vertex;
    for (size_t set = 0; set * 4 < per_vertex; ++set) {
        std::vector<uint16_t> joints;
        std::vector<float> weights;
        for (size_t first = 0; first < mesh.influences.size(); first += per_vertex) {
            const auto tidy = tidy_influences(std::span(mesh.influences).subspan(first, per_vertex));
            for (const Influence& influence : std::span(tidy).subspan(set * 4, 4)) {
                joints.push_back(influence.joint);
                weights.push_back(influence.weight);
            }
        }
        attributes[fmt::format("JOINTS_{}", set)] =
            file.add_accessor(GlbBuilder::bytes_of(joints), ComponentType::uint16, 4, Usage::attribute);
        attributes[fmt::format("WEIGHTS_{}", set)] = file.add_floats(weights, Usage::attribute, 4);
    }
}

void write_extra_attributes(GlbBuilder& file, const Mesh& mesh, JsonValue& attributes) {
    for (const auto& [name, components, values] : mesh.attributes) {
        const std::optional<uint32_t> color_set = set_number(name, kColorPrefix);
        const bool is_shifted = color_set && !mesh.access.empty();
        attributes[is_shifted ? fmt::format("{}{}", kColorPrefix, *color_set + 1) : name] =
            file.add_floats(values, Usage::attribute, components);
    }
}

/// glTF allows no gaps in numbered sets. This gives `filler` to those that are missing below the last or below `least`.
template <typename T>
void fill_sets(GlbBuilder& file, const Mesh& mesh, JsonValue& attributes, std::string_view prefix, uint32_t least,
               const T& filler) {
    bool is_needed = false;
    for (uint32_t set = kMaxAttributeSet + 2; set-- > 0;) {
        const std::string name = fmt::format("{}{}", prefix, set);
        is_needed |= set < least || attributes.contains(name);
        if (is_needed && !attributes.contains(name))
            attributes[name] = file.add_floats(std::vector(mesh.positions.size(), filler), Usage::attribute);
    }
}

JsonValue write_target(GlbBuilder& file, const Mesh& mesh, MorphTarget target) {
    target.positions.resize(mesh.positions.size(), glm::vec3(0));
    JsonValue json{{"POSITION", file.add_floats(target.positions, Usage::positions)}};
    if (mesh.normals.empty()) return json;
    if (!target.normals.empty()) json["NORMAL"] = file.add_floats(target.normals, Usage::attribute);
    if (!target.tangents.empty() && !mesh.tangents.empty())
        json["TANGENT"] = file.add_floats(target.tangents, Usage::attribute);
    return json;
}

}  // namespace

JsonValue write_primitive(GlbBuilder& file, const Mesh& mesh, uint32_t uv_sets, size_t morph_targets) {
    validate(mesh);
    JsonValue attributes{{"POSITION", file.add_floats(mesh.positions, Usage::positions)}};
    const auto put = [&](const std::string& name, const auto& values) {
        if (!values.empty()) attributes[name] = file.add_floats(values, Usage::attribute);
    };
    put("NORMAL", each_changed(mesh.normals, [](const glm::vec3& normal) { return unit_or(normal, {0, 1, 0}); }));
    // glTF ignores the tangents of a mesh that has no normals.
    if (!mesh.normals.empty())
        put("TANGENT", each_changed(mesh.tangents, [](const glm::vec4& tangent) {
                return glm::vec4(unit_or(tangent, {1, 0, 0}), tangent.w < 0 ? -1 : 1);
            }));
    // Other programs know only COLOR_0, so access goes there too, and the mesh's own colour sets move up by one.
    put("COLOR_0", access_as_colors(mesh));
    put(mesh.access.empty() ? "COLOR_0" : "COLOR_1",
        each_changed(mesh.colors, [](const glm::vec4& color) { return glm::clamp(color, 0.0f, 1.0f); }));
    put(std::string(kAccessName), mesh.access);
    put("TEXCOORD_0", mesh.uvs[0]);
    put("TEXCOORD_1", mesh.uvs[1]);
    write_extra_attributes(file, mesh, attributes);
    fill_sets(file, mesh, attributes, kUvPrefix, uv_sets, glm::vec2(0));
    fill_sets(file, mesh, attributes, kColorPrefix, 0, glm::vec4(1));
    write_influences(file, mesh, attributes);

    JsonValue primitive{{"attributes", attributes}};
    if (mesh.topology == Topology::triangles) {
        primitive["indices"] = write_indices(file, mesh);
    } else {
        primitive["mode"] = mesh.topology == Topology::points ? points : lines;
    }
    for (size_t i = 0; i < morph_targets; ++i) {
        primitive["targets"].push_back(
            write_target(file, mesh, i < mesh.morph_targets.size() ? mesh.morph_targets[i] : MorphTarget()));
    }
    return primitive;
}

}  // namespace dewdrop::gltf
