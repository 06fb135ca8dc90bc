#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/meshlets/meshlet_mesh.hpp"

namespace dewdrop::meshlets {

/// Both members are indices of mesh vertices.
struct Triangle {
    glm::uvec3 points;   ///< For positions. Vertices that are always in one place have one index here.
    glm::uvec3 corners;  ///< For the other attributes.
};

using Triangles = std::vector<Triangle>;

inline bool can_bend(const Mesh& mesh) {
    return !mesh.influences.empty() || !mesh.morph_targets.empty();
}

/// A mesh with its duplicate vertices identified.
struct WeldedMesh {
    WeldedMesh(const Mesh& source, Seams seams);

    /// Twice the area, along the normal.
    glm::vec3 area_vector(const glm::uvec3& points) const;

    const Mesh& mesh;
    Triangles triangles;           ///< Without those that have two corners in one place.
    std::vector<uint32_t> charts;  ///< Per vertex, the first in the same place that differs at most in its normal.
};

double area_of(const WeldedMesh& welded, std::span<const Triangle> triangles);

/// Numbers the distinct keys from 0, in the order in which they first appear.
struct Numbering {
    explicit Numbering(std::span<const uint64_t> keys);

    std::vector<uint32_t> numbers;  ///< Per key.
    std::vector<uint32_t> firsts;   ///< Per number, where its key first appears.
};

/// Triangles as a small mesh of their own, with one vertex for each point.
struct LocalMesh {
    LocalMesh(const WeldedMesh& welded, std::span<const Triangle> triangles);

    std::vector<uint32_t> indices;
    std::vector<uint32_t> points;
    std::vector<glm::vec3> positions;
};

}  // namespace dewdrop::meshlets
