#pragma once

#include <vector>

#include "physics/solver/contact_lanes.hpp"
#include "physics/solver/islands.hpp"
#include "physics/solver/joint_solver.hpp"
#include "physics/solver/section.hpp"

namespace dewdrop::physics {

/// What all groups of a step share. Groups have no dynamic body in common, so they can be solved at once.
struct SolverContext {
    Bodies& bodies;
    Pairs& pairs;
    Joints& joints;
    const BroadPhase& broad_phase;
    const Kernels& kernels;
    StepPlan plan;
    std::span<uint32_t> row_of_body;
    const Islands* islands = nullptr;
};

/// A stretch of a step that is taken with one set of contacts. Most steps are one round.
struct Round {
    StepPlan plan;
    bool is_last = true;
    /// After the first round: the kinematic bodies that the group meets, where they are by then. Sorted by index.
    std::span<const std::pair<uint32_t, Body>> kinematics;

    const Body& body(const Bodies& bodies, uint32_t index) const {
        if (kinematics.empty() || bodies[index].motion != Motion::kinematic) return bodies[index];
        return std::ranges::lower_bound(kinematics, index, {}, &std::pair<uint32_t, Body>::first)->second;
    }
};

/// Takes the bodies of one group through a round. It keeps its memory from one group to the next.
///
/// Threads that share a colour must wait for each other after it, some 300 times a step. A group that is `halved` needs
/// a tenth of that: its two halves have no body in common, and only the seam between them is solved apart.
class GroupSolver {
public:
    /// Changes nothing outside itself. The arguments must last until commit().
    void attempt(const Group& group, bool halved, const Round& round, const SolverContext& context, Team& team);

    /// The group's, in the order of strains().
    std::span<const uint32_t> bodies() const { return bodies_; }
    /// Of the attempt, for each body.
    std::span<const Strain> strains() const { return strains_; }

    /// Whether the attempt left the bodies of a link that it did not solve apart, or near enough.
    bool leaves_apart(const Pairs::Link& link) const;

    /// Leaves one of bodies() out of the commit. Its whole island must be.
    void leave_out(size_t index) { outcomes_[index].is_left_out = true; }
    /// Moves the bodies, and keeps the forces of the contacts and joints.
    void commit();

private:
    enum SectionName : uint8_t { first_half, second_half, seam };

    struct Visit {
        ContactBatch* batch;
        const Section::Lane* lanes;
    };

    struct Outcome {
        vec3 gyroscopic{0};  ///< What the round adds to its angular velocity, with no torque at all.
        bool is_left_out = false;
        bool is_sunk = false;  ///< Deep enough in a fixed body that a small motion could take it through.
        bool is_driven = false;
    };

    uint32_t row_of(uint32_t body);
    void fill_section(SectionName name, uint32_t second_half_row);
    void arrange(bool halved);
    void load_bodies();
    void load_contacts();
    void run_substeps();
    void measure_yields();
    void measure_dips();
    Drift motion_of(uint32_t index, const Body& body) const;
    void finish_contacts();
    void store_joints();
    void store_body(Body& body, uint32_t row) const;

    template <typename Work>
    void for_each_body(const Work& work);
    template <typename Work>
    void for_each_batch(const Work& work);
    template <typename Work>
    void for_each_lane(const Visit& visit, const Work& work);
    void sweep(decltype(Kernels::solve_contacts) kernel, ContactPass pass, uint32_t times = 1);

    Group group_{};
    const SolverContext* context_ = nullptr;
    Round round_{};
    Team* team_ = nullptr;
    std::vector<uint32_t> bodies_;  ///< In the order of their rows.
    std::vector<Strain> strains_;
    std::vector<Outcome> outcomes_;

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
    JointSolver joint_solver_;
};

}  // namespace dewdrop::physics
