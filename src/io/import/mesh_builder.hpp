#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <dewdrop/model.hpp>

#include "io/import/polygons.hpp"

// Meshes from formats whose faces are polygons that index each attribute by itself.

namespace dewdrop {

struct VertexPools {
    std::vector<glm::dvec3> positions;  ///< Doubles, as they may be coordinates on a map.
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
};

/// Smoothing groups decide the normals that a file leaves out: faces in one group share theirs.
constexpr uint32_t kFlatGroup = 0;
constexpr uint32_t kSmoothUnlessCreased = UINT32_MAX;

struct LocalMesh {
    Mesh mesh;
    glm::dvec3 origin{0};  ///< What its positions are measured from.
};

/// Gathers the meshes of a whole file, so that its normals are smooth across the borders between them.
class MeshBuilder {
public:
    VertexPools pools;

    /// Returns its number. They count from 0.
    size_t start_mesh(Topology topology);
    bool empty() const { return drafts_.empty(); }

    /// Adds a polygon, a strip of lines or some points, as the mesh takes. Their positions must be in the pool.
    void add(size_t mesh, std::span<const FaceCorner> corners, uint32_t smoothing_group = kSmoothUnlessCreased);

    /// Takes an attribute from the corners whose index of it is past `count`, and returns how many those are.
    size_t forget_past(size_t count, uint32_t FaceCorner::*attribute);

    /// By their numbers.
    std::vector<LocalMesh> build() &&;

private:
    struct Draft {
        Topology topology = Topology::triangles;
        std::vector<FaceCorner> corners;
        std::vector<uint32_t> smoothing_groups;  ///< One per triangle.
    };

    void add_missing_normals();

    std::vector<Draft> drafts_;
};

/// Every vertex of the pools as a point. Each pool is empty or has an entry per position.
LocalMesh point_cloud_of(VertexPools pools);

/// Gives a part to a node, which is a root or the child of one. Its first part decides where it is, unless its next
/// node is its child. A part with another origin gets a child of its own.
void add_local_part(Model& model, uint32_t node, Part part, const glm::dvec3& origin);

}  // namespace dewdrop
