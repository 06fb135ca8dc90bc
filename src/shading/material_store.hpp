#pragma once

#include <memory>
#include <vector>

#include <dewdrop/material.hpp>

#include "core/source_cache.hpp"
#include "core/weak_cache.hpp"
#include "gpu/device.hpp"
#include "shading/material.h"
#include "shading/mipmaps.hpp"

namespace dewdrop::shading {

/// A material that is on the device for as long as this lives.
struct ResidentMaterial {
    uint32_t flags = 0;  ///< GpuMaterial::flags.
    gpu::Buffer record;  ///< Its address is a MaterialAddress.
    std::vector<std::shared_ptr<const gpu::TextureSlot>> slots;
};

/// Puts materials on a device, sharing the textures that they have in common.
class MaterialStore {
public:
    explicit MaterialStore(gpu::Device& device) : device_(device) {}

    std::shared_ptr<const ResidentMaterial> get(const std::shared_ptr<const Material>& material);

    std::shared_ptr<const gpu::TextureSlot> bind(const Texture& texture, TexelKind kind);

    /// See SourceCache::sweep.
    void sweep(bool is_memory_short) { materials_.sweep(is_memory_short); }

private:
    struct ResidentImage {
        std::shared_ptr<const Bitmap> source;
        gpu::Texture texture;
    };
    struct BoundImage {
        std::shared_ptr<const ResidentImage> image;
        gpu::TextureSlot slot;
    };

    ResidentMaterial upload(const std::shared_ptr<const Material>& material);
    gpu::Device& device_;
    WeakCache<std::pair<const Bitmap*, TexelKind>, ResidentImage> images_;
    WeakCache<std::pair<const ResidentImage*, gpu::Sampling>, BoundImage> bound_images_;
    SourceCache<const Material*, ResidentMaterial> materials_;
};

}  // namespace dewdrop::shading
