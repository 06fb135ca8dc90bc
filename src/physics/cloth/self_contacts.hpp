#pragma once

#include "physics/cloth/particles.hpp"
#include "physics/cloth/weave.hpp"

namespace dewdrop::physics {

/// Keeps a cloth from passing through itself, by treating its particles as balls too wide to slip between each other.
/// The list of close pairs is made with room to spare, and made again when the cloth has changed shape by that much.
class SelfContacts {
public:
    /// To be called once in each substep.
    void solve(Particles& particles, const Weave& weave, float friction);

private:
    bool is_outdated(const Particles& particles, float room) const;
    void find_pairs(const Particles& particles, const Weave& weave, float range);

    std::vector<std::pair<uint32_t, uint32_t>> pairs_;
    std::vector<Particle> listed_at_;
    std::vector<uint32_t> bucket_starts_;
    std::vector<uint32_t> bucketed_;
};

}  // namespace dewdrop::physics
