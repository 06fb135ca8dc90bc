#pragma once

#include <dewdrop/crowd.hpp>

#include "render/geometry/mesh_store.hpp"
#include "render/terrain/resident_terrain.hpp"

namespace dewdrop::render {

/// A crowd's characters and clips on the device, with each character's place and pose at one time.
class ResidentCrowd {
public:
    /// The crowd must be valid.
    ResidentCrowd(gpu::Device& device, std::shared_ptr<const Crowd> crowd,
                  const std::vector<std::shared_ptr<const ResidentMesh>>& parts,
                  std::shared_ptr<const ResidentTerrain> ground);

    const std::shared_ptr<const Crowd>& source() const { return source_; }

    /// Brings the instances and poses to `time`. A barrier must follow.
    void place(gpu::Commands& commands, double time, double previous_time) const;

    /// Around every character at `time`, and found without visiting any.
    Bounds bounds(double time) const;
    /// Around one part of a character in any pose, in the character's space.
    const Bounds& part_bounds(size_t part) const { return part_bounds_.at(part); }

    const ResidentPoses& poses() const { return poses_; }
    /// Fills in the addresses of a draw of one of its parts.
    void attach(Draw& draw) const;

private:
    gpu::Device& device_;
    std::shared_ptr<const Crowd> source_;
    std::shared_ptr<const ResidentTerrain> ground_;
    ResidentPoses poses_;
    gpu::Buffer characters_;
    gpu::Buffer clips_;
    gpu::Buffer record_;
    gpu::Buffer instances_;
    gpu::Buffer states_;

    std::vector<Bounds> part_bounds_;
    Bounds starts_;  ///< Of the characters' positions, from the origin.
    Bounds velocities_;
    Bounds reach_;  ///< Of a character from its position.
};

}  // namespace dewdrop::render
