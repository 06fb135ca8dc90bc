#pragma once

#include <dewdrop/crowd.hpp>

#include "gpu_scene/crowd/resident_clips.hpp"
#include "gpu_scene/terrain/resident_terrain.hpp"

namespace dewdrop::gpu_scene {

/// A crowd's characters and clips on the device, with each character's place and pose at one time.
class ResidentCrowd {
public:
    /// The crowd must be valid. `parts` are its meshes, without meshlets.
    ResidentCrowd(gpu::Device& device, const Crowd& crowd, std::shared_ptr<const ResidentClips> clips,
                  const std::vector<std::shared_ptr<const ResidentMesh>>& parts,
                  std::shared_ptr<const ResidentTerrain> ground);

    /// Brings the instances and poses to `time`. A barrier must follow.
    void place(gpu::Commands& commands, double time, double previous_time) const;

    /// Around every character at `time`, and found without visiting any.
    Bounds bounds(double time) const;
    /// Of the characters' scales, the least and the greatest.
    const vec2& scales() const { return scales_; }

    const ResidentPoses& poses() const { return poses_; }
    gpu::Address characters() const { return characters_.address(); }
    const ResidentClips& clips() const { return *clips_; }
    /// Fills in the addresses of a draw of one of its parts.
    void attach(Draw& draw) const;

private:
    gpu::Device& device_;
    glm::dvec3 origin_;
    vec2 area_;
    std::shared_ptr<const ResidentTerrain> ground_;
    double epoch_;
    std::shared_ptr<const ResidentClips> clips_;
    ResidentPoses poses_;  ///< With fades, the clips' frames are followed by one for each character.
    gpu::Buffer characters_;
    gpu::Buffer fades_;
    gpu::Buffer record_;
    gpu::Buffer instances_;
    gpu::Buffer states_;

    vec2 scales_{INFINITY, 0};
    Bounds starts_;  ///< Of the characters' positions, from the origin.
    Bounds velocities_;
    Bounds reach_;  ///< Of a character from its position.
};

}  // namespace dewdrop::gpu_scene
