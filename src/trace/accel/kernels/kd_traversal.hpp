#pragma once

#include "trace/accel/kernels/triangles.hpp"

namespace dewdrop::trace {
namespace {

/// Remembers the triangles that a ray has been tested against, so that one in several cells is tested once. It is a
/// small hash table on the thread's own stack, so the tree stays read-only.
class Mailboxes {
public:
    Mailboxes() { std::fill_n(slots_, kSlots, kNone); }

    /// Returns a bit for each triangle of a block that is new.
    uint32_t enter(const float* block, uint32_t count) {
        uint32_t fresh = 0;
        for (uint32_t lane = 0; lane < count; ++lane) {
            const uint32_t triangle = tagged_index(block, count, lane);
            fresh |= uint32_t{slots_[triangle % kSlots] != triangle} << lane;
            slots_[triangle % kSlots] = triangle;
        }
        return fresh;
    }

private:
    static constexpr uint32_t kSlots = 64;
    uint32_t slots_[kSlots];
};

struct NoMailboxes {
    static uint32_t enter(const float* /*block*/, uint32_t count) { return (1U << count) - 1; }
};

template <bool AnyHit, typename Memory>
bool intersect_kd_leaf(const ShapeView& shape, const KdNode& leaf, const ShapeRay& ray, const Query& query,
                       Memory& memory, Intersection& hit) {
    const float* block = shape.blocks + size_t{leaf.link >> 2} * kBlockRows;
    for (uint32_t done = 0; done < leaf.triangle_count; done += kBlockSize, block += kBlockSize * kBlockRows) {
        const uint32_t count = std::min(leaf.triangle_count - done, uint32_t{kBlockSize});
        const uint32_t lanes = memory.enter(block, count);
        if (lanes != 0 && intersect_block<AnyHit>(block, count, lanes, ray, query, hit) && AnyHit) return true;
    }
    return false;
}

/// A ray crosses a plane over a short span of distances, between those for two origins that are a rounding margin
/// apart. The cells on both sides overlap by that span, so none is missed.
struct KdRay {
    __m128 early;  ///< Subtracted from a plane over the direction, gives where the far cell starts,
    __m128 late;   ///< and where the near cell ends.
    float near;    ///< The part of the ray inside the tree.
    float far;

    KdRay() = default;
    KdRay(const ShapeView& shape, const ShapeRay& ray, float query_near, float query_far) {
        const __m128 margin = ray.forward(ray.blur + shape.kd_margin);
        early = (ray.origin + margin) * ray.inverse;
        late = (ray.origin - margin) * ray.inverse;
        const __m128 to_low = to_lanes(shape.low) * ray.inverse;
        const __m128 to_high = to_lanes(shape.high) * ray.inverse;
        const __m128 enter = _mm_min_ps(to_low, to_high) - early;
        const __m128 leave = _mm_max_ps(to_low, to_high) - late;
        near = std::max(std::max(query_near, float{enter[0]}), std::max<float>(enter[1], enter[2]));
        far = std::min(std::min(query_far, float{leave[0]}), std::min<float>(leave[1], leave[2]));
    }
};

template <typename Memory>
struct KdTraversal {
    /// Returns true only for an any-hit query that has hit.
    template <bool AnyHit>
    static bool trace(const ShapeView& shape, const ShapeRay& ray, const Query& query, Intersection& hit) {
        const KdRay planes(shape, ray, query.near, hit.distance);
        if (!(planes.near <= planes.far)) return false;
        struct Span {
            const KdNode* node;
            float near;
            float far;
        };
        Span stack[kMaxKdDepth];
        Span* top = stack;
        Span span{shape.kd, planes.near, planes.far};
        const uint32_t octant = ray.octant();
        Memory memory;
        while (true) {
            for (uint32_t axis = 0; (axis = span.node->link & 3) != KdNode::kLeaf;) {
                const float crossing = span.node->plane * ray.inverse[axis];
                const float far_starts = crossing - planes.early[axis];
                const float near_ends = crossing - planes.late[axis];
                const KdNode* children = shape.kd + (span.node->link >> 2);
                const uint32_t near_side = (octant >> axis) & 1;
                // Written without branches, since which children are met is unpredictable.
                const uint32_t skips_near = near_ends < span.near;
                *top = {children + (near_side ^ 1), std::max(far_starts, span.near), span.far};
                top += (far_starts <= span.far) & (skips_near ^ 1);
                span.node = children + (near_side ^ skips_near);
                const __m128 keep = _mm_cmplt_ss(_mm_set_ss(near_ends), _mm_set_ss(span.near));
                span.far =
                    std::min(span.far, _mm_max_ss(_mm_set_ss(near_ends), _mm_and_ps(keep, _mm_set_ss(span.far)))[0]);
            }
            if (intersect_kd_leaf<AnyHit>(shape, *span.node, ray, query, memory, hit)) return true;
            do {
                if (top == stack) return false;
                span = *--top;
            } while (span.near > hit.distance);
        }
    }

    /// Walks rays of one octant down the tree together.
    static void trace_packet(const ShapeView& shape, const ShapeRay* rays, const Query* queries, Intersection* hits) {
        float inverse[3][kPacketSize];
        float early[3][kPacketSize];
        float late[3][kPacketSize];
        float nears[kPacketSize];
        float fars[kPacketSize];
        for (uint32_t lane = 0; lane < kPacketSize; ++lane) {
            const KdRay planes(shape, rays[lane], queries[lane].near, hits[lane].distance);
            for (int axis = 0; axis < 3; ++axis) {
                inverse[axis][lane] = rays[lane].inverse[axis];
                early[axis][lane] = planes.early[axis];
                late[axis][lane] = planes.late[axis];
            }
            nears[lane] = planes.near;
            fars[lane] = planes.far;
        }
        // A ray is in a cell while its span is not inside out.
        struct Spans {
            Float8 near;
            Float8 far;
            const KdNode* node;
        };
        Spans stack[kMaxKdDepth];
        Spans* top = stack;
        Spans spans{load(nears), load(fars), shape.kd};
        const uint32_t octant = rays[0].octant();
        Memory memories[kPacketSize];
        while (true) {
            for (uint32_t axis = 0; (axis = spans.node->link & 3) != KdNode::kLeaf;) {
                const Float8 crossing = splat(spans.node->plane) * load(inverse[axis]);
                const KdNode* children = shape.kd + (spans.node->link >> 2);
                const uint32_t near_side = (octant >> axis) & 1;
                const Spans beyond{lane_max(crossing - load(early[axis]), spans.near), spans.far,
                                   children + (near_side ^ 1)};
                spans = {spans.near, lane_min(crossing - load(late[axis]), spans.far), children + near_side};
                if (less_equal(spans.near, spans.far) == 0) {
                    spans = beyond;
                } else if (less_equal(beyond.near, beyond.far) != 0) {
                    *top++ = beyond;
                }
            }
            for (uint32_t active = spans.node->triangle_count ? less_equal(spans.near, spans.far) : 0; active != 0;) {
                const uint32_t lane = take_lowest(active);
                intersect_kd_leaf<false>(shape, *spans.node, rays[lane], queries[lane], memories[lane], hits[lane]);
                fars[lane] = hits[lane].distance;
            }
            do {
                if (top == stack) return;
                spans = *--top;
                spans.far = lane_min(spans.far, load(fars));
            } while (less_equal(spans.near, spans.far) == 0);
        }
    }
};

}  // namespace
}  // namespace dewdrop::trace
