#include "physics/cloth/weave.hpp"

#include <tuple>

#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/shapes/surface.hpp"
#include "physics/simd/coloring.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kMaxClothVertices = 1 << 20;

using Adjacency = std::vector<std::vector<uint32_t>>;

struct SpringSets {
    std::vector<Spring> stretch, shear, bend;
};

Spring spring_between(const Weave& weave, uint32_t first, uint32_t second) {
    return {first, second, distance(weave.rest_positions[first], weave.rest_positions[second])};
}

float cosine_at(const Weave& weave, uint32_t corner, uint32_t first, uint32_t second) {
    const vec3& apex = weave.rest_positions[corner];
    return dot(normalize_or(weave.rest_positions[first] - apex, vec3(0)),
               normalize_or(weave.rest_positions[second] - apex, vec3(0)));
}

/// An edge that faces a nearly right angle on both sides is the diagonal of a cell; every other edge is a thread.
void add_edge_springs(const Weave& weave, SpringSets& sets) {
    constexpr float kNearlyRight = 0.26f;
    using Edge = std::tuple<uint32_t, uint32_t, uint32_t>;  // Its ends, then the corner that it faces.
    std::vector<Edge> edges;
    for (const glm::uvec3& corners : weave.triangles) {
        for (int side = 0; side < 3; ++side) {
            const auto [low, high] = std::minmax(corners[side], corners[(side + 1) % 3]);
            edges.emplace_back(low, high, corners[(side + 2) % 3]);
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

    const auto ends = [](const Edge& edge) { return std::pair(std::get<0>(edge), std::get<1>(edge)); };
    // In a narrow cell the long side faces a nearly right angle too, but the diagonal faces the wider one.
    const auto is_diagonal = [&](const Edge& edge) {
        const auto [low, high, wing] = edge;
        const float cosine = cosine_at(weave, wing, low, high);
        return cosine < kNearlyRight && cosine < cosine_at(weave, low, high, wing) &&
               cosine < cosine_at(weave, high, low, wing);
    };
    for (size_t first = 0, last = 0; first < edges.size(); first = last) {
        while (last < edges.size() && ends(edges[last]) == ends(edges[first])) ++last;
        const auto [low, high, wing] = edges[first];
        if (last - first == 2 && is_diagonal(edges[first]) && is_diagonal(edges[first + 1])) {
            sets.shear.push_back(spring_between(weave, low, high));
            sets.shear.push_back(spring_between(weave, wing, std::get<2>(edges[first + 1])));
        } else {
            sets.stretch.push_back(spring_between(weave, low, high));
        }
    }
}

void link_ends(std::span<const Spring> springs, Adjacency& adjacency) {
    for (const Spring& spring : springs) {
        adjacency[spring.first].push_back(spring.second);
        adjacency[spring.second].push_back(spring.first);
    }
}

/// Over each particle, from one neighbour to the one most nearly opposite.
void add_bend_springs(const Weave& weave, const Adjacency& threads, std::vector<Spring>& bend) {
    constexpr float kNearlyStraight = -0.7f;
    constexpr size_t kBusiest = 32;  // The hub of a fan has no one direction to keep straight.
    for (uint32_t middle = 0; middle < weave.size(); ++middle) {
        if (threads[middle].size() > kBusiest) continue;
        const auto opposite_of = [&](uint32_t from) {
            return std::ranges::min(threads[middle], {},
                                    [&](uint32_t to) { return cosine_at(weave, middle, from, to); });
        };
        for (const uint32_t from : threads[middle]) {
            const uint32_t to = opposite_of(from);
            if (cosine_at(weave, middle, from, to) < kNearlyStraight && (from < to || opposite_of(to) != from)) {
                bend.push_back(spring_between(weave, from, to));
            }
        }
    }
}

void add_colored(Weave& weave, std::span<const Spring> springs, float stiffness) {
    if (stiffness == 0) return;
    Coloring coloring;
    coloring.reset(weave.size());
    std::vector<std::vector<Spring>> colors;
    for (const Spring& spring : springs) {
        const uint32_t color = coloring.add(spring.first, spring.second);
        if (color >= colors.size()) colors.resize(color + 1);
        colors[color].push_back(spring);
    }
    for (const std::vector<Spring>& color : colors) weave.springs.add_color(color, 1 / stiffness, weave.size());
}

void weld_particles(Weave& weave, const ClothMesh& mesh, const quat& rotation) {
    weave.particle_of_vertex = first_at_same_position(mesh.positions);
    for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        uint32_t& particle = weave.particle_of_vertex[vertex];
        if (particle == vertex) {
            particle = weave.rest_positions.size();
            weave.rest_positions.push_back(rotation * mesh.positions[vertex]);
        } else {
            particle = weave.particle_of_vertex[particle];
        }
    }
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](size_t index) { return weave.particle_of_vertex[mesh.indices[first + index]]; };
        if (corner(0) == corner(1) || corner(1) == corner(2) || corner(2) == corner(0)) continue;
        weave.triangles.emplace_back(corner(0), corner(1), corner(2));
    }
}

