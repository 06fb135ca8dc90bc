#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <dewdrop/mesh.hpp>

// Meshes from formats whose faces are polygons that index each attribute by itself.

namespace dewdrop {

struct VertexPools {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
};

/// Indices into the pools, which the reader has checked.
struct FaceCorner {
    static constexpr uint32_t kNone = UINT32_MAX;
    uint32_t position = 0;
    uint32_t normal = kNone;
    uint32_t uv = kNone;
    uint32_t color = kNone;
};

/// Smoothing groups decide the normals that a file leaves out: faces in one group share theirs.
constexpr uint32_t kFlatGroup = 0;
constexpr uint32_t kSmoothUnlessCreased = UINT32_MAX;

class FaceList {
public:
    /// Cuts a polygon, which may be concave, into triangles. One with under three corners adds nothing.
    void add(std::span<const FaceCorner> polygon, const VertexPools& pools, uint32_t smoothing_group);

    bool empty() const { return corners_.empty(); }

    /// With a vertex for each distinct corner. Normals that it makes are added to the pools.
    Mesh into_mesh(VertexPools& pools) &&;

private:
    void add_missing_normals(VertexPools& pools);

    std::vector<FaceCorner> corners_;  ///< Three per triangle.
    std::vector<uint32_t> groups_;     ///< One per triangle.
};

/// From a colour as the formats before glTF give it for a vertex: sRGB, from 0 to 1.
glm::vec4 linear_vertex_color(const glm::vec4& encoded);

}  // namespace dewdrop
