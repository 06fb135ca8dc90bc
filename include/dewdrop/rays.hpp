#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The tree that rays walk on the CPU. Both give the same hits; the BVH is faster and smaller.
enum class AcceleratorKind : uint8_t { bvh, kdtree };

struct Ray {
    glm::dvec3 origin{0};
    glm::dvec3 direction{0, 0, -1};                        ///< Of any length; a ray with none hits nothing.
    double near = 0;                                       ///< Hits are farther than this many metres,
    double far = std::numeric_limits<double>::infinity();  ///< and no farther than this.
};

struct RayHit {
    double distance = 0;  ///< Metres.
    glm::dvec3 position{0};
    glm::vec3 normal{0};    ///< Of the triangle's front face, whichever side was hit.
    uint32_t drawable = 0;  ///< Index into the list,
    uint32_t copy = 0;      ///< into that drawable's transforms,
    uint32_t triangle = 0;  ///< and into its mesh's triangles.
    glm::vec2 weights{0};   ///< Of the triangle's second and third vertices.
};

/// Finds where rays meet posed triangles, from either side and whatever their material. No ray slips between triangles
/// that share an edge. Any number of threads may ask at once.
class RayCaster {
public:
    /// Builds on all cores, and keeps no reference to `drawables`.
    explicit RayCaster(const DrawableList& drawables, AcceleratorKind kind = AcceleratorKind::bvh);
    ~RayCaster();
    RayCaster(RayCaster&&) noexcept;
    RayCaster& operator=(RayCaster&&) noexcept;

    std::optional<RayHit> closest_hit(const Ray& ray) const;

    /// Whether there is a hit, which is quicker to find out than the closest.
    bool any_hit(const Ray& ray) const;

private:
    struct Implementation;
    std::unique_ptr<const Implementation> implementation_;
};

}  // namespace dewdrop
