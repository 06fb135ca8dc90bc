#pragma once

#include "gpu_scene/shaders/binding.h"
#include "shader/code.hpp"
#include "shading/material_store.hpp"

namespace dewdrop::gpu_scene {

/// A shader material's parameters and textures, and its inputs from one mesh, on the device.
struct ResidentBinding {
    float max_displacement = 0;  ///< Metres.
    gpu::Buffer record;          ///< Its address is a BindingAddress.
    std::vector<std::shared_ptr<const void>> parts;
};

/// Binds shader materials to meshes, uploading each thing once.
class ShaderStore {
public:
    ShaderStore(gpu::Device& device, shading::MaterialStore& materials) : device_(device), materials_(materials) {}

    /// Null for a material without a shader. Throws for a name that the shader does not declare, or an attribute that
    /// the mesh lacks.
    std::shared_ptr<const ResidentBinding> get(const std::shared_ptr<const Mesh>& mesh,
                                               const std::shared_ptr<const Material>& material);

    /// Sets what shaders read of the time and the camera, from the next submission on.
    void set_moments(const Moment& now, const Moment& before);
    void sweep(bool is_memory_short);

private:
    ResidentBinding bind(const std::shared_ptr<const Mesh>& mesh, const std::shared_ptr<const Material>& material);
    std::vector<GpuMap> bind_textures(const Material& material, ResidentBinding& binding);

    gpu::Device& device_;
    shading::MaterialStore& materials_;
    SourceCache<std::pair<const Mesh*, const Material*>, ResidentBinding> bindings_;
    SourceCache<std::pair<const Mesh*, const Shader*>, gpu::Buffer> inputs_;
    const std::shared_ptr<const Bitmap> white_ = std::make_shared<const Bitmap>(Bitmap{1, 1, {255, 255, 255, 255}});
    gpu::Buffer moments_;
};

}  // namespace dewdrop::gpu_scene
