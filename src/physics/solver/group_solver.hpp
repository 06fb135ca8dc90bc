#pragma once

#include <vector>

#include "physics/simd/coloring.hpp"
#include "physics/solver/contact_lanes.hpp"
#include "physics/solver/islands.hpp"

namespace dewdrop::physics {

/// What all groups of a step share. Groups have no dynamic body in common, so they can be solved at once.
struct SolverContext {
    Bodies& bodies;
    Pairs& pairs;
    Joints& joints;
    const BroadPhase& broad_phase;
    std::span<uint32_t> row_of_body;
    const Kernels& kernels;
    StepPlan plan;
};

/// Takes the bodies of one group through a step. It keeps its memory from one group to the next.
class GroupSolver {
public:
    void solve(const Group& group, const SolverContext& context, Team& team);

private:
    /// One manifold.
    struct Entry {
        uint32_t link = kNoBody;
        uint32_t manifold = 0;
        uint32_t a_row = kStillRow;
        uint32_t b_row = kSpareRow;
    };

    /// Batches that share no dynamic body.
    struct Color {
        uint32_t first;
        uint32_t count;
        bool moves_a;
    };

    uint32_t row_of(uint32_t body);
    void arrange();
    void order_visits(uint32_t batch_count);
    void load_bodies();
    void load_contacts();
    void solve_joints();
    void run_substeps();
    void finish_contacts();
    void store_bodies();

    template <typename Work>
    void for_each_body(const Work& work);
    template <typename Work>
    void for_each_batch(const Work& work);
    template <typename Work>
    void for_each_lane(uint32_t batch, const Work& work);
    void sweep(decltype(Kernels::solve_contacts) kernel, ContactPass pass, uint32_t times = 1);

    Group group_{};
    const SolverContext* context_ = nullptr;
    Team* team_ = nullptr;

    // One row for each body. A substep's impulses are repeated in the next by adding `carried_`, the change of velocity
    // that they and the outer forces caused, so warm starting costs one addition a body and no pass over the contacts.
    std::vector<Twist> velocities_;
    std::vector<Twist> before_;  ///< The velocities before this substep's solve.
    std::vector<Twist> carried_;
    std::vector<Twist> travel_;  ///< The sum of the velocities over the substeps.
    std::vector<uint32_t> kinematic_bodies_;

    Coloring colorings_[2];  ///< For contacts between dynamic bodies, and for the rest.
    std::vector<std::pair<uint32_t, Entry>> colored_[2];
    std::vector<uint32_t> cursors_[2];
    std::vector<Color> colors_;
    std::vector<Entry> lanes_;
    std::vector<ContactBatch> batches_;
    /// The batches in use, by their first link. In this order, those that visit the same bodies and pairs come
    /// together.
    std::vector<uint32_t> visiting_order_;
    std::vector<JointSolver> joints_;
};

}  // namespace dewdrop::physics
