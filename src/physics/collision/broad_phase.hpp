#pragma once

#include <vector>

#include "physics/body.hpp"
#include "physics/shapes/bvh.hpp"
#include "physics/team.hpp"

namespace dewdrop::physics {

/// Keeps a loose box around where each body may be during the next step, in two trees: one of fixed bodies and one of
/// the rest. A body that stays in its box costs nothing. The trees are refitted as boxes change, and rebuilt once
/// enough have.
class BroadPhase {
public:
    /// To be called when a body is added or removed.
    void note_membership(uint32_t index, const Body& body);

    /// Renews the boxes of the bodies that are about to leave theirs, and marks those bodies as moved.
    void update(const Bodies& bodies, const StepPlan& plan, Team& team);

    bool has_moved(uint32_t index) const { return has_moved_[index] != 0; }
    std::span<const uint32_t> moved() const { return moved_; }
    void clear_moved();

    const Aabb& box(uint32_t index) const { return boxes_[index]; }
    const Bvh& fixed_tree() const { return fixed_.tree; }
    const Bvh& moving_tree() const { return moving_.tree; }

private:
    struct Layer {
        Bvh tree;
        size_t members = 0;
        bool members_changed = false;
        size_t changes = 0;  ///< Of boxes, since the tree was built.
    };

    void renew_box(uint32_t index, const Body& body, const StepPlan& plan);
    void update_tree(Layer& layer, const Bodies& bodies);

    std::vector<Aabb> boxes_;
    std::vector<uint32_t> leaves_;  ///< Of each body in its tree.
    std::vector<uint8_t> has_moved_;
    std::vector<uint32_t> moved_;
    Layer fixed_;
    Layer moving_;
};

}  // namespace dewdrop::physics
