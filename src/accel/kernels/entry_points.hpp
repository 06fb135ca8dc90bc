// Whole queries: the merged shape, then the instances. The entry points inline all that they call, so that no inline
// function compiled for a wider instruction set is left for the linker to choose for other callers.
#pragma once

#include <type_traits>

#include "accel/kernels/bvh_traversal.hpp"
#include "accel/kernels/kd_traversal.hpp"

#ifdef __AVX2__
#include "accel/kernels/bvh_stream.hpp"
#endif

namespace dewdrop::trace {
namespace {

template <typename Tree, bool AnyHit>
[[gnu::flatten, gnu::noinline]] bool trace_instances(const TreeView& view, const Query& query, Intersection& hit) {
    const auto enter = [&](uint32_t link) {
        const uint32_t index = first_item(link);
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

template <typename Tree, bool AnyHit>
Intersection find_hit(const TreeView& view, const Query& query) {
    Intersection hit = no_intersection(query.far);
    const bool is_settled =
        Tree::template trace<AnyHit>(view.shapes[0], ShapeRay(query.origin, query.direction, kNone), query, hit);
    if (view.top && !is_settled) trace_instances<Tree, AnyHit>(view, query, hit);
    return hit;
}

template <typename Tree>
[[gnu::flatten, gnu::noinline]] Intersection find_closest(const TreeView& view, const Query& query) {
    return find_hit<Tree, false>(view, query);
}

template <typename Tree>
[[gnu::flatten, gnu::noinline]] bool find_any(const TreeView& view, const Query& query) {
    return find_hit<Tree, true>(view, query).triangle != kNone;
}

/// Traces some of the first queries through the merged shape together, if that suits them, and returns how many.
template <typename Tree, bool AnyHit>
size_t trace_together(const ShapeView& shape, std::span<const Query> queries, Bundle bundle, Intersection* hits) {
    if constexpr (std::is_same_v<Tree, BvhTraversal>) {
#ifdef __AVX2__
        constexpr size_t kFewestWorthStreaming = 4;
        // Coherent rays repeat one another's branches, so those are guessed rightly.
        if (bundle == Bundle::coherent || queries.size() < kFewestWorthStreaming || shape.bvh_depth > kMaxStreamDepth)
            return 0;
        BvhStream<AnyHit>(shape, queries, hits).run();
        return queries.size();
#endif
    } else if constexpr (!AnyHit) {
        if (bundle == Bundle::coherent && queries.size() >= kPacketSize &&
            Tree::trace_packet(shape, queries.data(), hits))
            return kPacketSize;
    }
    return 0;
}

template <typename Tree, bool AnyHit>
[[gnu::flatten]] void find_each(const TreeView& view, std::span<const Query> queries, Bundle bundle,
                                Intersection* hits) {
    for (size_t i = 0; i < queries.size();) {
        const size_t together = trace_together<Tree, AnyHit>(view.shapes[0], queries.subspan(i), bundle, hits + i);
        for (const size_t end = std::min(i + (together > 0 ? together : kPacketSize), queries.size()); i < end; ++i) {
            if (together > 0) {
                if (view.top && (!AnyHit || hits[i].triangle == kNone))
                    trace_instances<Tree, AnyHit>(view, queries[i], hits[i]);
            } else if constexpr (AnyHit) {
                hits[i].triangle = find_any<Tree>(view, queries[i]) ? 0 : kNone;
            } else {
                hits[i] = find_closest<Tree>(view, queries[i]);
            }
        }
    }
}

template <typename Tree>
constexpr Kernels kKernelsOf{find_closest<Tree>, find_any<Tree>, find_each<Tree, false>, find_each<Tree, true>};

inline Kernels choose_kernels(Traversal traversal) {
    if (traversal == Traversal::bvh) return kKernelsOf<BvhTraversal>;
    return traversal == Traversal::kd_tree ? kKernelsOf<KdTraversal<NoMailboxes>> : kKernelsOf<KdTraversal<Mailboxes>>;
}

}  // namespace
}  // namespace dewdrop::trace
