#include <map>
#include <random>
#include <set>

#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <tbb/task_arena.h>

#include "scene/meshlets/meshlet_mesh.hpp"
#include "scene/validation/finite.hpp"
#include "support/errors.hpp"
#include "support/gltf_file.hpp"

namespace dewdrop::test {
namespace {

/// A closed, bumpy ring around Y. Its UVs have a seam each way, along which the vertices are doubled.
Mesh bumpy_ring(uint32_t around, uint32_t across) {
    Mesh mesh;
    for (uint32_t row = 0; row <= around; ++row) {
        for (uint32_t column = 0; column <= across; ++column) {
            const float a = glm::two_pi<float>() * (row % around) / around;
            const float b = glm::two_pi<float>() * (column % across) / across;
            const float tube = 0.4f + 0.03f * std::sin(9 * a) * std::cos(4 * b), reach = 1 + tube * std::cos(b);
            const uint32_t here = mesh.positions.size(), next = here + across + 1;
            mesh.positions.emplace_back(reach * std::cos(a), tube * std::sin(b), reach * std::sin(a));
            mesh.uvs[0].emplace_back(float(row) / around, float(column) / across);
            if (row < around && column < across)
                mesh.indices.insert(mesh.indices.end(), {here, here + 1, next, next, here + 1, next + 1});
        }
    }
    return mesh;
}

/// Gives every point four joints at random, one of them with no weight, so that neighbours share few.
Mesh with_scattered_joints(Mesh mesh) {
    mesh.influences_per_vertex = 4;
    for (const glm::vec3& position : mesh.positions) {
        std::minstd_rand random(std::hash<float>()(position.x + 3 * position.y + 7 * position.z));
        for (const float weight : {0.5f, 0.25f, 0.25f, 0.0f})
            mesh.influences.push_back({uint32_t(random() % 300), weight});
    }
    return mesh;
}

using Place = std::array<float, 3>;

/// The triangles of the meshlets for which `is_fine_enough` picks this level of detail.
template <typename Judge>
std::vector<std::array<Place, 3>> cut_through(const MeshletMesh& meshlet_mesh, const Judge& is_fine_enough) {
    std::vector<std::array<Place, 3>> triangles;
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        if (!is_fine_enough(meshlet.detail) || is_fine_enough(meshlet.coarser)) continue;
        for (const uint32_t bytes :
             std::span(meshlet_mesh.triangles).subspan(meshlet.first_triangle, meshlet.triangle_count)) {
            triangles.emplace_back();
            for (int side = 0; side < 3; ++side) {
                const glm::vec3 position = meshlet_mesh.positions.at(meshlet.first_vertex + (bytes >> 8 * side & 0xff));
                triangles.back()[side] = {position.x, position.y, position.z};
            }
        }
    }
    return triangles;
}

/// Edges that are not crossed as often one way as the other.
size_t open_edges(const std::vector<std::array<Place, 3>>& triangles) {
    std::map<std::pair<Place, Place>, int> balance;
    for (const auto& corners : triangles) {
        for (int side = 0; side < 3; ++side) {
            const Place &from = corners[side], &to = corners[(side + 1) % 3];
            balance[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    return std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; });
}

double enclosed_volume(const std::vector<std::array<Place, 3>>& triangles) {
    const auto vector = [](const Place& place) { return glm::dvec3(place[0], place[1], place[2]); };
    double volume = 0;
    for (const auto& [a, b, c] : triangles) volume += glm::dot(vector(a), glm::cross(vector(b), vector(c))) / 6;
    return volume;
}

TEST(Meshlets, TheFirstLevelIsTheMeshItself) {
    const Mesh mesh = bumpy_ring(40, 20);
    const MeshletMesh meshlet_mesh = build_meshlets(mesh, false);
    std::multiset<std::array<uint32_t, 3>> given, found;
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
        given.insert({mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
    for (const glm::uvec3& corners : meshlet_mesh.corners) found.insert({corners.x, corners.y, corners.z});
    EXPECT_EQ(found, given);
    const auto triangles = cut_through(meshlet_mesh, [](const DetailBound& bound) { return bound.error == 0; });
    ASSERT_EQ(triangles.size(), given.size());
    for (size_t i = 0; i < 3 * triangles.size(); ++i) {
        const glm::vec3 position = mesh.positions[meshlet_mesh.corners[i / 3][int(i % 3)]];
        ASSERT_EQ(triangles[i / 3][i % 3], (Place{position.x, position.y, position.z}));
    }
}

TEST(Meshlets, EveryCutCoversTheMeshOnceWithoutCracks) {
    const MeshletMesh meshlet_mesh = build_meshlets(bumpy_ring(120, 50), true);
    ASSERT_GT(meshlet_mesh.levels.size(), 5);
    const double area = glm::two_pi<double>() * glm::two_pi<double>() * 0.4, volume = area * 0.4 / 2;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> spread(-2, 2);
    std::set<size_t> sizes;
    for (int view = 0; view < 24; ++view) {
        const glm::vec3 eye(spread(random), spread(random), spread(random));
        const float error_per_metre = 0.004f * std::pow(1.2f, view);
        const auto triangles = cut_through(meshlet_mesh, [&](const DetailBound& bound) {
            return bound.error <=
                   error_per_metre * std::max(glm::distance(eye, glm::vec3(bound.sphere)) - bound.sphere.w, 0.1f);
        });
        EXPECT_EQ(open_edges(triangles), 0) << view;
        EXPECT_NEAR(enclosed_volume(triangles), volume, 0.1 * volume) << view;
        sizes.insert(triangles.size());
    }
    EXPECT_GT(sizes.size(), 12);
    EXPECT_LT(*sizes.begin() * 4, *sizes.rbegin());

    for (const MeshletLevel& level : meshlet_mesh.levels) {
        const auto triangles =
            cut_through(meshlet_mesh, [&](const DetailBound& bound) { return bound.error <= level.least_error; });
        EXPECT_EQ(open_edges(triangles), 0) << level.least_error;
        // A surface that moves by no more than its error sweeps no more than this.
        EXPECT_NEAR(enclosed_volume(triangles), volume, area * level.least_error + 0.01 * volume) << level.least_error;
    }
}

TEST(Meshlets, BoxesHoldTheirVerticesAndPalettesTheirJoints) {
    const Mesh mesh = with_scattered_joints(bumpy_ring(30, 16));
    const MeshletMesh meshlet_mesh = build_meshlets(mesh, true);
    validate(meshlet_mesh, mesh);
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        std::set<uint32_t> used;
        for (uint32_t vertex = meshlet.first_vertex; vertex < meshlet.first_vertex + meshlet.vertex_count; ++vertex) {
            const glm::vec3 outside = glm::abs(meshlet_mesh.positions[vertex] - meshlet.center) - meshlet.extent;
            EXPECT_LE(std::max({outside.x, outside.y, outside.z}), 0);
            for (int slot = 0; slot < 3; ++slot)
                used.insert(mesh.influences[4 * meshlet_mesh.vertices[vertex] + slot].joint);
        }
        const auto palette = meshlet_mesh.palettes.begin() + meshlet.first_joint;
        EXPECT_EQ(std::vector(palette, palette + meshlet.joint_count), std::vector(used.begin(), used.end()));
        EXPECT_LE(used.size(), kMaxMeshletJoints);
    }
}

TEST(Meshlets, NoLevelBlendsAcrossASeamInACustomAttribute) {
    // Each half of the ring has vertices of its own, and only the attribute tells them apart.
    Mesh mesh = bumpy_ring(60, 24);
    mesh.uvs[0].clear();
    const size_t count = mesh.positions.size();
    for (size_t i = 0; i < count; ++i) mesh.positions.push_back(mesh.positions[i]);
    for (size_t i = mesh.indices.size() / 2; i < mesh.indices.size(); ++i) mesh.indices[i] += count;
    mesh.attributes = {{"_HALF", 1, std::vector<float>(count, 0)}};
    mesh.attributes[0].values.resize(2 * count, 1);
    const MeshletMesh meshlet_mesh = build_meshlets(mesh, true);
    ASSERT_GT(meshlet_mesh.levels.size(), 3);
    for (const glm::uvec3& corners : meshlet_mesh.corners)
        ASSERT_TRUE(corners.x / count == corners.y / count && corners.y / count == corners.z / count);
}

TEST(Meshlets, AreBuiltWhateverTheSizeOfTheCoordinates) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Mesh mesh = bumpy_ring(10, 6);
        const auto any_size = [&] { return std::ldexp(random() % 2 == 0 ? 1.0f : -1.0f, int(random() % 208) - 149); };
        const glm::vec3 scale = trial % 2 == 0 ? glm::vec3(any_size()) : glm::vec3(any_size(), any_size(), any_size());
        for (glm::vec3& position : mesh.positions) position *= scale;
        for (int stray = 0; stray < trial % 5; ++stray) mesh.positions[random() % 77][int(random() % 3)] = any_size();
        const auto meshlet_mesh = meshlets_of(std::make_shared<const Mesh>(mesh));
        for (const glm::vec3& position : meshlet_mesh->positions) ASSERT_TRUE(all_finite(position)) << trial;
    }
    Mesh mesh = bumpy_ring(10, 6);
    mesh.positions[3].x = 1e30f;
    EXPECT_THAT(error_from([&] { meshlets_of(std::make_shared<const Mesh>(mesh)); }),
                testing::HasSubstr("over the limit"));
}

TEST(Meshlets, DoNotDependOnTheNumberOfThreads) {
    const Mesh mesh = bumpy_ring(80, 40);
    const auto bytes_with = [&](int threads) {
        const MeshletMesh built = tbb::task_arena(threads).execute([&] { return build_meshlets(mesh, true); });
        return bytes_of(built.meshlets) + bytes_of(built.positions) + bytes_of(built.corners);
    };
    EXPECT_EQ(bytes_with(1), bytes_with(tbb::task_arena::automatic));
}

TEST(Meshlets, FromElsewhereAreRefusedIfUnsafe) {
    const Mesh mesh = with_scattered_joints(bumpy_ring(12, 8));
    const MeshletMesh sound = build_meshlets(mesh, true);
    using Fault = void (*)(MeshletMesh&);
    const std::pair<Fault, const char*> faults[] = {
        {[](MeshletMesh& it) { ++it.levels.back().meshlet_count; }, "add up"},
        {[](MeshletMesh& it) { it.levels[0].least_error = 1e-9f; }, "rise from 0"},
        {[](MeshletMesh& it) { it.levels[0].greatest_coarser_error = NAN; }, "rise from 0"},
        {[](MeshletMesh& it) { it.meshlets.back().vertex_count = kMaxMeshletVertices + 1; }, "too many"},
        {[](MeshletMesh& it) { --it.meshlets.back().first_triangle; }, "out of place"},
        {[](MeshletMesh& it) { it.meshlets[0].detail.error = -1; }, "negative"},
        {[](MeshletMesh& it) { it.positions.back().y = INFINITY; }, "not finite"},
        {[](MeshletMesh& it) { it.corners.pop_back(); }, "add up"},
        {[](MeshletMesh& it) { it.corners.back().z = 13 * 9; }, "out of range"},
        {[](MeshletMesh& it) { it.vertices.back() = 13 * 9; }, "out of range"},
        {[](MeshletMesh& it) { it.triangles[0] = it.meshlets[0].vertex_count << 8; }, "out of range"},
        {[](MeshletMesh& it) { ++it.palettes.back(); }, "lacks joint"},
        {[](MeshletMesh& it) { std::swap(it.palettes[0], it.palettes[1]); }, "out of order"},
    };
    for (const auto& [fault, message] : faults) {
        MeshletMesh damaged = sound;
        fault(damaged);
        EXPECT_THAT(error_from([&] { validate(damaged, mesh); }), testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace dewdrop::test
