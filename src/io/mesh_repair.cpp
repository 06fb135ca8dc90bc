#include "io/mesh_repair.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/fail.hpp"
#include "io/import/row_numbers.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

constexpr float kWeightSumTolerance = 0.02f;  // Weights stored as bytes can be this far off.

void mend_normals(Mesh& mesh) {
    const auto is_zero = [](const glm::vec3& normal) { return normal == glm::vec3(0); };
    if (mesh.topology != Topology::triangles && std::ranges::all_of(mesh.normals, is_zero)) mesh.normals.clear();
    std::vector<glm::vec3> computed;
    for (size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        glm::vec3& normal = mesh.normals[vertex];
        if (std::isnormal(glm::dot(normal, normal))) {
            normal = glm::normalize(normal);
            continue;
        }
        if (computed.empty()) computed = smooth_normals(mesh);
        normal = computed[vertex];
    }
}

void mend_tangents(Mesh& mesh) {
    const auto is_usable = [](const glm::vec4& tangent) { return std::isnormal(glm::length(glm::vec3(tangent))); };
    if (mesh.normals.empty() || !std::ranges::all_of(mesh.tangents, is_usable)) {
        mesh.tangents.clear();
        for (MorphTarget& target : mesh.morph_targets) target.tangents.clear();
    }
    for (glm::vec4& tangent : mesh.tangents) tangent = {glm::normalize(glm::vec3(tangent)), tangent.w < 0 ? -1 : 1};
}

void mend_uvs(std::vector<glm::vec2>& uvs, const WarningHandler& on_warning) {
    size_t mended = 0;
    for (glm::vec2& uv : uvs) {
        if (std::isfinite(uv.x) && std::isfinite(uv.y)) continue;
        uv = {0, 0};
        ++mended;
    }
    if (mended > 0) warn(on_warning, "{} texture coordinates were not numbers, and are set to 0", mended);
}

void mend_attribute(Attribute& attribute, const WarningHandler& on_warning) {
    const auto is_bad = [](float value) { return !std::isfinite(value); };
    const auto mended = std::ranges::count_if(attribute.values, is_bad);
    if (mended == 0) return;
    std::ranges::replace_if(attribute.values, is_bad, 0.0f);
    warn(on_warning, "{} values of {} were not numbers, and are set to 0", mended, attribute.name);
}

float total_weight(std::span<const Influence> influences) {
    return std::accumulate(influences.begin(), influences.end(), 0.0f,
                           [](float sum, const Influence& influence) { return sum + influence.weight; });
}

/// Puts the strongest influence first, and returns whether the weights were as they should be.
bool sort_influences(std::span<Influence> influences) {
    bool sound = true;
    for (Influence& influence : influences) {
        if (influence.weight >= 0 && influence.weight <= UINT16_MAX) continue;
        influence.weight = 0;
        sound = false;
    }
    const float total = total_weight(influences);
    if (total == 0) influences.front().weight = 1;
    std::ranges::sort(influences, [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    return sound && std::abs(total - 1) <= kWeightSumTolerance;
}

void mend_influences(Mesh& mesh, const WarningHandler& on_warning) {
    const size_t given = mesh.influences_per_vertex;
    size_t mended = 0, most_used = 0;
    for (size_t first = 0; first < mesh.influences.size(); first += given) {
        const auto influences = std::span(mesh.influences).subspan(first, given);
        if (!sort_influences(influences)) ++mended;
        most_used = std::max<size_t>(most_used, std::ranges::count_if(influences, &Influence::weight));
    }
    if (mended > 0) warn(on_warning, "the skin weights of {} vertices did not sum to 1, and are mended", mended);
    if (most_used > kMaxInfluences) {
        warn(on_warning, "a vertex has {} joint influences; the strongest {} are kept", most_used, kMaxInfluences);
    }

    mesh.influences_per_vertex = std::min<size_t>(most_used, kMaxInfluences);
    std::vector<Influence> kept;
    kept.reserve(mesh.positions.size() * mesh.influences_per_vertex);
    for (size_t first = 0; first < mesh.influences.size(); first += given) {
        const auto influences = std::span(mesh.influences).subspan(first, mesh.influences_per_vertex);
        const float total = total_weight(influences);
        // Exporters leave anything in the joint of an unused slot.
        for (const auto [joint, weight] : influences) {
            kept.push_back({weight > 0 ? joint : influences.front().joint, weight / total});
        }
    }
    mesh.influences = std::move(kept);
}

}  // namespace

void weld_vertices(Mesh& mesh) {
    const size_t count = mesh.positions.size();
    std::string table;
    const auto add = [&](const auto& values, size_t vertex, size_t per_vertex = 1) {
        if (!values.empty()) table += bytes_at(values[vertex * per_vertex], per_vertex);
    };
    for (size_t vertex = 0; vertex < count; ++vertex) {
        add(mesh.positions, vertex);
        add(mesh.normals, vertex);
        add(mesh.tangents, vertex);
        for (const std::vector<glm::vec2>& uvs : mesh.uvs) add(uvs, vertex);
        add(mesh.colors, vertex);
        add(mesh.access, vertex);
        for (const Attribute& attribute : mesh.attributes) add(attribute.values, vertex, attribute.components);
        add(mesh.influences, vertex, mesh.influences_per_vertex);
        for (const MorphTarget& target : mesh.morph_targets) {
            for (const auto* offsets : {&target.positions, &target.normals, &target.tangents}) add(*offsets, vertex);
        }
    }
    const size_t size = table.size() / std::max<size_t>(count, 1);
    const RowNumbers rows(count, [&](size_t vertex) { return bytes_at(table[vertex * size], size); });
    for (uint32_t& index : mesh.indices) index = rows.numbers[index];
    select_vertices(mesh, rows.firsts);
}

void finish_mesh(Mesh& mesh, std::optional<uint32_t> normal_map_uv_set, const WarningHandler& on_warning) {
    validate_layout(mesh);
    mend_normals(mesh);
    mend_tangents(mesh);
    for (std::vector<glm::vec2>& uvs : mesh.uvs) mend_uvs(uvs, on_warning);
    for (Attribute& attribute : mesh.attributes) mend_attribute(attribute, on_warning);
    mend_influences(mesh, on_warning);
    validate(mesh);
    if (normal_map_uv_set) add_tangents(mesh, *normal_map_uv_set);
}

}  // namespace dewdrop
