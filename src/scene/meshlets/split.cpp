#include "scene/meshlets/split.hpp"

#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>
#include <tbb/parallel_invoke.h>

#include <dewdrop/bounds.hpp>

#include "scene/meshlets/meshlet_mesh.hpp"

namespace dewdrop::meshlets {
namespace {

/// Larger sets are first halved in space, so that the work is parallel and stays in the cache.
constexpr size_t kLargestChunk = 16384;
/// How much a patch prefers triangles that face its way to those that are near.
constexpr float kConeWeight = 0.25f;

uint64_t triangle_key(uint64_t first, uint64_t second, uint64_t third) {
    return first << 42 | second << 21 | third;
}

std::vector<Triangles> split_chunk(const WeldedMesh& welded, std::span<const Triangle> triangles) {
    const LocalMesh local(welded, triangles);
    std::vector<meshopt_Meshlet> meshlets(
        meshopt_buildMeshletsBound(local.indices.size(), kMaxMeshletVertices, kMaxMeshletTriangles));
    std::vector<uint32_t> vertices(meshlets.size() * kMaxMeshletVertices);
    std::vector<uint8_t> indices(meshlets.size() * kMaxMeshletTriangles * 3);
    meshlets.resize(meshopt_buildMeshlets(meshlets.data(), vertices.data(), indices.data(), local.indices.data(),
                                          local.indices.size(), &local.positions[0].x, local.positions.size(),
                                          sizeof(glm::vec3), kMaxMeshletVertices, kMaxMeshletTriangles, kConeWeight));

    // The library reorders triangles without saying how, so each is found again by its three vertices.
    std::vector<uint64_t> keys;
    for (size_t start = 0; start < local.indices.size(); start += 3) {
        keys.push_back(triangle_key(local.indices[start], local.indices[start + 1], local.indices[start + 2]));
    }
    for (const meshopt_Meshlet& meshlet : meshlets) {
        const auto vertex = [&](size_t index) {
            return vertices[meshlet.vertex_offset + indices[meshlet.triangle_offset + index]];
        };
        for (size_t start = 0; start < 3 * meshlet.triangle_count; start += 3) {
            keys.push_back(triangle_key(vertex(start), vertex(start + 1), vertex(start + 2)));
        }
    }
    const Numbering numbering(keys);

    std::vector<Triangles> patches;
    size_t key = triangles.size();
    for (const meshopt_Meshlet& meshlet : meshlets) {
        for (Triangle& triangle : patches.emplace_back(meshlet.triangle_count)) {
            triangle = triangles[numbering.firsts[numbering.numbers[key++]]];
        }
    }
    return patches;
}

std::vector<Triangles> split_recursively(const WeldedMesh& welded, std::span<Triangle> triangles) {
    if (triangles.size() <= kLargestChunk) return split_chunk(welded, triangles);

    const std::vector<glm::vec3>& positions = welded.mesh.positions;
    Bounds bounds;
    for (const Triangle& triangle : triangles) bounds.include(positions[triangle.points.x]);
    const glm::dvec3 size = bounds.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const size_t half = triangles.size() / 2;
    std::ranges::nth_element(triangles, triangles.begin() + half, {}, [&](const Triangle& triangle) {
        return positions[triangle.points.x][axis] + positions[triangle.points.y][axis] +
               positions[triangle.points.z][axis];
    });

    std::vector<Triangles> patches;
    std::vector<Triangles> others;
    tbb::parallel_invoke([&] { patches = split_recursively(welded, triangles.first(half)); },
                         [&] { others = split_recursively(welded, triangles.subspan(half)); });
    std::move(others.begin(), others.end(), std::back_inserter(patches));
    return patches;
}

}  // namespace

std::vector<uint32_t> joints_of(const WeldedMesh& welded, std::span<const Triangle> triangles) {
    std::vector<uint32_t> joints;
    for (const Triangle& triangle : triangles) {
        for (int side = 0; side < 3; ++side) {
            for (const auto& [joint, weight] : influences_of(welded.mesh, triangle.points[side])) {
                const auto place = std::ranges::lower_bound(joints, joint);
                if (weight > 0 && (place == joints.end() || *place != joint)) joints.insert(place, joint);
            }
        }
    }
    return joints;
}

std::vector<Triangles> split_into_patches(const WeldedMesh& welded, Triangles triangles) {
    if (triangles.empty()) return {};
    std::vector<Triangles> patches = split_recursively(welded, triangles);
    for (size_t index = 0; index < patches.size() && !welded.mesh.influences.empty(); ++index) {
        while (joints_of(welded, patches[index]).size() > kMaxMeshletJoints) {
            const size_t half = patches[index].size() / 2;
            patches.push_back(Triangles(patches[index].begin() + half, patches[index].end()));
            patches[index].resize(half);
        }
    }
    return patches;
}

}  // namespace dewdrop::meshlets
