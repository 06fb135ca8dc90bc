#pragma once

#include <span>
#include <vector>

#include "physics/fixed_list.hpp"
#include "physics/math.hpp"

namespace dewdrop::physics {

/// A ray of unit direction whose `reach` shrinks as hits are found.
struct RayProbe {
    vec3 origin;
    vec3 direction;
    float reach;
    vec3 normal{0};  ///< At the nearest hit so far.
};

/// The distances at which a ray enters and leaves a box, within its reach. It misses if the first is the greater.
glm::vec2 ray_span(const RayProbe& ray, const Aabb& box);

/// A balanced tree of boxes with one item in each leaf, for the triangles of a mesh and the bodies of a world.
class Bvh {
public:
    /// Each item is an index into `boxes`. Reorders `items`.
    void build(std::span<const Aabb> boxes, std::span<uint32_t> items);
    /// With an item for each box.
    void build(std::span<const Aabb> boxes);
    /// Follows boxes that have moved, keeping the tree's structure.
    void refit(std::span<const Aabb> boxes);
    /// Follows one item's box. `leaf` is as find_leaves() gives it.
    void refit(uint32_t leaf, const Aabb& box) { refit_path(0, leaf, box); }
    /// Sets `leaves[item]` for each item.
    void find_leaves(std::span<uint32_t> leaves) const;

    /// Calls `visit(item)` for each item whose box overlaps `box`.
    template <typename Visit>
    void query(const Aabb& box, Visit&& visit) const {
        walk([&](const Aabb& node) { return node.overlaps(box); }, visit);
    }

    /// Calls `visit(item)` for each item whose box, grown by `margin`, the ray meets. The visitor may shorten the ray.
    template <typename Visit>
    void query(const RayProbe& ray, const vec3& margin, Visit&& visit) const {
        const auto meets = [&](const Aabb& node) {
            const glm::vec2 span = ray_span(ray, {node.min - margin, node.max + margin});
            return span.x <= span.y;
        };
        walk(meets, visit);
    }

private:
    /// Nodes are in depth-first order, so a node is a leaf if `skip` is the very next one.
    struct Node {
        Aabb box;
        uint32_t skip;  ///< The first node after this one's subtree.
        uint32_t item;
    };

    void add_subtree(std::span<const Aabb> boxes, std::span<uint32_t> items);
    void refit_path(uint32_t node, uint32_t leaf, const Aabb& box);

    template <typename Test, typename Visit>
    void walk(Test&& test, Visit&& visit) const {
        for (uint32_t index = 0; index < nodes_.size();) {
            const Node& node = nodes_[index];
            if (!test(node.box)) {
                index = node.skip;
            } else if (++index == node.skip) {
                visit(node.item);
            }
        }
    }

    std::vector<Node> nodes_;
};

}  // namespace dewdrop::physics
