#include "gpu_scene/crowd/resident_clips.hpp"

namespace dewdrop::gpu_scene {

ResidentClips::ResidentClips(gpu::Device& device, const BakedModel& model) {
    std::vector<const Pose*> frames;
    std::vector<GpuClip> clips;
    for (const BakedClip& clip : model.clips) {
        clips.push_back({uint32_t(frames.size()), uint32_t(clip.frames.size()), clip.duration});
        for (const Pose& frame : clip.frames) frames.push_back(&frame);
    }
    poses_ = ResidentPoses(device, frames);
    frame_count_ = frames.size();
    clips_ = device.upload(clips);
}

const Bounds& ResidentClips::bounds_of(const std::shared_ptr<const ResidentMesh>& mesh, const BakedModel& model) const {
    if (const auto known = bounds_.find(mesh); known != bounds_.end()) return known->second;
    Bounds bounds;
    for (const BakedClip& clip : model.clips) {
        for (const Pose& frame : clip.frames) bounds.include(mesh->bounds.in(frame));
    }
    return bounds_[mesh] = bounds;
}

}  // namespace dewdrop::gpu_scene
