#pragma once

#include <map>

#include <dewdrop/crowd.hpp>

#include "gpu_scene/resources/mesh_store.hpp"

namespace dewdrop::gpu_scene {

/// A baked model's clips on the device. Crowds share it, so one that is made anew for each frame costs little.
class ResidentClips {
public:
    /// The model must be valid.
    ResidentClips(gpu::Device& device, const BakedModel& model);

    const ResidentPoses& poses() const { return poses_; }
    uint32_t frame_count() const { return frame_count_; }
    gpu::Address clips() const { return clips_.address(); }

    /// Around one of the model's meshes in every frame of every clip. It is found once.
    const Bounds& bounds_of(const std::shared_ptr<const ResidentMesh>& mesh, const BakedModel& model) const;

private:
    ResidentPoses poses_;
    uint32_t frame_count_ = 0;
    gpu::Buffer clips_;
    mutable std::map<std::weak_ptr<const ResidentMesh>, Bounds, std::owner_less<>> bounds_;
};

}  // namespace dewdrop::gpu_scene
