#pragma once

#include <vector>

#include "physics/solver/contact_lanes.hpp"
#include "physics/solver/islands.hpp"
#include "physics/solver/section.hpp"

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
///
/// Threads that share a colour must wait for each other after it, some 300 times a step. A group that is `halved` needs
/// a tenth of that: its two halves have no body in common, and only the seam between them is solved apart.
class GroupSolver {
public:
    void solve(const Group& group, bool halved, const SolverContext& context, Team& team);

private:
    enum SectionName : uint8_t { first_half, second_half, seam };

    struct Visit {
        ContactBatch* batch;
        const Section::Lane* lanes;
    };

    uint32_t row_of(uint32_t body);
    void fill_section(SectionName name, uint32_t second_half_row);
    void arrange(bool halved);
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
    void for_each_lane(const Visit& visit, const Work& work);
    void sweep(decltype(Kernels::solve_contacts) kernel, ContactPass pass, uint32_t times = 1);

    Group group_{};
    const SolverContext* context_ = nullptr;
    Team* team_ = nullptr;
    std::vector<uint32_t> bodies_;  ///< In the order of their rows.

    // One row for each body. A substep's impulses are repeated in the next by adding `carried_`, the change of velocity
    // that they and the outer forces caused, so warm starting costs one addition a body and no pass over the contacts.
    std::vector<Twist> velocities_;
    std::vector<Twist> before_;  ///< The velocities before this substep's solve.
    std::vector<Twist> carried_;
    std::vector<Twist> travel_;  ///< The sum of the velocities over the substeps.
    std::vector<uint32_t> kinematic_bodies_;

    Section sections_[3];
    ContactBatch* first_batches_[3]{};  ///< Of each section.
    std::vector<ContactBatch> batches_;
    std::vector<Visit> visits_;
    std::vector<JointSolver> joints_;
};

}  // namespace dewdrop::physics
