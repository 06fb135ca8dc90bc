#pragma once

#include "physics/solver/joint_matrix.hpp"

namespace dewdrop::physics {

/// Holds the joints of a group together. Those that are linked through dynamic bodies are solved at once, and so hold
/// at any ratio of masses. Where that would cost too much, as in a net, they are solved one by one, as stiff springs.
class JointSolver {
public:
    std::vector<JointRows> joints;

    /// To be called once the joints are listed.
    void arrange(uint32_t body_rows, float substep);

    /// `travel` holds the sum of each body's velocities over the substeps so far.
    void begin_substep(Twist* velocities, const Twist* travel);
    /// To be called after the substep's contacts.
    void end_substep(Twist* velocities);

    /// `strains` has an entry for each dynamic body.
    void add_strains(std::span<Strain> strains) const;

private:
    void list_joints_of_bodies(uint32_t body_rows);
    void order_from(uint32_t root);
    /// Returns the multiplications that a factoring takes.
    uint64_t link_members(std::span<JointMatrix::Member> members);
    void add_matrix(std::span<const JointMatrix::Member> members, float softness);
    /// Returns whether there were any.
    bool steady_light_links();

    std::vector<JointMatrix::Member> members_;
    std::vector<JointMatrix> matrices_;  ///< Some may be left over from another group.
    uint32_t matrix_count_ = 0;
    float substep_ = 0;
    bool was_steadied_ = false;
    std::vector<uint32_t> whole_;  ///< The matrices of joints that are solved at once,
    std::vector<uint32_t> apart_;  ///< and of the others.
    std::vector<const JointRows*> soft_;

    // For each body's row.
    std::vector<uint32_t> list_ends_;
    std::vector<uint32_t> cursors_;
    std::vector<uint32_t> first_members_;
    std::vector<float> whips_;
    std::vector<float> worst_whips_;

    std::vector<uint32_t> joint_lists_;
    std::vector<uint8_t> is_ordered_;
    std::vector<uint32_t> stack_;
};

}  // namespace dewdrop::physics
