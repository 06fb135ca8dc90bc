#pragma once

#include "accel/kernels/triangles.hpp"
#include "accel/wide_tree.hpp"

namespace dewdrop::trace {
namespace {

/// What the box test needs of a ray. A plane's distance is its place times `inverse`, less `enter` or `leave`.
struct SlabRay {
    __m128 inverse;
    __m128 enter;
    __m128 leave;
    uint32_t first_planes[3];  ///< Where in a node's planes the sides that the ray meets first start.

    SlabRay() = default;
    explicit SlabRay(const ShapeRay& ray)
        : inverse(ray.inverse),
          enter((ray.origin + ray.forward(ray.blur)) * ray.inverse),
          leave((ray.origin - ray.forward(ray.blur)) * ray.inverse) {
#pragma GCC unroll 3
        for (uint32_t axis = 0; axis < 3; ++axis)
            first_planes[axis] = (2 * axis + (ray.octant() >> axis & 1)) * kTreeWidth;
    }
};

/// Tests a ray against a node's eight boxes.
class SlabTest {
public:
    explicit SlabTest(const SlabRay& ray) {
#pragma GCC unroll 3
        for (uint32_t axis = 0; axis < 3; ++axis) {
            inverse_[axis] = splat(reinterpret_cast<const float*>(&ray.inverse)[axis]);
            enter_[axis] = splat(reinterpret_cast<const float*>(&ray.enter)[axis]);
            leave_[axis] = splat(reinterpret_cast<const float*>(&ray.leave)[axis]);
            first_planes_[axis] = ray.first_planes[axis];
        }
    }

    struct Spans {
        Float8 entries;
        Float8 exits;
    };

    /// Where the ray is in each box, between `near` and `far`. A box that it misses has its exit first.
    Spans spans(const BvhNode& node, Float8 near, Float8 far) const {
        const auto enter = [&](size_t axis) {
            return multiply_subtract(load(node.planes + first_planes_[axis]), inverse_[axis], enter_[axis]);
        };
        const auto leave = [&](size_t axis) {
            return multiply_subtract(load(node.planes + (first_planes_[axis] ^ kTreeWidth)), inverse_[axis],
                                     leave_[axis]);
        };
        return {ordinal_max(ordinal_max(enter(0), enter(1)), ordinal_max(enter(2), near)),
                ordinal_min(ordinal_min(leave(0), leave(1)), ordinal_min(leave(2), far))};
    }

private:
    Float8 inverse_[3];
    Float8 enter_[3];
    Float8 leave_[3];
    size_t first_planes_[3];
};

inline uint32_t first_item(uint32_t leaf_link) {
    return (leaf_link - kLeafLink) >> kLeafSizeBits;
}

inline Block leaf_block(const ShapeView& shape, uint32_t leaf_link) {
    return {shape.blocks + size_t{first_item(leaf_link)} * kBlockRows, leaf_link % kBlockSize + 1};
}

inline constexpr size_t kBvhStackSize = size_t{kMaxTreeDepth} * kTreeWidth;

/// Calls `visit(link)` for the leaves along a ray until it returns true.
template <typename Visit>
bool visit_any_order(const BvhNode* nodes, const ShapeRay& ray, float near, float far, const Visit& visit) {
    const SlabTest slabs{SlabRay(ray)};
    uint32_t stack[kBvhStackSize];
    uint32_t* top = stack;
    uint32_t link = 0;
    while (true) {
        if (link < kLeafLink) {
            const BvhNode& node = nodes[link];
            const SlabTest::Spans spans = slabs.spans(node, splat(near), splat(far));
            uint32_t hits = ordinal_less_equal(spans.entries, spans.exits);
            if (hits != 0) {
                link = node.links[take_lowest(hits)];
                while (hits != 0) *top++ = node.links[take_lowest(hits)];
                continue;
            }
        } else if (visit(link)) {
            return true;
        }
        if (top == stack) return false;
        link = *--top;
    }
}

/// Calls `visit(link)` for the leaves along a ray, nearest first. It may shorten `far`.
template <typename Visit>
void visit_nearest_first(const BvhNode* nodes, const ShapeRay& ray, float near, const float& far, const Visit& visit) {
    const SlabTest slabs{SlabRay(ray)};
    // An entry is a distance above a link. Distances are not negative, so entries sort as integers.
    uint64_t stack[kBvhStackSize];
    uint64_t* top = stack;
    const auto order = [](uint64_t& farther, uint64_t& nearer) {
        const uint64_t swap = (farther ^ nearer) & -uint64_t{farther < nearer};
        farther ^= swap;
        nearer ^= swap;
    };
    uint32_t link = 0;
    while (true) {
        if (link < kLeafLink) {
            const BvhNode& node = nodes[link];
            const SlabTest::Spans spans = slabs.spans(node, splat(near), splat(far));
            uint32_t hits = ordinal_less_equal(spans.entries, spans.exits);
            if (hits != 0) {
                const uint32_t first = take_lowest(hits);
                link = node.links[first];
                if (hits == 0) continue;
                const auto entry = [&](uint32_t slot) {
                    return uint64_t{std::bit_cast<uint32_t>(float{spans.entries[slot]})} << 32 | node.links[slot];
                };
                uint64_t nearest = entry(first);
                uint64_t second = entry(take_lowest(hits));
                order(second, nearest);
                uint64_t* const bottom = top;
                *top++ = second;
                while (hits != 0) {
                    uint64_t next = entry(take_lowest(hits));
                    order(next, nearest);
                    order(top[-1], next);
                    *top++ = next;
                    if (top - bottom > 2) order(top[-3], top[-2]);
                }
                link = static_cast<uint32_t>(nearest);
                continue;
            }
        } else {
            visit(link);
        }
        do {
            if (top == stack) return;
        } while (std::bit_cast<float>(static_cast<uint32_t>(*--top >> 32)) > far);
        link = static_cast<uint32_t>(*top);
    }
}

struct BvhTraversal {
    /// Returns true only for an any-hit query that has hit.
    template <bool AnyHit>
    static bool trace(const ShapeView& shape, const ShapeRay& ray, const Query& query, Intersection& hit) {
        const auto test = [&](uint32_t link) {
            const Block block = leaf_block(shape, link);
            return intersect_block<AnyHit>(block, block.lanes(), ray, query, hit);
        };
        if constexpr (AnyHit) return visit_any_order(shape.bvh, ray, query.near, hit.distance, test);
        visit_nearest_first(shape.bvh, ray, query.near, hit.distance, test);
        return false;
    }
};

}  // namespace
}  // namespace dewdrop::trace
