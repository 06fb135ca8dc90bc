#include "physics/query/crowding.hpp"

#include "core/fail.hpp"

namespace dewdrop::physics {

void check_crowding(const Bodies& bodies, const BodyFinder& finder) {
    constexpr size_t kMaxOverlaps = 100'000;
    constexpr size_t kCrowd = 32;  // More neighbours than a body in a wall or heap has.
    size_t overlaps = 0;
    std::vector<uint32_t> neighbors;
    const auto count_overlaps_of = [&](uint32_t index) {
        const Body& body = bodies[index];
        if (!body.just_placed || !body.is_dynamic()) return;
        neighbors.clear();
        const float deep = body.thickness / 10;
        finder.near(world_box(*body.shape, body.position, body.axes).grown(-deep),
                    {body.collides_with, body.layers, {index, kNoBody}},
                    [&](uint32_t other) { neighbors.push_back(other); });
        if (neighbors.size() <= kCrowd) return;
        const size_t before = overlaps;
        for (const uint32_t other_index : neighbors) {
            const Body& other = bodies[other_index];
            if (other_index < index && other.just_placed && other.is_dynamic()) continue;
            const Isometry place{other.axes, vec3(other.position - body.position)};
            overlaps += deepest_touch(*other.shape, place, *body.shape, {body.axes, vec3(0)}, -deep).has_value();
        }
        if (overlaps == before || overlaps <= kMaxOverlaps) return;
        fail(
            "{} bodies overlap at [{:.4g}, {:.4g}, {:.4g}], which takes the pairs that start inside each other over "
            "the limit of {}; move them apart, or make them smaller",
            neighbors.size() + 1, body.position.x, body.position.y, body.position.z, kMaxOverlaps);
    };
    for (const uint32_t index : bodies.listed()) count_overlaps_of(index);
    for (const uint32_t index : bodies.roused()) count_overlaps_of(index);
}

}  // namespace dewdrop::physics
