#pragma once

#include <optional>

#include "render/lens.hpp"
#include "render/shaders/binding.h"
#include "shader/code.hpp"
#include "shading/material_store.hpp"

namespace dewdrop::render {

/// A shader material's parameters and textures, and its inputs from one mesh, on the device.
struct ResidentBinding {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Material> material;
    float max_displacement = 0;  ///< Metres.
    gpu::Buffer record;          ///< Its address is a BindingAddress.
    std::vector<std::shared_ptr<const void>> parts;
};

inline bool displaces(const Material& material) {
    return material.shader && material.shader->code && material.shader->code->has_vertex_function;
}

/// Which of the reserved variables differ from the frame before.
struct MomentChange {
    bool time = false;
    bool camera = false;
};

/// Binds shader materials to meshes, uploading each thing once.
class ShaderStore {
public:
    ShaderStore(gpu::Device& device, shading::MaterialStore& materials) : device_(device), materials_(materials) {}

    /// Null for a material without a shader. Throws for a name that the shader does not declare, or an attribute that
    /// the mesh lacks.
    std::shared_ptr<const ResidentBinding> get(const std::shared_ptr<const Mesh>& mesh,
                                               const std::shared_ptr<const Material>& material);

    /// Call once for each frame.
    MomentChange set_moment(double time, const Lens& camera);

private:
    struct Inputs {
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<const Shader> shader;
        gpu::Buffer values;
    };

    ResidentBinding bind(const std::shared_ptr<const Mesh>& mesh, const std::shared_ptr<const Material>& material);
    std::vector<GpuMap> bind_textures(const Material& material, ResidentBinding& binding);

    gpu::Device& device_;
    shading::MaterialStore& materials_;
    WeakCache<std::pair<const Mesh*, const Material*>, ResidentBinding> bindings_;
    WeakCache<std::pair<const Mesh*, const Shader*>, Inputs> inputs_;
    const std::shared_ptr<const Bitmap> white_ = std::make_shared<const Bitmap>(Bitmap{1, 1, {255, 255, 255, 255}});
    gpu::Buffer moments_;
    std::optional<Moment> moment_;
};

}  // namespace dewdrop::render
