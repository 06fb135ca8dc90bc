#pragma once

#include <memory>
#include <vector>

#include <dewdrop/snapshot.hpp>

#include "trace/accel/geometry.hpp"
#include "trace/transport/scene_view.h"

namespace dewdrop::trace {

/// Which copy of which drawable a placement is.
struct PlacementSource {
    uint32_t drawable = 0;
    uint32_t copy = 0;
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
};

/// How many triangles may be added to the merged shape as further copies of meshes.
constexpr size_t kMergedCopyBudget = size_t{1} << 19;

/// The drawables must have passed check_drawables().
SceneLayout lay_out(const DrawableList& drawables, const glm::dvec3& origin, size_t copy_budget = kMergedCopyBudget);

/// A round place near the part of `bounds` that is closest to `viewpoint`. It seldom changes as that moves.
glm::dvec3 choose_origin(const Bounds& bounds, const glm::dvec3& viewpoint);

}  // namespace dewdrop::trace
