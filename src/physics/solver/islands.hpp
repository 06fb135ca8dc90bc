#pragma once

#include <span>
#include <vector>

#include "physics/collision/pairs.hpp"
#include "physics/joint.hpp"

namespace dewdrop::physics {

/// Whole islands that are solved together. Each span holds indices, in rising order.
struct Group {
    std::span<const uint32_t> bodies;
    std::span<const uint32_t> links;
    std::span<const uint32_t> joints;
    uint32_t constraints;  ///< Manifolds and joints.
    bool is_one_island;
};

/// Radians that a body may turn while its contacts stay as they were found.
constexpr float kMaxTurn = 0.3f;

/// A turn as a share of what is allowed in one go. Joints follow their bodies, and can stand more than contacts.
inline float turn_strain(const Body& body, const vec3& turn) {
    return std::max(body.visible_turn(turn), body.joint_count > 0 ? length(turn) / 2 : 0) / kMaxTurn;
}

/// Splits the awake bodies into islands, which nothing but fixed and kinematic bodies connect. Small islands are packed
/// into groups that fill the SIMD lanes and still fit in a core's cache. One that needs finer steps stays alone.
class Islands {
public:
    /// Looks only at the listed bodies.
    void find(const Bodies& bodies, const Pairs& pairs, const Joints& joints, const StepPlan& plan);

    /// The first body of an awake body's island.
    uint32_t island_of(uint32_t body) const { return parents_[body]; }
    /// The manifolds and joints in that island.
    uint32_t constraints_around(uint32_t body) const { return weights_[parents_[body]]; }
    std::span<const Group> groups() const { return groups_; }
    /// Bodies that are neither in a group nor at rest: dynamic ones in free flight, and kinematic ones.
    std::span<const uint32_t> unconstrained() const { return unconstrained_; }

    /// Puts to sleep each island whose bodies have all been still for long enough.
    void send_to_sleep(Bodies& bodies);

private:
    /// Indices sorted by group.
    struct Buckets {
        std::vector<std::pair<uint32_t, uint32_t>> unsorted;  ///< A body of the item, and the item.
        std::vector<uint32_t> items;
        std::vector<uint32_t> ends;

        void sort(std::span<const uint32_t> group_of_body, size_t groups);
        std::span<const uint32_t> operator[](size_t group) const;
    };

    uint32_t root_of(uint32_t body);
    void connect(uint32_t first, uint32_t second);
    void form_groups(const Bodies& bodies);

    // These have an entry for each body, which is valid while that is listed.
    std::vector<uint8_t> is_awake_;
    std::vector<uint32_t> parents_;  ///< Each leads to a lower index, up to the island's first body.
    std::vector<uint32_t> weights_;  ///< Constraints.
    std::vector<uint32_t> group_of_;
    std::vector<uint8_t> is_marked_;  ///< For an island: that it stays alone, and later that it stays awake.
    Buckets bodies_, links_, joints_;
    std::vector<Group> groups_;
    std::vector<uint32_t> unconstrained_;
};

}  // namespace dewdrop::physics
