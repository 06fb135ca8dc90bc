#pragma once

#include <span>
#include <vector>

#include <dewdrop/physics/cloth.hpp>

#include "physics/math.hpp"
#include "physics/simd/kernels.hpp"

namespace dewdrop::physics {

struct Spring {
    uint32_t first;
    uint32_t second;
    float rest_length;
};

/// Springs in colours, each of which shares no moving particle.
struct Springs {
    std::vector<SpringBatch> batches;
    std::vector<uint32_t> color_ends;

    void add_color(std::span<const Spring> springs, float compliance, uint32_t spare);
};

/// A small patch of a cloth. Each particle and each triangle is in one.
struct Tile {
    struct Facet {
        glm::uvec3 corners;
        uint8_t own_edges;  ///< A bit for the edge from each corner to the next. Each edge belongs to one triangle.
    };

    std::vector<uint32_t> particles;
    std::vector<Facet> facets;
    std::vector<uint32_t> corners;  ///< Its particles, and those of other tiles that its triangles reach.
};

/// The part of a cloth that never changes. Unused lanes name a spare particle that follows the last real one.
struct Weave {
    std::vector<uint32_t> particle_of_vertex;
    std::vector<vec3> rest_positions;  ///< Along the world's axes, from the cloth's origin.
    std::vector<glm::uvec3> triangles;
    std::vector<float> masses;
    float spacing = 0;  ///< The mean length of a thread between two particles.

    Springs springs;  ///< Softest first, since the last to be solved are held best.
    std::vector<Tile> tiles;
    std::vector<uint32_t> neighbor_ends;
    std::vector<uint32_t> neighbors;  ///< Across stretch and shear springs, particle by particle.

    /// Throws if the mesh is not valid.
    Weave(const ClothMesh& mesh, const quat& rotation, const Fabric& fabric);

    uint32_t size() const { return static_cast<uint32_t>(masses.size()); }
    std::span<const uint32_t> neighbors_of(uint32_t particle) const {
        const uint32_t begin = particle == 0 ? 0 : neighbor_ends[particle - 1];
        return std::span(neighbors).subspan(begin, neighbor_ends[particle] - begin);
    }
};

std::vector<Tile> make_tiles(const Weave& weave);

/// Springs that only pull, from each free particle to the nearest pin of each of the two nearest runs of pins. They
/// carry the cloth's weight in one hop, where threads would pass it on one particle at a time.
Springs make_tethers(const Weave& weave, std::span<const uint32_t> pinned);

}  // namespace dewdrop::physics
