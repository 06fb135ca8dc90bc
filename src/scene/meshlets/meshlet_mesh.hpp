#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <dewdrop/mesh.hpp>

namespace dewdrop {

constexpr uint32_t kMaxMeshletVertices = 64;
constexpr uint32_t kMaxMeshletTriangles = 96;
constexpr uint32_t kMaxMeshletJoints = 64;

/// How far a simplified patch is from the full mesh, and where. All in the mesh's units.
struct DetailBound {
    glm::vec4 sphere{0};  ///< Centre and radius.
    float error = 0;
};

/// A meshlet: a few neighbouring triangles that are culled and drawn together.
///
/// A meshlet is drawn where its `detail` is fine enough and its `coarser` is not. Meshlets that were simplified
/// together share a `coarser`, which is the `detail` of those that replace them and encloses their own. So for any
/// viewpoint the chosen meshlets cover the mesh once, without cracks.
struct Meshlet {
    glm::vec3 center{0};
    glm::vec3 extent{0};  ///< Half the size of its box.
    uint32_t cone = 0;    ///< Four signed bytes: the mean normal, and the sine of the normals' spread around it.
    DetailBound detail;
    DetailBound coarser{.error = std::numeric_limits<float>::max()};

    uint32_t first_vertex = 0;
    uint32_t vertex_count = 0;
    uint32_t first_triangle = 0;
    uint32_t triangle_count = 0;
    uint32_t first_joint = 0;
    uint32_t joint_count = 0;
};

/// The meshlets made by one round of simplification. The first level is the full mesh.
struct MeshletLevel {
    uint32_t first_meshlet = 0;
    uint32_t meshlet_count = 0;
    float least_error = 0;
    float greatest_coarser_error = 0;
};

/// A mesh cut into meshlets at every level of detail. Positions and shading attributes are indexed apart, so hard edges
/// and texture seams cost the rasteriser no extra vertices.
struct MeshletMesh {
    std::vector<MeshletLevel> levels;
    std::vector<Meshlet> meshlets;
    std::vector<uint32_t> vertices;  ///< For each meshlet vertex, the mesh vertex that it stands for.
    std::vector<glm::vec3>
        positions;  ///< For each meshlet vertex. In the coarsest levels they are moved to keep the outline.
    std::vector<uint32_t> triangles;  ///< Three bytes each, counting from the meshlet's first vertex.
    std::vector<glm::uvec3> corners;  ///< For each triangle, the mesh vertices that give its other attributes.
    std::vector<uint32_t> palettes;   ///< For each meshlet, the joints that move it, in rising order.
};

inline std::span<const Influence> influences_of(const Mesh& mesh, size_t vertex) {
    return std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex);
}

/// Whether vertices in one place that differ in other attributes share a position, or may be moved apart.
enum class Seams : uint8_t { welded, open };

/// The mesh must be valid. The result does not depend on the number of threads.
MeshletMesh build_meshlets(const Mesh& mesh, bool with_detail_levels, Seams seams = Seams::welded);

/// Those that the mesh came with from a pack, or else new ones at every level of detail. Throws if it is not valid.
std::shared_ptr<const MeshletMesh> meshlets_of(const std::shared_ptr<const Mesh>& mesh, Seams seams = Seams::welded);

/// Throws unless meshlets from elsewhere are safe to draw with a valid mesh: every index is in range, and every number
/// is finite. It does not tell whether they look like the mesh.
void validate(const MeshletMesh& meshlet_mesh, const Mesh& mesh);

}  // namespace dewdrop
