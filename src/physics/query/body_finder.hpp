#pragma once

#include "physics/collision/broad_phase.hpp"
#include "physics/query/shape_queries.hpp"

namespace dewdrop::physics {

/// Which bodies a query sees. It never sees triggers.
struct BodyFilter {
    uint32_t layers = ~uint32_t{0};   ///< A body needs one of these,
    uint32_t seen_as = ~uint32_t{0};  ///< and, unless this has all bits, one of these in its `collides_with`.
    std::array<uint32_t, 2> ignored{kNoBody, kNoBody};

    bool admits(uint32_t index, const Body& body) const {
        return (body.layers & layers) && (seen_as == ~uint32_t{0} || (body.collides_with & seen_as)) &&
               !body.is_trigger && index != ignored[0] && index != ignored[1];
    }
};

/// A body that a query met.
struct Hit {
    uint32_t body;
    float distance;  ///< As in Touch.
    dvec3 point;
    vec3 normal;  ///< Out of the body.
};

/// Finds bodies where they are now, between steps. It reads the broad phase and never changes it, or a query could
/// change the next step; the few bodies that are outside their boxes there get a small tree of their own.
class BodyFinder {
public:
    /// Both must last, unchanged, for as long as it is used.
    void prepare(const Bodies& bodies, const BroadPhase& broad_phase);

    /// Calls `visit(index)` once for at least each body that meets a box.
    template <typename Visit>
    void near(const Aabb& box, const BodyFilter& filter, const Visit& visit) const {
        walk([&](const Bvh& tree, const auto& each) { tree.query(box, each); }, filter, visit);
    }

    std::optional<Hit> cast(const dvec3& origin, const vec3& direction, float reach, const BodyFilter& filter) const;
    /// `position` is that of the shape's centre of mass.
    std::optional<Hit> sweep(const ShapeData& shape, const dvec3& position, const mat3& axes, const SweepPath& path,
                             const BodyFilter& filter) const;
    /// The bodies that are within `limit` metres of the shape, in rising order.
    std::vector<Hit> touches(const ShapeData& shape, const dvec3& position, const mat3& axes, float limit,
                             const BodyFilter& filter) const;

private:
    template <typename Query, typename Visit>
    void walk(const Query& query, const BodyFilter& filter, const Visit& visit) const {
        const auto offer = [&](uint32_t index) {
            if (bodies_->alive(index) && filter.admits(index, (*bodies_)[index])) visit(index);
        };
        const auto offer_unless_stray = [&](uint32_t index) {
            if (!std::ranges::binary_search(strays_, index)) offer(index);
        };
        query(broad_phase_->fixed_tree(), offer_unless_stray);
        query(broad_phase_->moving_tree(), offer_unless_stray);
        query(stray_tree_, [&](uint32_t item) { offer(strays_[item]); });
    }

    const Bodies* bodies_ = nullptr;
    const BroadPhase* broad_phase_ = nullptr;
    std::vector<uint32_t> strays_;  ///< Sorted.
    Bvh stray_tree_;
};

/// Around a shape whose centre of mass is at `position`, with room for the rounding of that to floats.
Aabb world_box(const ShapeData& shape, const dvec3& position, const mat3& axes);

}  // namespace dewdrop::physics
