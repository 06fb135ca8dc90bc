// Whole queries: the merged shape, then the instances. The entry points inline all that they call, so that no inline
// function compiled for a wider instruction set is left for the linker to choose for other callers.
#pragma once

#include <type_traits>

#include "trace/accel/kernels/bvh_traversal.hpp"
#include "trace/accel/kernels/kd_traversal.hpp"

namespace dewdrop::trace {
namespace {

template <typename Tree, bool AnyHit>
[[gnu::flatten, gnu::noinline]] bool trace_instances(const TreeView& view, const Query& query, Intersection& hit) {
    const auto enter = [&](uint32_t index, uint32_t /*count*/) {
        const Instance& instance = view.instances[index];
        const ShapeRay local(instance.to_object * glm::vec4(query.origin, 1),
                             instance.to_object * glm::vec4(query.direction, 0), index);
        return Tree::template trace<AnyHit>(view.shapes[instance.shape], local, query, hit);
    };
    const ShapeRay ray(query.origin, query.direction, kNone);
    if constexpr (AnyHit) return visit_any_order(view.top, ray, query.near, hit.distance, enter);
    visit_nearest_first(view.top, ray, query.near, hit.distance, enter);
    return false;
}

template <typename Tree>
[[gnu::flatten, gnu::noinline]] Intersection find_closest(const TreeView& view, const Query& query) {
    Intersection hit = no_intersection(query.far);
    Tree::template trace<false>(view.shapes[0], ShapeRay(query.origin, query.direction, kNone), query, hit);
    if (view.top) trace_instances<Tree, false>(view, query, hit);
    return hit;
}

template <typename Tree>
[[gnu::flatten]] bool find_any(const TreeView& view, const Query& query) {
    Intersection hit = no_intersection(query.far);
    return Tree::template trace<true>(view.shapes[0], ShapeRay(query.origin, query.direction, kNone), query, hit) ||
           (view.top && trace_instances<Tree, true>(view, query, hit));
}

template <typename Tree>
[[gnu::flatten]] void find_closest_packet(const TreeView& view, const Query* queries, Intersection* hits) {
    if constexpr (!std::is_same_v<Tree, BvhTraversal>) {
        ShapeRay rays[kPacketSize];
        bool one_octant = true;
        for (uint32_t lane = 0; lane < kPacketSize; ++lane) {
            rays[lane] = ShapeRay(queries[lane].origin, queries[lane].direction, kNone);
            hits[lane] = no_intersection(queries[lane].far);
            one_octant &= rays[lane].octant() == rays[0].octant();
        }
        if (one_octant) {
            Tree::trace_packet(view.shapes[0], rays, queries, hits);
            for (uint32_t lane = 0; view.top && lane < kPacketSize; ++lane) {
                trace_instances<Tree, false>(view, queries[lane], hits[lane]);
            }
            return;
        }
    }
    for (uint32_t lane = 0; lane < kPacketSize; ++lane) hits[lane] = find_closest<Tree>(view, queries[lane]);
}

template <typename Tree>
constexpr Kernels kKernelsOf{find_closest<Tree>, find_any<Tree>, find_closest_packet<Tree>};

inline Kernels choose_kernels(Traversal traversal) {
    if (traversal == Traversal::bvh) return kKernelsOf<BvhTraversal>;
    return traversal == Traversal::kd_tree ? kKernelsOf<KdTraversal<NoMailboxes>> : kKernelsOf<KdTraversal<Mailboxes>>;
}

}  // namespace
}  // namespace dewdrop::trace
