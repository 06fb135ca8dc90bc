#include "trace/photon/point_map.hpp"

#include <algorithm>

#include <tbb/parallel_invoke.h>

namespace dewdrop::trace {
namespace {

constexpr size_t kPointsPerLeaf = 12;

}  // namespace

struct PointMap::Search {
    OrientedPoint center;
    float radius_squared;
    std::span<Neighbor> room;
    size_t count = 0;

    void offer(const Entry& entry) {
        constexpr float kLeastAlignment = 0.8f;
        constexpr float kOffPlaneWeight = 8;
        const vec3 offset = entry.point.position - center.position;
        const Neighbor found{dot(offset, offset) + kOffPlaneWeight * square(dot(offset, center.normal)), entry.index};
        if (found.distance_squared >= radius_squared || dot(entry.point.normal, center.normal) < kLeastAlignment)
            return;
        if (count == room.size()) {
            replace_farthest(found);
        } else {
            room[count++] = found;
            if (count < room.size()) return;
            std::make_heap(room.begin(), room.end());
        }
        radius_squared = room[0].distance_squared;
    }

    void replace_farthest(const Neighbor& found) const {
        size_t place = 0;
        for (size_t child = 1; child < count; child = 2 * place + 1) {
            child += child + 1 < count && room[child] < room[child + 1] ? 1 : 0;
            if (!(found < room[child])) break;
            room[place] = room[child];
            place = child;
        }
        room[place] = found;
    }
};

PointMap::PointMap(std::span<const OrientedPoint> points)
    : dividers_(std::bit_ceil(points.size() / kPointsPerLeaf + 1)) {
    entries_.reserve(points.size());
    for (const OrientedPoint& point : points) entries_.push_back({point, static_cast<uint32_t>(entries_.size())});
    build(1, entries_);
}

void PointMap::build(size_t node, std::span<Entry> entries) {
    if (entries.size() <= kPointsPerLeaf) return;
    constexpr size_t kProbes = 64;
    vec3 low(kFarthest);
    vec3 high(-kFarthest);
    for (size_t i = 0; i < entries.size(); i += entries.size() / kProbes + 1) {
        low = min(low, entries[i].point.position);
        high = max(high, entries[i].point.position);
    }
    const vec3 size = high - low;
    const int axis = size.x == largest(size) ? 0 : (size.y == largest(size) ? 1 : 2);
    const size_t half = entries.size() / 2;
    std::nth_element(entries.begin(), entries.begin() + half, entries.end(), [axis](const Entry& a, const Entry& b) {
        return a.point.position[axis] < b.point.position[axis];
    });
    dividers_[node] = {entries[half].point.position[axis], axis};

    const auto build_low = [&] { build(2 * node, entries.first(half)); };
    const auto build_high = [&] { build(2 * node + 1, entries.subspan(half)); };
    constexpr size_t kSmallestTask = 4096;
    if (entries.size() >= kSmallestTask) return tbb::parallel_invoke(build_low, build_high);
    build_low();
    build_high();
}

void PointMap::search(size_t node, std::span<const Entry> entries, Search& state) const {
    while (entries.size() > kPointsPerLeaf) {
        const float beyond = state.center.position[dividers_[node].axis] - dividers_[node].plane;
        const std::array halves{entries.first(entries.size() / 2), entries.subspan(entries.size() / 2)};
        const size_t side = beyond > 0 ? 1 : 0;
        search(2 * node + side, halves[side], state);
        if (square(beyond) >= state.radius_squared) return;
        node = 2 * node + 1 - side;
        entries = halves[1 - side];
    }
    for (const Entry& entry : entries) state.offer(entry);
}

std::span<Neighbor> PointMap::nearest(const OrientedPoint& center, float radius_squared,
                                      std::span<Neighbor> room) const {
    Search state{center, radius_squared, room};
    search(1, entries_, state);
    return room.first(state.count);
}

}  // namespace dewdrop::trace
