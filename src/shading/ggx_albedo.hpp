#pragma once

#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace dewdrop::gpu {
class Device;
class TextureSlot;
}  // namespace dewdrop::gpu

namespace dewdrop::shading {

/// How much light a GGX surface reflects in one bounce: f0 * x + f90 * y, with Schlick's Fresnel term.
/// Beside that, how much a white sheen does.
class GgxAlbedo {
public:
    GgxAlbedo();

    glm::vec2 at(float cos_view, float roughness) const;
    float sheen_at(float cos_view, float roughness) const;

    /// Rows by roughness, columns by the root of the cosine; both ends included.
    std::span<const glm::vec2> table() const { return table_; }

    /// The tables for ggx_albedo() and sheen_albedo() in brdf.h.
    gpu::TextureSlot upload(gpu::Device& device) const;

private:
    std::vector<glm::vec2> table_;
    std::vector<float> sheen_table_;
};

// As brdf.h has them on the GPU.
using AlbedoTables = const GgxAlbedo*;

inline glm::vec2 ggx_albedo(AlbedoTables tables, float cos_view, float roughness) {
    return tables->at(cos_view, roughness);
}

inline float sheen_albedo(AlbedoTables tables, float cos_view, float roughness) {
    return tables->sheen_at(cos_view, roughness);
}

}  // namespace dewdrop::shading
