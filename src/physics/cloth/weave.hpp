#pragma once

#include <span>
#include <vector>

#include <dewdrop/physics/cloth.hpp>

#include "physics/math.hpp"
#include "physics/simd/kernels.hpp"

namespace dewdrop::physics {

/// The part of a cloth that never changes. Unused lanes name a spare particle that follows the last real one.
struct Weave {
    std::vector<uint32_t> particle_of_vertex;
    std::vector<vec3> rest_positions;  ///< Along the world's axes, from the cloth's origin.
    std::vector<glm::uvec3> triangles;
    std::vector<float> masses;
    float spacing = 0;  ///< The mean length of a thread between two particles.

    std::vector<SpringBatch> springs;  ///< Softest first, since the last to be solved are held best.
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

struct Spring {
    uint32_t first;
    uint32_t second;
    float rest_length;
};

/// Appends springs that share no moving particle.
void append_batches(std::vector<SpringBatch>& batches, std::span<const Spring> springs, float compliance,
                    uint32_t spare);

/// Springs that only pull, from each free particle to the nearest pin of each of the two nearest runs of pins. They
/// carry the cloth's weight in one hop, where threads would pass it on one particle at a time.
std::vector<SpringBatch> make_tethers(const Weave& weave, std::span<const uint32_t> pinned);

}  // namespace dewdrop::physics
