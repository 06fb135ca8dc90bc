#pragma once

#include <vector>

#include <dewdrop/physics/world.hpp>

#include "physics/collision/broad_phase.hpp"
#include "physics/collision/contact.hpp"

namespace dewdrop::physics {

/// Every pair of bodies whose boxes overlap. They are kept sorted by body, so their order depends neither on the shape
/// of the broad phase's trees nor on which thread found them. A pair of bodies that are both at rest is set aside.
class Pairs {
public:
    /// The little about a pair that the serial parts of a step need.
    struct Link {
        uint32_t a;
        uint32_t b;
        uint32_t slot = 0;
        uint8_t manifold_count = 0;
        bool touching = false;
        bool is_idle = false;  ///< Its bodies lie side by side, and are not expected to press on each other.

        uint64_t key() const { return uint64_t{b} << 32 | a; }
    };

    /// Adds the pairs of bodies that have moved, updates those that are awake, wakes what is disturbed, drops the pairs
    /// that have parted, and appends what began and ended to `events`.
    void update(Bodies& bodies, const BroadPhase& broad_phase, const StepPlan& plan, Team& team,
                std::vector<ContactEvent>& events);

    /// Admits the bodies that were woken, and brings back their pairs.
    void admit_roused(Bodies& bodies, const BroadPhase& broad_phase);
    /// Retires the bodies that are at rest, and sets their pairs aside.
    void retire_resting(Bodies& bodies);
    /// Finds a link's contacts again within a step, for bodies that have moved on. It changes no other link.
    void refresh(uint32_t index, const Body& a, const Body& b, const StepPlan& plan);

    /// Two bodies do not collide while they have been excluded more often than allowed.
    void exclude(uint32_t first, uint32_t second);
    void allow(uint32_t first, uint32_t second);

    std::span<const Link> links() const { return links_; }
    /// With those that are set aside.
    std::vector<Link> all_links() const;
    Pair& operator[](const Link& link) { return pool_[link.slot]; }
    const Pair& operator[](const Link& link) const { return pool_[link.slot]; }

private:
    /// Something about a link that must be acted on in order, after the threads have finished.
    struct Notice {
        uint32_t link;
        bool expired;
        bool disturbs;
        std::optional<ContactEvent> event;
    };

    struct alignas(64) ThreadLists {
        std::vector<Link> found;
        std::vector<Notice> notices;
    };

    /// What is set aside for one body.
    struct Dormant {
        std::vector<Link> links;  ///< Those in which it is b.
        uint32_t as_a = 0;        ///< How many it is a in.
    };

    bool is_excluded(const Link& link, const Body& a, const Body& b) const;
    void merge(std::vector<Link>& more);
    void find_pairs_of(uint32_t index, const Bodies& bodies, const BroadPhase& broad_phase,
                       std::vector<Link>& found) const;
    void add_found();
    void prefetch_after(uint32_t index, const Bodies& bodies) const;
    void update_link(uint32_t index, const Bodies& bodies, const BroadPhase& broad_phase, const StepPlan& plan,
                     std::vector<Notice>& notices);
    void act_on_notices(Bodies& bodies, std::vector<ContactEvent>& events);

    std::vector<Link> links_;
    std::vector<Dormant> dormant_;
    std::vector<Pair> pool_;  ///< A free slot keeps its manifolds' memory for the next pair.
    std::vector<uint32_t> free_slots_;
    std::vector<uint64_t> excluded_;  ///< Sorted.
    std::vector<ThreadLists> lists_;
};

}  // namespace dewdrop::physics
