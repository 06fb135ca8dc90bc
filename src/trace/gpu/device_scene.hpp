#pragma once

#include "gpu_scene/gpu_scene.hpp"
#include "trace/gpu/device_lights.hpp"
#include "trace/gpu/wave.h"

namespace dewdrop::trace {

/// A snapshot as the GPU's path tracer reads it: the shared scene's world, with the tables that only paths need.
class DeviceScene {
public:
    /// Make, update and destroy it, and ask it for kernels, with the scene's lock held.
    DeviceScene(gpu_scene::GpuScene& shared, const WarningHandler& on_warning);
    /// `picture_size` is for the projection that shader materials read.
    void update(const Snapshot& snapshot, uvec2 picture_size = {1280, 720});

    /// `plain`, or the same kernel compiled around the scene's surface functions. `file` is its name in this folder.
    gpu::Kernel with_shaders(std::string_view file, const gpu::Kernel& plain) const;
    /// The same, with only those that rays may pass through.
    gpu::Kernel with_see_through_shaders(std::string_view file, const gpu::Kernel& plain) const;

    const gpu_scene::RayScene& rays() const { return rays_; }
    const SceneView& view() const { return view_; }
    const glm::dvec3& origin() const { return origin_; }  ///< Of every position on the device.
    /// What traversal must allow for: kWithTlas and the like.
    uint32_t features() const;
    uint32_t stack_size() const;  ///< For RAY_STACK_SIZE.
    /// A uint for each RayInstance::batch: whether it stops every ray.
    gpu::Address opaque_batches() const { return opaque_batches_; }
    bool has_see_through() const { return (optics_.any_flags & kSeeThrough) != 0; }
    bool has_solid_glass() const { return (optics_.any_flags & kVolume) != 0; }
    float smoothest_metal() const { return optics_.smoothest_metal; }
    uint32_t used_maps() const { return used_maps_; }  ///< See USED_MAPS.

private:
    /// Returns each member's index among them.
    std::vector<uint32_t> update_materials();
    gpu::Kernel linked(std::string_view file, const gpu::Kernel& plain, bool with_opaque) const;

    gpu_scene::GpuScene& shared_;
    std::shared_ptr<gpu_scene::World> world_;
    gpu_scene::RayScene rays_;
    mutable gpu_scene::KernelBuilds builds_;
    DeviceLights lights_;
    gpu::TextureSlot ggx_albedo_;
    gpu::Buffer sobol_;

    std::optional<std::vector<std::shared_ptr<const Material>>> materials_;
    OpticsTable optics_;
    DeviceArrays optics_arrays_;
    DeviceArrays placement_arrays_;
    gpu::Address opaque_batches_ = 0;
    SceneView view_{};
    glm::dvec3 origin_{0};
    uint32_t used_maps_ = 0;
};

}  // namespace dewdrop::trace
