#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The tree that rays walk on the CPU. Both give the same hits; the BVH is faster and smaller.
enum class AcceleratorType : uint8_t { bvh, kdtree };

struct Ray {
    glm::dvec3 origin{0};                                  ///< Metres.
    glm::dvec3 direction{0, 0, -1};                        ///< Of any length; a ray with none hits nothing.
    double near = 0;                                       ///< Hits are farther than this many metres,
    double far = std::numeric_limits<double>::infinity();  ///< and no farther than this.
};

/// The ray through a point of a camera's picture, from (0, 0) at its top left corner to (1, 1) at its bottom right.
/// `aspect` is the picture's width over its height. It is Projector::ray(), which is quicker for many rays.
Ray camera_ray(const Camera& camera, const glm::dvec2& point, double aspect);

struct RayHit {
    double distance = 0;  ///< Metres.
    glm::dvec3 position{0};
    glm::vec3 normal{0};     ///< Of the triangle's front face, whichever side was hit.
    uint32_t object_id = 0;  ///< As in the id pass.
    uint32_t drawable = 0;   ///< Index into the list,
    uint32_t copy = 0;       ///< into that drawable's transforms,
    uint32_t triangle = 0;   ///< and into its mesh's triangles.
    glm::vec2 weights{0};    ///< Of the triangle's second and third vertices.
};

/// Finds where rays meet posed triangles, from either side and whatever their material. No ray slips between triangles
/// that share an edge. Any number of threads may ask at once.
class RayCaster {
public:
    /// Builds on all cores, and keeps no reference to `drawables`. Throws for a mesh or a transform that is not valid.
    explicit RayCaster(const DrawableList& drawables, AcceleratorType type = AcceleratorType::bvh);
    /// Takes in crowds and terrain as the tracers do. For a hit on those, `drawable` is past the end of the list.
    explicit RayCaster(const Snapshot& snapshot, AcceleratorType type = AcceleratorType::bvh);
    ~RayCaster();
    RayCaster(RayCaster&&) noexcept;
    RayCaster& operator=(RayCaster&&) noexcept;

    /// Takes in a later state of the scene, while no thread is asking. If only transforms and poses have changed, the
    /// trees are kept; either way the hits are those of a new RayCaster. Throws as the constructors do, and then holds
    /// either the earlier scene or nothing.
    void update(const DrawableList& drawables);
    void update(const Snapshot& snapshot);

    std::optional<RayHit> closest_hit(const Ray& ray) const;

    /// Whether there is a hit, which is quicker to find out than the closest.
    bool any_hit(const Ray& ray) const;

    /// The same answers for many rays, on all cores and faster on each. Of any_hits(), 1 is a hit and 0 is none.
    std::vector<std::optional<RayHit>> closest_hits(std::span<const Ray> rays) const;
    std::vector<uint8_t> any_hits(std::span<const Ray> rays) const;

private:
    struct Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
