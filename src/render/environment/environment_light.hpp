#pragma once

#include <array>
#include <optional>

#include <dewdrop/light.hpp>

#include "core/source_cache.hpp"
#include "gpu/device.hpp"
#include "render/environment/environment.h"
#include "render/environment/sun.hpp"

namespace dewdrop::render {

/// Keeps an Environment on the device, for image-based lighting (IBL). Each image is filtered once, however its colour
/// and rotation change, and stays for as long as the program holds it.
class EnvironmentLight {
public:
    explicit EnvironmentLight(gpu::Device& device) : device_(device) {}

    void update(const Environment& environment);

    const GpuEnvironment& record() const { return record_; }
    /// In the world, and scaled by the environment's colour.
    std::optional<Sun> sun() const;
    bool is_dark() const { return record_.color == glm::vec3(0); }

private:
    struct Filtered {
        std::array<glm::vec3, 9> harmonics{glm::vec3(1)};
        std::optional<Sun> sun;
        gpu::TextureSlot reflections;
        uint32_t first_rough_level = 0;
    };

    Filtered filter(const std::shared_ptr<const Image>& image);
    gpu::TextureSlot upload(const std::vector<Panorama>& levels);

    gpu::Device& device_;
    SourceCache<const Image*, Filtered> filtered_images_;
    SourceCache<const Image*, gpu::TextureSlot> backgrounds_;
    // Of the last update.
    Filtered filtered_;
    gpu::TextureSlot background_;
    GpuEnvironment record_{};
};

}  // namespace dewdrop::render
