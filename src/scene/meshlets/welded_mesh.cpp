#include "scene/meshlets/welded_mesh.hpp"

#include <bit>

#include <glm/geometric.hpp>

namespace dewdrop::meshlets {
namespace {

/// Mixes the values of an attribute into each vertex's 64-bit fingerprint.
template <typename Value>
void fingerprint(std::vector<uint64_t>& prints, const std::vector<Value>& values) {
    constexpr uint32_t negative_zero = 0x80000000;
    const size_t per_vertex = values.size() / prints.size();
    for (size_t index = 0; index < values.size(); ++index) {
        uint64_t& print = prints[index / per_vertex];
        for (const uint32_t word : std::bit_cast<std::array<uint32_t, sizeof(Value) / 4>>(values[index])) {
            print = (print ^ (word == negative_zero ? 0 : word)) * 0x9e3779b97f4a7c15;
            print ^= print >> 29;
        }
    }
}

std::vector<uint32_t> first_with_same(const std::vector<uint64_t>& prints) {
    Numbering numbering(prints);
    for (uint32_t& number : numbering.numbers) number = numbering.firsts[number];
    return std::move(numbering.numbers);
}

}  // namespace

double area_of(const WeldedMesh& welded, std::span<const Triangle> triangles) {
    double area = 0;
    for (const Triangle& triangle : triangles) area += glm::length(glm::dvec3(welded.area_vector(triangle.points))) / 2;
    return area;
}

Numbering::Numbering(std::span<const uint64_t> keys) : numbers(keys.size()) {
    constexpr uint32_t kFree = UINT32_MAX;
    constexpr size_t kLookahead = 16;  // A large mesh's table outgrows the cache.
    const int bits = std::bit_width(keys.size()) + 1;
    std::vector<uint32_t> table(size_t{1} << bits, kFree);
    const auto home_of = [&](uint64_t key) { return (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> (64 - bits); };
    for (size_t index = 0; index < keys.size(); ++index) {
        if (index + kLookahead < keys.size()) __builtin_prefetch(&table[home_of(keys[index + kLookahead])]);
        size_t slot = home_of(keys[index]);
        while (table[slot] != kFree && keys[table[slot]] != keys[index]) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == kFree) {
            table[slot] = index;
            numbers[index] = firsts.size();
            firsts.push_back(index);
        } else {
            numbers[index] = numbers[table[slot]];
        }
    }
}

WeldedMesh::WeldedMesh(const Mesh& source, Seams seams) : mesh(source) {
    if (mesh.indices.empty()) return;
    std::vector<uint64_t> prints(mesh.positions.size(), 1);
    fingerprint(prints, mesh.positions);
    fingerprint(prints, mesh.influences);
    for (const MorphTarget& target : mesh.morph_targets) fingerprint(prints, target.positions);
    std::vector<uint32_t> points = first_with_same(prints);

    for (const auto& uvs : mesh.uvs) fingerprint(prints, uvs);
    fingerprint(prints, mesh.colors);
    fingerprint(prints, mesh.access);
    for (const Attribute& attribute : mesh.attributes) fingerprint(prints, attribute.values);
    charts = first_with_same(prints);
    if (seams == Seams::open) {
        fingerprint(prints, mesh.normals);
        fingerprint(prints, mesh.tangents);
        points = charts = first_with_same(prints);
    }

    triangles.reserve(mesh.triangle_count());
    for (size_t start = 0; start < mesh.indices.size(); start += 3) {
        const glm::uvec3 corners(mesh.indices[start], mesh.indices[start + 1], mesh.indices[start + 2]);
        const glm::uvec3 at(points[corners.x], points[corners.y], points[corners.z]);
        if (at.x != at.y && at.y != at.z && at.z != at.x) triangles.push_back({at, corners});
    }
}

glm::vec3 WeldedMesh::area_vector(const glm::uvec3& points) const {
    const glm::vec3& origin = mesh.positions[points.x];
    return glm::cross(mesh.positions[points.y] - origin, mesh.positions[points.z] - origin);
}

LocalMesh::LocalMesh(const WeldedMesh& welded, std::span<const Triangle> triangles) {
    std::vector<uint64_t> keys;
    keys.reserve(3 * triangles.size());
    for (const Triangle& triangle : triangles)
        keys.insert(keys.end(), {triangle.points.x, triangle.points.y, triangle.points.z});
    Numbering numbering(keys);
    indices = std::move(numbering.numbers);
    for (const uint32_t first : numbering.firsts) {
        points.push_back(keys[first]);
        positions.push_back(welded.mesh.positions[keys[first]]);
    }
}

}  // namespace dewdrop::meshlets
