#pragma once

#include "shading/material_store.hpp"
#include "trace/gpu/tree_format.h"
#include "trace/scene/trace_scene.hpp"

namespace dewdrop::trace {

/// Copies of host arrays on a device.
class DeviceArrays {
public:
    explicit DeviceArrays(gpu::Device& device) : device_(&device) {}

    /// Returns the copy's address, which only shaders may follow.
    template <typename T>
    const T* add(const std::vector<T>& values) {
        return std::bit_cast<const T*>(buffers_.emplace_back(device_->upload(values)).address());
    }

    /// For the `view` functions of scenes and lights.
    auto placer() {
        return [this](const auto& values) { return add(values); };
    }

private:
    gpu::Device* device_;
    std::vector<gpu::Buffer> buffers_;
};

/// A scene and its tree on a device.
struct GpuScene {
    GpuScene(gpu::Device& device, shading::MaterialStore& store, const TraceScene& scene);

    DeviceArrays arrays;
    std::vector<std::shared_ptr<const shading::ResidentMaterial>> materials;
    gpu::TextureSlot ggx_albedo;

    SceneView view{};  ///< Without lights.
    CompressedTreeView tree{};
    uint32_t tree_depth = 0;
    uint32_t features = 0;   ///< What traversal must allow for: kWithInstances and the like.
    uint32_t used_maps = 0;  ///< See USED_MAPS.
};

}  // namespace dewdrop::trace
