#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "core/color.hpp"
#include "core/fail.hpp"
#include "io/formats.hpp"
#include "io/local_origin.hpp"
#include "scene/animation/deform.hpp"
#include "scene/stage/rest_drawables.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

static_assert(std::endian::native == std::endian::little);

/// What the file holds: the same properties for every vertex.
struct PlyContents {
    uint64_t vertices = 0;
    uint64_t faces = 0;
    uint64_t edges = 0;
    bool is_far = false;  ///< From the origin, so that positions need doubles.
    bool has_normals = true;
    bool has_access = false;
};

PlyContents survey_for_ply(const DrawableList& drawables) {
    PlyContents contents;
    for (const auto& drawable : drawables) {
        contents.vertices += drawable->transforms.size() * drawable->mesh->positions.size();
        contents.faces += drawable->transforms.size() * drawable->mesh->triangle_count();
        if (drawable->mesh->topology == Topology::lines)
            contents.edges += drawable->transforms.size() * drawable->mesh->positions.size() / 2;
        contents.has_normals &= !drawable->mesh->normals.empty();
        contents.has_access |= !drawable->mesh->access.empty();
    }
    contents.is_far = local_origin(bounds_of(drawables)) != glm::dvec3(0);
    if (contents.vertices > INT32_MAX) fail("{} vertices are too many for PLY; write a .glb", contents.vertices);
    return contents;
}

template <typename T>
void put_ply_value(std::ostream& out, const T& value) {
    out.write(reinterpret_cast<const char*>(&value), sizeof(value));
}

void write_ply_vertices(std::ostream& out, const Drawable& drawable, const PlyContents& contents) {
    const Mesh mesh = deform(*drawable.mesh, drawable.pose ? *drawable.pose : Pose());
    for (const glm::dmat4x3& transform : drawable.transforms) {
        const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
        for (size_t i = 0; i < mesh.positions.size(); ++i) {
            const glm::dvec3 position = transform * glm::dvec4(mesh.positions[i], 1);
            contents.is_far ? put_ply_value(out, position) : put_ply_value(out, glm::vec3(position));
            if (contents.has_normals)
                put_ply_value(out, unit_or(for_normals * glm::dvec3(mesh.normals[i]), mesh.normals[i]));
            const float access = mesh.access.empty() ? 1 : mesh.access[i];
            glm::vec3 own_color = drawable.material->color * (mesh.colors.empty() ? glm::vec4(1) : mesh.colors[i]);
            for (int channel = 0; channel < 3; ++channel) own_color[channel] = linear_to_srgb(own_color[channel]);
            const glm::vec3 color = contents.has_access ? glm::vec3(access) : own_color;
            put_ply_value(out, glm::u8vec3(glm::round(glm::clamp(color, 0.0f, 1.0f) * 255.0f)));
            if (contents.has_access) put_ply_value(out, access);
        }
    }
}

void write_ply_faces(std::ostream& out, const DrawableList& drawables) {
    uint32_t first_vertex = 0;
    for (const auto& drawable : drawables) {
        const std::vector<uint32_t>& indices = drawable->mesh->indices;
        for (const glm::dmat4x3& transform : drawable->transforms) {
            const bool is_mirrored = glm::determinant(glm::dmat3(transform)) < 0;
            for (size_t i = 0; i < indices.size(); i += 3) {
                glm::uvec3 corners(indices[i], indices[i + 1], indices[i + 2]);
                if (is_mirrored) std::swap(corners.y, corners.z);
                put_ply_value(out, uint8_t{3});
                put_ply_value(out, corners + first_vertex);
            }
            first_vertex += drawable->mesh->positions.size();
        }
    }
}

void write_ply_edges(std::ostream& out, const DrawableList& drawables) {
    uint32_t first_vertex = 0;
    for (const auto& drawable : drawables) {
        const uint32_t end = first_vertex + drawable->transforms.size() * drawable->mesh->positions.size();
        for (; drawable->mesh->topology == Topology::lines && first_vertex < end; ++first_vertex)
            put_ply_value(out, first_vertex);
        first_vertex = end;
    }
}

}  // namespace

void write_ply(std::ostream& out, const Model& model) {
    const DrawableList drawables = drawables_at_rest(model);
    const PlyContents contents = survey_for_ply(drawables);
    out << fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {0}\n"
        "property {1} x\nproperty {1} y\nproperty {1} z\n{2}"
        "property uchar red\nproperty uchar green\nproperty uchar blue\n{3}"
        "element face {4}\nproperty list uchar int vertex_indices\n",
        contents.vertices, contents.is_far ? "double" : "float",
        contents.has_normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
        contents.has_access ? "property float access\n" : "", contents.faces);
    if (contents.edges > 0)
        out << fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", contents.edges);
    out << "end_header\n";
    for (const auto& drawable : drawables) write_ply_vertices(out, *drawable, contents);
    write_ply_faces(out, drawables);
    write_ply_edges(out, drawables);
}

}  // namespace dewdrop
