#pragma once

#include "batch/batch.h"
#include "batch/scene/layout.hpp"
#include "batch/scene/shape.hpp"
#include "gpu_scene/resources/resources.hpp"

namespace dewdrop::batch {

/// A batch's bodies on the device, with their shapes and materials. Bodies that have the same meshes in the same
/// arrangement share a shape.
class ResidentBodies {
public:
    ResidentBodies(gpu_scene::Resources& resources, const Layout& layout, const BatchOptions& options);

    /// Without the lights and the environments.
    const BatchScene& scene() const { return scene_; }

    uint32_t features() const { return features_; }
    /// The most nodes on the way to a triangle, within a shape.
    uint32_t depth() const { return depth_; }
    const std::vector<std::shared_ptr<const Shader>>& shaders() const { return shaders_; }

private:
    /// What bodies with one shape have in common.
    struct SharedShape {
        bool has_detail_levels = false;
        Shape shape;
        GpuBody record{};
    };
    using Shapes = std::map<std::vector<Piece>, SharedShape>;

    void upload_materials(const Layout& layout, const BatchOptions& options);
    void upload_shapes(Shapes& shapes);
    void upload_bodies(const Layout& layout, std::vector<GpuBody> bodies,
                       std::span<const Shapes::value_type* const> shapes);
    uint32_t number_shader(const std::shared_ptr<const Shader>& shader);
    gpu::Address keep(gpu::Buffer buffer) { return buffers_.emplace_back(std::move(buffer)).address(); }

    gpu_scene::Resources& resources_;
    gpu::Device& device_;
    BatchScene scene_{};
    uint32_t features_ = 0;
    uint32_t depth_ = 0;
    std::vector<std::shared_ptr<const Material>> white_materials_;  ///< By slot.
    std::vector<std::shared_ptr<const Shader>> shaders_;
    std::vector<gpu::Buffer> buffers_;
    std::vector<std::shared_ptr<const void>> residents_;  ///< What the buffers point to.
};

}  // namespace dewdrop::batch