void weigh_particles(Weave& weave, float density) {
    const std::vector<vec3>& points = weave.rest_positions;
    weave.masses.assign(points.size(), 0);
    double total = 0;
    for (const glm::uvec3& corners : weave.triangles) {
        const float mass =
            density * length(cross(points[corners.y] - points[corners.x], points[corners.z] - points[corners.x])) / 2;
        // Shares by the square of the opposite side load a grid evenly, whichever way its diagonals run.
        const vec3 shares(length_squared(points[corners.y] - points[corners.z]),
                          length_squared(points[corners.z] - points[corners.x]),
                          length_squared(points[corners.x] - points[corners.y]));
        for (int corner = 0; corner < 3 && mass > 0; ++corner)
            weave.masses[corners[corner]] += mass * shares[corner] / (shares.x + shares.y + shares.z);
        total += mass;
    }
    if (total < density * kMinLength * kMinLength) fail("the cloth has zero size: its triangles have no area");
    // A thread holds only as well as its lighter end, and corners, where pins often are, would be the lightest.
    const auto mean = static_cast<float>(total / static_cast<double>(points.size()));
    for (float& mass : weave.masses) mass = std::max(mass, mean);
}

}  // namespace

ClothMesh ClothMesh::grid(const glm::vec2& size, const glm::uvec2& resolution) {
    for (int axis = 0; axis < 2; ++axis) {
        check_length("the cloth's size", size[axis]);
        check_range("the cloth's resolution", resolution[axis], 2, 1024, "vertices");
    }
    ClothMesh mesh;
    for (uint32_t row = 0; row < resolution.y; ++row) {
        for (uint32_t column = 0; column < resolution.x; ++column) {
            const glm::vec2 place = (glm::vec2(column, row) / glm::vec2(resolution - 1u) - 0.5f) * size;
            mesh.positions.emplace_back(place.x, 0, place.y);
            if (row == 0 || column == 0) continue;
            const uint32_t last = row * resolution.x + column;
            const uint32_t above = last - resolution.x;
            // Diagonals alternate, so that the cloth folds alike both ways.
            if ((row + column) % 2 == 0) {
                mesh.indices.insert(mesh.indices.end(), {above - 1, last - 1, last, above - 1, last, above});
            } else {
                mesh.indices.insert(mesh.indices.end(), {above - 1, last - 1, above, above, last - 1, last});
            }
        }
    }
    return mesh;
}

void Springs::add_color(std::span<const Spring> springs, float compliance, uint32_t spare) {
    for (size_t first = 0; first < springs.size(); first += kLanes) {
        SpringBatch& batch = batches.emplace_back();
        for (uint32_t lane = 0; lane < kLanes; ++lane) {
            const Spring spring = first + lane < springs.size() ? springs[first + lane] : Spring{spare, spare, 0};
            batch.first[lane] = spring.first;
            batch.second[lane] = spring.second;
            batch.rest_length.lane[lane] = spring.rest_length;
            batch.compliance.lane[lane] = compliance;
        }
    }
    color_ends.push_back(batches.size());
}

Weave::Weave(const ClothMesh& mesh, const quat& rotation, const Fabric& fabric) {
    if (mesh.positions.size() > kMaxClothVertices) {
        fail("the cloth has {} vertices; expected at most {}", mesh.positions.size(), kMaxClothVertices);
    }
    check_triangles("cloth", mesh.positions, mesh.indices);
    weld_particles(*this, mesh, rotation);
    weigh_particles(*this, fabric.density);

    SpringSets sets;
    Adjacency adjacency(size());
    add_edge_springs(*this, sets);
    link_ends(sets.stretch, adjacency);
    add_bend_springs(*this, adjacency, sets.bend);
    add_colored(*this, sets.bend, fabric.bend);
    add_colored(*this, sets.shear, fabric.shear);
    add_colored(*this, sets.stretch, fabric.stretch);
    for (const Spring& thread : sets.stretch) spacing += thread.rest_length / static_cast<float>(sets.stretch.size());

    tiles = make_tiles(*this);

    link_ends(sets.shear, adjacency);
    for (const std::vector<uint32_t>& around : adjacency) {
        neighbors.insert(neighbors.end(), around.begin(), around.end());
        neighbor_ends.push_back(neighbors.size());
    }
}

}  // namespace dewdrop::physics
