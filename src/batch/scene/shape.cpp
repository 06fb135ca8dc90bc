#include "batch/scene/shape.hpp"

#include <algorithm>
#include <map>

#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for_each.h>

#include <dewdrop/bounds.hpp>

#include "batch/batch.h"
#include "scene/meshlets/meshlet_mesh.hpp"

namespace dewdrop::batch {
namespace {

/// Errors run between these shares of a shape's radius. Past the second, meshlets are moved to keep their outline.
constexpr float kFinestError = 1.0f / 1024;
constexpr float kCoarsestError = 1.0f / 16;
/// A level is worth a tree only if it has at most this share of the last one's triangles.
constexpr double kLeastGain = 0.5;

using MeshletsByMesh = std::map<const Mesh*, std::shared_ptr<const MeshletMesh>>;

std::vector<glm::uvec4> triangles_within(float error, std::span<const Piece> pieces, const MeshletsByMesh& meshlets) {
    std::vector<glm::uvec4> triangles;
    for (uint32_t number = 0; number < pieces.size(); ++number) {
        const auto& [mesh, to_shape, keeps_detail] = pieces[number];
        if (error == 0 || keeps_detail) {
            for (size_t first = 0; first < mesh->indices.size(); first += 3)
                triangles.emplace_back(mesh->indices[first], mesh->indices[first + 1], mesh->indices[first + 2],
                                       number);
            continue;
        }
        const float scale = std::max({length(to_shape[0]), length(to_shape[1]), length(to_shape[2]), 1e-20f});
        const MeshletMesh& levels = *meshlets.at(mesh.get());
        for (const Meshlet& meshlet : levels.meshlets) {
            if (meshlet.detail.error > error / scale || meshlet.coarser.error <= error / scale) continue;
            for (const glm::uvec3& corners :
                 std::span(levels.corners).subspan(meshlet.first_triangle, meshlet.triangle_count))
                triangles.emplace_back(corners, number);
        }
    }
    return triangles;
}

accel::CompressedTree tree_over(const std::vector<glm::uvec4>& triangles, std::span<const Piece> pieces) {
    if (triangles.empty()) return {.rows = std::vector(accel::kNodeRows, glm::uvec4(0)), .depth = 1};
    trace::Geometry geometry;
    std::vector<uint32_t> first_vertices;
    for (const Piece& piece : pieces) {
        first_vertices.push_back(geometry.positions.size());
        for (const glm::vec3& position : piece.mesh->positions)
            geometry.positions.push_back(piece.to_shape * glm::vec4(position, 1));
    }
    geometry.triangles.reserve(triangles.size());
    for (const glm::uvec4& triangle : triangles) {
        const glm::uvec3 vertices = glm::uvec3(triangle) + first_vertices[triangle.w];
        geometry.triangles.push_back({{vertices.x, vertices.y, vertices.z}, 0});
    }
    return accel::build_compressed_tree(geometry, std::array{0U}, false);
}

std::vector<glm::uvec4> corners_of(const std::vector<glm::uvec4>& triangles, std::span<const Piece> pieces) {
    std::vector<glm::uvec4> corners;
    if (triangles.size() > size_t{kMostTrianglesPerPixel} * kRasterSide * kRasterSide) return corners;
    for (const glm::uvec4& triangle : triangles) {
        const Piece& piece = pieces[triangle.w];
        for (int corner = 0; corner < 3; ++corner) {
            const glm::vec3 position = piece.to_shape * glm::vec4(piece.mesh->positions[triangle[corner]], 1);
            corners.emplace_back(floatBitsToUint(position), triangle.w);
        }
    }
    return corners;
}

glm::vec4 sphere_around(std::span<const Piece> pieces) {
    Bounds bounds;
    for (const Piece& piece : pieces) {
        for (const glm::vec3& position : piece.mesh->positions)
            bounds.include(glm::dvec3(piece.to_shape * glm::vec4(position, 1)));
    }
    return bounds.empty() ? glm::vec4(0) : glm::vec4(bounds.center(), length(bounds.size()) / 2);
}

void add_detail_levels(Shape& shape, std::span<const Piece> pieces) {
    MeshletsByMesh meshlets;
    for (const Piece& piece : pieces) {
        if (!meshlets.contains(piece.mesh.get())) meshlets[piece.mesh.get()] = meshlets_of(piece.mesh);
    }
    for (int doublings = 0; std::ldexp(kFinestError, doublings) <= kCoarsestError; ++doublings) {
        const float error = shape.sphere.w * std::ldexp(kFinestError, doublings);
        std::vector<glm::uvec4> triangles = triangles_within(error, pieces, meshlets);
        if (double(triangles.size()) <= kLeastGain * double(shape.levels.back().triangles.size()))
            shape.levels.push_back({.triangles = std::move(triangles), .error = error});
    }
}

}  // namespace

bool Piece::operator<(const Piece& other) const {
    if (mesh != other.mesh || keeps_detail != other.keeps_detail)
        return std::tie(mesh, keeps_detail) < std::tie(other.mesh, other.keeps_detail);
    constexpr size_t numbers = 12;
    return std::ranges::lexicographical_compare(std::span(value_ptr(to_shape), numbers),
                                                std::span(value_ptr(other.to_shape), numbers));
}

Shape build_shape(std::span<const Piece> pieces, bool with_detail_levels) {
    Shape shape{sphere_around(pieces), {{.triangles = triangles_within(0, pieces, {})}}};
    if (with_detail_levels && shape.levels[0].triangles.size() >= kFewTriangles) add_detail_levels(shape, pieces);
    tbb::parallel_for_each(shape.levels, [&](Shape::Level& level) {
        level.tree = tree_over(level.triangles, pieces);
        level.corners = corners_of(level.triangles, pieces);
    });
    return shape;
}

}  // namespace dewdrop::batch
