#include "scene/mesh/mesh_editing.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

template <typename T>
void select_entries(std::vector<T>& values, std::span<const uint32_t> sources, size_t per_vertex = 1) {
    if (values.empty()) return;
    std::vector<T> selected(sources.size() * per_vertex);
    for (size_t i = 0; i < sources.size(); ++i) {
        std::copy_n(&values[sources[i] * per_vertex], per_vertex, &selected[i * per_vertex]);
    }
    values = std::move(selected);
}

template <typename T>
void append_entries(std::vector<T>& values, const std::vector<T>& more) {
    values.insert(values.end(), more.begin(), more.end());
}

/// With unused slots added to each vertex, up to `per_vertex`.
std::vector<Influence> widened_influences(const Mesh& mesh, uint32_t per_vertex) {
    std::vector<Influence> widened;
    for (size_t first = 0; first < mesh.influences.size(); first += mesh.influences_per_vertex) {
        const Influence* own = &mesh.influences[first];
        widened.insert(widened.end(), own, own + mesh.influences_per_vertex);
        widened.insert(widened.end(), per_vertex - mesh.influences_per_vertex, {own->joint, 0});
    }
    return widened;
}

/// Turns unit vectors, and scales the offsets that morph each as much as it took to keep that one at unit length.
template <typename Vector>
void turn_directions(std::vector<Vector>& directions, std::vector<MorphTarget>& targets,
                     std::vector<glm::vec3> MorphTarget::*offsets, const glm::dmat3& matrix) {
    for (size_t vertex = 0; vertex < directions.size(); ++vertex) {
        const glm::dvec3 turned = matrix * glm::dvec3(directions[vertex]);
        const double length = glm::length(turned);
        if (!std::isnormal(length)) continue;
        for (int axis = 0; axis < 3; ++axis) directions[vertex][axis] = static_cast<float>(turned[axis] / length);
        for (MorphTarget& target : targets) {
            if (!(target.*offsets).empty()) (target.*offsets)[vertex] = matrix * (target.*offsets)[vertex] / length;
        }
    }
}

}  // namespace

void select_vertices(Mesh& mesh, std::span<const uint32_t> sources) {
    select_entries(mesh.positions, sources);
    select_entries(mesh.normals, sources);
    select_entries(mesh.tangents, sources);
    for (std::vector<glm::vec2>& uvs : mesh.uvs) select_entries(uvs, sources);
    select_entries(mesh.colors, sources);
    select_entries(mesh.access, sources);
    for (Attribute& attribute : mesh.attributes) select_entries(attribute.values, sources, attribute.components);
    select_entries(mesh.influences, sources, mesh.influences_per_vertex);
    for (MorphTarget& target : mesh.morph_targets) {
        select_entries(target.positions, sources);
        select_entries(target.normals, sources);
        select_entries(target.tangents, sources);
    }
}

void transform_mesh(Mesh& mesh, const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    for (glm::vec3& position : mesh.positions) position = matrix * glm::dvec4(position, 1);
    for (MorphTarget& target : mesh.morph_targets) {
        for (glm::vec3& offset : target.positions) offset = axes * offset;
    }
    turn_directions(mesh.normals, mesh.morph_targets, &MorphTarget::normals, glm::transpose(glm::inverse(axes)));
    turn_directions(mesh.tangents, mesh.morph_targets, &MorphTarget::tangents, axes);
    if (glm::determinant(axes) >= 0) return;
    for (glm::vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
    for (size_t first = 0; first < mesh.indices.size(); first += 3)
        std::swap(mesh.indices[first], mesh.indices[first + 1]);
}

bool can_append(const Mesh& mesh, const Mesh& other) {
    const auto lacks = [](const Mesh& of) {
        return std::array{of.normals.empty(), of.tangents.empty(), of.uvs[0].empty(),    of.uvs[1].empty(),
                          of.colors.empty(),  of.access.empty(),   of.influences.empty()};
    };
    const auto layout = [](const Attribute& of) { return std::tie(of.name, of.components); };
    return lacks(mesh) == lacks(other) && std::ranges::equal(mesh.attributes, other.attributes, {}, layout, layout) &&
           mesh.morph_targets.empty() && other.morph_targets.empty();
}

void append_mesh(Mesh& mesh, const Mesh& other) {
    for (const uint32_t index : other.indices) mesh.indices.push_back(mesh.positions.size() + index);
    append_entries(mesh.positions, other.positions);
    append_entries(mesh.normals, other.normals);
    append_entries(mesh.tangents, other.tangents);
    for (size_t set = 0; set < mesh.uvs.size(); ++set) append_entries(mesh.uvs[set], other.uvs[set]);
    append_entries(mesh.colors, other.colors);
    append_entries(mesh.access, other.access);
    for (size_t i = 0; i < mesh.attributes.size(); ++i)
        append_entries(mesh.attributes[i].values, other.attributes[i].values);
    if (other.influences_per_vertex > mesh.influences_per_vertex) {
        mesh.influences = widened_influences(mesh, other.influences_per_vertex);
        mesh.influences_per_vertex = other.influences_per_vertex;
    }
    append_entries(mesh.influences, widened_influences(other, mesh.influences_per_vertex));
}

std::vector<glm::vec3> smooth_normals(const Mesh& mesh) {
    std::vector<glm::vec3> normals(mesh.positions.size(), glm::vec3(0));
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t* corners = &mesh.indices[first];
        const glm::vec3 origin = mesh.positions[corners[0]];
        const glm::vec3 area = glm::cross(mesh.positions[corners[1]] - origin, mesh.positions[corners[2]] - origin);
        for (int i = 0; i < 3; ++i) normals[corners[i]] += area;
    }
    for (glm::vec3& normal : normals) normal = unit_or(normal, {0, 1, 0});
    return normals;
}

}  // namespace dewdrop
