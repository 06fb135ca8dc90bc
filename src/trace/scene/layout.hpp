#pragma once

#include <memory>
#include <vector>

#include <dewdrop/snapshot.hpp>

#include "accel/geometry.hpp"
#include "trace/scene/flattener.hpp"
#include "trace/transport/scene_view.h"

namespace dewdrop::trace {

/// Emissive triangles past this many still light the scene, but only through the rays that happen to hit them.
constexpr uint32_t kMaxEmitters = 1U << 21;

/// Which copy of which drawable a placement is.
struct PlacementSource {
    uint32_t drawable = 0;
    uint32_t copy = 0;
};

/// A mesh's place in the flat arrays, with what was written there. It keeps neither the mesh nor the pose alive.
struct MeshSlot {
    std::weak_ptr<const Mesh> mesh;
    std::weak_ptr<const Pose> pose;
    glm::dmat4x3 transform{1};
    uint32_t tag = 0;  ///< Of its triangles.
    bool has_extras = false;
    uint32_t first_vertex = 0;
    uint32_t first_triangle = 0;
    uint32_t first_extra = 0;
};

/// Drawables as flat arrays. Most meshes are posed and moved into the merged shape, where rays are fastest; those whose
/// copies would take too much memory are instanced.
struct SceneLayout {
    glm::dvec3 origin{0};  ///< Subtracted from every position, so that floats stay precise far from the world's origin.
    Geometry geometry;
    std::vector<glm::vec3> normals;
    std::vector<VertexExtras> extras;
    std::vector<Placement> placements;
    std::vector<PlacementSource> sources;
    std::vector<uint32_t> triangle_counts;  ///< Of each placement.
    std::vector<std::shared_ptr<const Material>> materials;
    uint32_t emitter_count = 0;  ///< Triangles that are sampled as lights.

    std::vector<MeshSlot> merged_slots;     ///< One for each of the geometry's parts,
    std::vector<MeshSlot> instanced_slots;  ///< and for each of its shapes after the first. Some may have no instances.
    bool follows_earlier = false;  ///< Then Accelerator::update() can follow from the earlier layout's geometry.
};

/// How many triangles may be added to the merged shape as further copies of meshes.
constexpr size_t kMergedCopyBudget = size_t{1} << 19;

/// The drawables must have passed check_drawables().
SceneLayout lay_out(const DrawableList& drawables, const glm::dvec3& origin, size_t copy_budget = kMergedCopyBudget);

/// The same, but it rewrites only what differs from `earlier`. What is merged and what is instanced does not depend on
/// that, and so neither does any hit; only the numbers of the instanced shapes and of their triangles do.
SceneLayout lay_out_after(const FlatScene& scene, const glm::dvec3& origin, SceneLayout earlier,
                          size_t copy_budget = kMergedCopyBudget);

/// A round place near the part of `bounds` that is closest to `viewpoint`. It seldom changes as that moves.
glm::dvec3 choose_origin(const Bounds& bounds, const glm::dvec3& viewpoint);

}  // namespace dewdrop::trace
