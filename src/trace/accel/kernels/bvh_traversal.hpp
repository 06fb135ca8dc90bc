#pragma once

#include "trace/accel/kernels/triangles.hpp"
#include "trace/accel/wide_tree.hpp"

namespace dewdrop::trace {
namespace {

/// Tests a ray against a node's eight boxes.
class SlabTest {
public:
    explicit SlabTest(const ShapeRay& ray) {
        const __m128 enter = (ray.origin + ray.forward(ray.blur)) * ray.inverse;
        const __m128 leave = (ray.origin - ray.forward(ray.blur)) * ray.inverse;
#pragma GCC unroll 3
        for (uint32_t axis = 0; axis < 3; ++axis) {
            inverse_[axis] = splat(ray.inverse[axis]);
            enter_[axis] = splat(enter[axis]);
            leave_[axis] = splat(leave[axis]);
            first_side_[axis] = (ray.octant() >> axis) & 1;
        }
    }

    /// Returns a bit for each box that is met between `near` and `far`, and sets where the ray enters them.
    uint32_t hits(const BvhNode& node, Float8 near, Float8 far, Float8& entries) const {
        const auto enter = [&](size_t axis) {
            return multiply_subtract(load(node.planes[axis][first_side_[axis]]), inverse_[axis], enter_[axis]);
        };
        const auto leave = [&](size_t axis) {
            return multiply_subtract(load(node.planes[axis][first_side_[axis] ^ 1]), inverse_[axis], leave_[axis]);
        };
        entries = lane_max(lane_max(enter(0), enter(1)), lane_max(enter(2), near));
        return less_equal(entries, lane_min(lane_min(leave(0), leave(1)), lane_min(leave(2), far)));
    }

private:
    Float8 inverse_[3];
    Float8 enter_[3];
    Float8 leave_[3];
    size_t first_side_[3];
};

inline constexpr size_t kBvhStackSize = size_t{kMaxTreeDepth} * kTreeWidth;

/// Calls `visit(first item, count)` for the leaves along a ray until it returns true.
template <typename Visit>
bool visit_any_order(const BvhNode* nodes, const ShapeRay& ray, float near, float far, const Visit& visit) {
    const SlabTest slabs(ray);
    uint32_t stack[kBvhStackSize];
    uint32_t* top = stack;
    uint32_t link = 0;
    while (true) {
        if (link < kLeafLink) {
            const BvhNode& node = nodes[link];
            Float8 entries;
            uint32_t hits = slabs.hits(node, splat(near), splat(far), entries);
            if (hits != 0) {
                link = node.links[take_lowest(hits)];
                while (hits != 0) *top++ = node.links[take_lowest(hits)];
                continue;
            }
        } else if (visit((link - kLeafLink) >> kLeafSizeBits, link % kBlockSize + 1)) {
            return true;
        }
        if (top == stack) return false;
        link = *--top;
    }
}

/// Calls `visit(first item, count)` for the leaves along a ray, nearest first. It may shorten `far`.
template <typename Visit>
void visit_nearest_first(const BvhNode* nodes, const ShapeRay& ray, float near, const float& far, const Visit& visit) {
    const SlabTest slabs(ray);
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
            Float8 entries;
            uint32_t hits = slabs.hits(node, splat(near), splat(far), entries);
            if (hits != 0) {
                const uint32_t first = take_lowest(hits);
                link = node.links[first];
                if (hits == 0) continue;
                const auto entry = [&](uint32_t slot) {
                    return uint64_t{std::bit_cast<uint32_t>(float{entries[slot]})} << 32 | node.links[slot];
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
            visit((link - kLeafLink) >> kLeafSizeBits, link % kBlockSize + 1);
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
        const auto test = [&](uint32_t first, uint32_t count) {
            const float* block = shape.blocks + size_t{first} * kBlockRows;
            return intersect_block<AnyHit>(block, count, (1U << count) - 1, ray, query, hit);
        };
        if constexpr (AnyHit) return visit_any_order(shape.bvh, ray, query.near, hit.distance, test);
        visit_nearest_first(shape.bvh, ray, query.near, hit.distance, test);
        return false;
    }
};

}  // namespace
}  // namespace dewdrop::trace
