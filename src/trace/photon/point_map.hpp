#pragma once

#include <span>
#include <vector>

#include "accel/portable.h"

namespace dewdrop::trace {

struct OrientedPoint {
    vec3 position;
    vec3 normal;
};

struct Neighbor {
    float distance_squared;
    uint32_t index;

    bool operator<(const Neighbor& other) const { return distance_squared < other.distance_squared; }
};

/// A balanced kd-tree over points on surfaces.
class PointMap {
public:
    PointMap() = default;
    explicit PointMap(std::span<const OrientedPoint> points);

    /// The nearest points within a radius that lie on the same surface as `center`, as many as fit in `room`. If they
    /// fill it, the first is the farthest. Distance off the surface's plane counts for three times as much.
    std::span<Neighbor> nearest(const OrientedPoint& center, float radius_squared, std::span<Neighbor> room) const;

private:
    struct Entry {
        OrientedPoint point;
        uint32_t index;
    };
    struct Divider {
        float plane;
        int axis;
    };
    struct Search;

    void build(size_t node, std::span<Entry> entries);
    void search(size_t node, std::span<const Entry> entries, Search& state) const;

    std::vector<Entry> entries_;
    std::vector<Divider> dividers_;  ///< The children of node n are 2n and 2n + 1, and the root is 1.
};

}  // namespace dewdrop::trace
