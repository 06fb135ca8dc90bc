#pragma once

#include <array>

#include "accel/kernels/triangles.hpp"

namespace dewdrop::trace {
namespace {

inline constexpr uint32_t kPacketSize = 8;

/// Remembers the triangles that a ray has been tested against, so that one in several cells is tested once. It is a
/// small hash table on the thread's own stack, so the tree stays read-only.
class Mailboxes {
public:
    Mailboxes() { std::fill_n(slots_, kSlots, kNone); }

    /// Returns a bit for each triangle of a block that is new.
    uint32_t enter(const Block& block) {
        uint32_t fresh = 0;
        for (uint32_t lane = 0; lane < block.count; ++lane) {
            const uint32_t triangle = block.tagged_index(lane);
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
    static uint32_t enter(const Block& block) { return block.lanes(); }
};

template <bool AnyHit, typename Memory>
bool intersect_kd_leaf(const ShapeView& shape, uint32_t link, const ShapeRay& ray, const Query& query, Memory& memory,
                       Intersection& hit) {
    const float* words = shape.blocks + (link >> KdTreelet::kTargetShift);
    // The rows' places depend on the count, so their cache lines would otherwise be asked for only once that is in.
    for (const size_t ahead : {16, 32, 48}) __builtin_prefetch(words + ahead);
    const auto triangle_count = std::bit_cast<uint32_t>(*words++);
    for (uint32_t done = 0; done < triangle_count; done += kBlockSize) {
        const Block block{words + size_t{done} * kBlockRows, std::min(triangle_count - done, uint32_t{kBlockSize})};
        const uint32_t lanes = memory.enter(block);
        if (lanes != 0 && intersect_block<AnyHit>(block, lanes, ray, query, hit) && AnyHit) return true;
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

/// A treelet's exits in the order in which a ray meets them, and the two lower nodes on the way to each.
struct alignas(32) ExitOrder {
    uint32_t exits[KdTreelet::kExits];
    uint32_t middle_nodes[KdTreelet::kExits];
    uint32_t bottom_nodes[KdTreelet::kExits];
};

/// For each set of the nodes 1 to 7 along whose axes a ray runs backward.
inline constexpr std::array<ExitOrder, 128> kExitOrders = [] {
    std::array<ExitOrder, 128> orders{};
    for (uint32_t backward = 0; backward < orders.size(); ++backward) {
        for (uint32_t turn = 0; turn < KdTreelet::kExits; ++turn) {
            uint32_t node = 1;
            for (int level = 2; level >= 0; --level) node = 2 * node + ((turn >> level ^ backward >> (node - 1)) & 1);
            orders[backward].exits[turn] = node - KdTreelet::kExits;
            orders[backward].middle_nodes[turn] = node / 4;
            orders[backward].bottom_nodes[turn] = node / 2;
        }
    }
    return orders;
}();

/// The parts of a ray that lie in each of a treelet's exits, nearest first.
struct ExitSpans {
    Float8 nears;
    Float8 fars;
    Float8 links;  ///< Words, which are only moved.
    uint32_t met;

    void find(const KdTreelet& treelet, const ShapeRay& ray, const KdRay& margins, float near, float far) {
        const Float8 inverse = along_axes(ray.inverse, treelet.links);
        const Float8 far_starts =
            multiply_subtract(load(treelet.planes), inverse, along_axes(margins.early, treelet.links));
        const Float8 near_ends =
            multiply_subtract(load(treelet.planes), inverse, along_axes(margins.late, treelet.links));
        const ExitOrder& order = kExitOrders[sign_bits(inverse) >> 1];
        Float8 from = splat(near);
        Float8 to = splat(far);
        const auto cut = [&]<int FarSide>(const uint32_t* nodes) {
            from = blend<FarSide>(from, ordinal_max(from, permute(far_starts, nodes)));
            to = blend<FarSide>(ordinal_min(to, permute(near_ends, nodes)), to);
        };
        static constexpr uint32_t kTopNodes[KdTreelet::kExits] = {1, 1, 1, 1, 1, 1, 1, 1};
        cut.template operator()<0xf0>(kTopNodes);
        cut.template operator()<0xcc>(order.middle_nodes);
        cut.template operator()<0xaa>(order.bottom_nodes);
        const Float8 ordered = permute(load(reinterpret_cast<const float*>(treelet.links)), order.exits);
        met = ordinal_less_equal(from, to) & words_over(ordered, KdTreelet::kAxisMask);
        nears = from;
        fars = to;
        links = ordered;
    }
};

template <typename Memory>
struct KdTraversal {
    /// Returns true only for an any-hit query that has hit.
    template <bool AnyHit>
    static bool trace(const ShapeView& shape, const ShapeRay& ray, const Query& query, Intersection& hit) {
        const KdRay planes(shape, ray, query.near, hit.distance);
        if (!(planes.near <= planes.far)) return false;
        ExitSpans stack[kMaxKdDepth / 3 + 2];
        ExitSpans* top = stack;
        top->find(shape.kd[0], ray, planes, planes.near, planes.far);
        Memory memory;
        for (uint32_t met = top->met;;) {
            if (met == 0) {
                if (top == stack) return false;
                met = (--top)->met;
            }
            const uint32_t turn = take_lowest(met);
            const float near = top->nears[turn];
            const auto link = std::bit_cast<uint32_t>(float{top->links[turn]});
            if (!AnyHit && near > hit.distance) continue;
            if ((link & KdTreelet::kLeafBit) != 0) {
                if (intersect_kd_leaf<AnyHit>(shape, link, ray, query, memory, hit)) return true;
                continue;
            }
            const float far = top->fars[turn];
            top->met = met;
            top += met != 0 ? 1 : 0;
            top->find(shape.kd[link >> KdTreelet::kTargetShift], ray, planes, near, far);
            met = top->met;
        }
    }

    /// Walks a packet of rays down the tree together, or returns false if they do not run into one octant.
    static bool trace_packet(const ShapeView& shape, const Query* queries, Intersection* hits) {
        const auto octant_of = [](const Query& query) { return _mm_movemask_ps(to_lanes(query.direction)); };
        const uint32_t octant = octant_of(queries[0]);
        if (!std::all_of(queries, queries + kPacketSize,
                         [&](const Query& query) { return octant_of(query) == octant_of(queries[0]); }))
            return false;

        ShapeRay rays[kPacketSize];
        float inverse[3][kPacketSize];
        float early[3][kPacketSize];
        float late[3][kPacketSize];
        float nears[kPacketSize];
        float fars[kPacketSize];
        for (uint32_t lane = 0; lane < kPacketSize; ++lane) {
            rays[lane] = ShapeRay(queries[lane].origin, queries[lane].direction, kNone);
            hits[lane] = no_intersection(queries[lane].far);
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
            uint32_t place;  ///< A treelet's index times 16, plus a node or an exit of it.
        };
        Spans stack[kMaxKdDepth + 3];
        Spans* top = stack;
        Spans spans{load(nears), load(fars), 1};
        Memory memories[kPacketSize];
        while (true) {
            const KdTreelet& treelet = shape.kd[spans.place / 16];
            for (uint32_t node = 0; (node = spans.place % 16) < KdTreelet::kExits;) {
                const uint32_t axis = treelet.links[node] & KdTreelet::kAxisMask;
                const Float8 crossing = splat(treelet.planes[node]) * load(inverse[axis]);
                const uint32_t near_child = spans.place + node + ((octant >> axis) & 1);
                const Spans beyond{lane_max(crossing - load(early[axis]), spans.near), spans.far, near_child ^ 1};
                spans = {spans.near, lane_min(crossing - load(late[axis]), spans.far), near_child};
                if (less_equal(spans.near, spans.far) == 0) {
                    spans = beyond;
                } else if (less_equal(beyond.near, beyond.far) != 0) {
                    *top++ = beyond;
                }
            }
            const uint32_t link = treelet.links[spans.place % KdTreelet::kExits];
            const bool is_leaf = (link & KdTreelet::kLeafBit) != 0;
            if (!is_leaf && link > KdTreelet::kAxisMask) {
                spans.place = (link >> KdTreelet::kTargetShift) * 16 + 1;
                continue;
            }
            for (uint32_t active = is_leaf ? less_equal(spans.near, spans.far) : 0; active != 0;) {
                const uint32_t lane = take_lowest(active);
                intersect_kd_leaf<false>(shape, link, rays[lane], queries[lane], memories[lane], hits[lane]);
                fars[lane] = hits[lane].distance;
            }
            do {
                if (top == stack) return true;
                spans = *--top;
                spans.far = lane_min(spans.far, load(fars));
            } while (less_equal(spans.near, spans.far) == 0);
        }
    }
};

}  // namespace
}  // namespace dewdrop::trace
