#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/geometric.hpp>

#include <dewdrop/shader.hpp>

#include "scene/mesh/mesh_editing.hpp"
#include "scene/unit_vector.hpp"
#include "scene/validation/finite.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

void add_flat_normals(Mesh& mesh) {
    select_vertices(mesh, mesh.indices);
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    mesh.normals = smooth_normals(mesh);
}

/// The direction in which u grows across a triangle, and in w its handedness, which is 0 if its UVs have no area.
glm::vec4 triangle_tangent(const std::vector<glm::vec3>& positions, const std::vector<glm::vec2>& uvs,
                           const uint32_t* corners) {
    const glm::vec3 edge1 = positions[corners[1]] - positions[corners[0]];
    const glm::vec3 edge2 = positions[corners[2]] - positions[corners[0]];
    const glm::vec2 step1 = uvs[corners[1]] - uvs[corners[0]];
    const glm::vec2 step2 = uvs[corners[2]] - uvs[corners[0]];
    const float winding = glm::sign(step1.x * step2.y - step2.x * step1.y);
    // A normal map's +Y is up in the image, which is toward smaller v.
    return {(edge1 * step2.y - edge2 * step1.y) * winding, -winding};
}

glm::vec3 unit_in_plane(const glm::vec3& direction, const glm::vec3& normal) {
    return unit_or(direction - normal * glm::dot(direction, normal), glm::vec3(0));
}

/// Gives each vertex the handedness of its triangles, copying those that have triangles of both kinds.
std::vector<float> split_by_handedness(Mesh& mesh, const std::vector<glm::vec4>& triangle_tangents) {
    std::vector<float> handedness(mesh.positions.size());
    std::vector<uint32_t> sources(mesh.positions.size()), twins(mesh.positions.size());
    std::iota(sources.begin(), sources.end(), 0);
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const float wanted = triangle_tangents[corner / 3].w;
        const uint32_t vertex = mesh.indices[corner];
        if (handedness[vertex] == 0) handedness[vertex] = wanted;
        if (handedness[vertex] * wanted >= 0) continue;
        if (twins[vertex] == 0) {
            twins[vertex] = sources.size();
            sources.push_back(vertex);
            handedness.push_back(wanted);
        }
        mesh.indices[corner] = twins[vertex];
    }
    if (sources.size() > mesh.positions.size()) select_vertices(mesh, sources);
    return handedness;
}

/// For a mesh whose triangles share no vertices. A triangle's tangent is linear in its corners, so these offsets are
/// exact at any weights.
void add_morphed_tangents(Mesh& mesh, const std::vector<glm::vec2>& uvs, const std::vector<glm::vec4>& at_rest) {
    for (MorphTarget& target : mesh.morph_targets) {
        target.normals.clear();
        target.tangents.assign(target.positions.size(), glm::vec3(0));
        for (size_t first = 0; first < target.tangents.size(); first += 3) {
            const float length = glm::length(glm::vec3(at_rest[first / 3]));
            const glm::vec3 offset = glm::vec3(triangle_tangent(target.positions, uvs, &mesh.indices[first])) / length;
            if (all_finite(offset)) std::fill_n(&target.tangents[first], 3, offset);
        }
    }
}

/// The texture whose UVs a mesh's tangents should follow.
const Texture& tangent_space_map(const Material& material) {
    if (material.normal_texture.image) return material.normal_texture;
    return material.clearcoat_normal_texture.image ? material.clearcoat_normal_texture : material.anisotropy_texture;
}

}  // namespace

void add_tangents(Mesh& mesh, uint32_t uv_set) {
    if (mesh.topology != Topology::triangles || !mesh.tangents.empty() || mesh.uvs.at(uv_set).empty()) return;
    const bool is_flat = mesh.normals.empty();
    if (is_flat) add_flat_normals(mesh);
    std::vector<glm::vec4> triangle_tangents(mesh.triangle_count());
    for (size_t i = 0; i < triangle_tangents.size(); ++i) {
        triangle_tangents[i] = triangle_tangent(mesh.positions, mesh.uvs[uv_set], &mesh.indices[i * 3]);
    }
    const std::vector<float> handedness = split_by_handedness(mesh, triangle_tangents);

    // Each triangle counts by its angle at the vertex, so the result does not depend on how faces were cut up.
    std::vector<glm::vec3> sums(mesh.positions.size(), glm::vec3(0));
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const uint32_t vertex = mesh.indices[corner];
        const glm::vec3& normal = mesh.normals[vertex];
        const auto edge = [&](size_t step) {
            const uint32_t other = mesh.indices[corner / 3 * 3 + (corner + step) % 3];
            return unit_in_plane(mesh.positions[other] - mesh.positions[vertex], normal);
        };
        const float angle = std::acos(glm::clamp(glm::dot(edge(1), edge(2)), -1.0f, 1.0f));
        sums[vertex] += unit_in_plane(triangle_tangents[corner / 3], normal) * angle;
    }
    for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
        const glm::vec3& normal = mesh.normals[vertex];
        const glm::vec3 any =
            unit_in_plane(std::abs(normal.x) < 0.9f ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0), normal);
        mesh.tangents.emplace_back(unit_or(sums[vertex], any), handedness[vertex] < 0 ? -1 : 1);
    }
    // Normals that were stored would not follow the triangles as they bend.
    if (!is_flat || (mesh.morph_targets.empty() && mesh.influences.empty())) return;
    mesh.normals.clear();
    add_morphed_tangents(mesh, mesh.uvs[uv_set], triangle_tangents);
}

bool needs_tangents(const Material& material) {
    return tangent_space_map(material).image || material.anisotropy > 0 ||
           (material.shader && std::ranges::count(material.shader->inputs, "TANGENT", &ShaderInput::name) > 0);
}

std::shared_ptr<const Mesh> with_tangents_for(const Material& material, std::shared_ptr<const Mesh> mesh) {
    const uint32_t uv_set = std::min(tangent_space_map(material).uv_set, 1u);  // As the renderers read it.
    if (!needs_tangents(material) || mesh->indices.empty() || !mesh->tangents.empty() || mesh->uvs[uv_set].empty())
        return mesh;
    validate_layout(*mesh);
    const auto copy = std::make_shared<Mesh>(*mesh);
    add_tangents(*copy, uv_set);
    return copy;
}

}  // namespace dewdrop
