#pragma once

#include <vector>

#include "gpu/device.hpp"

namespace dewdrop::shading {

/// How much light a GGX surface reflects in one bounce: f0 * x + f90 * y, with Schlick's Fresnel term.
class GgxAlbedo {
public:
    GgxAlbedo();

    glm::vec2 at(float cos_view, float roughness) const;

    /// The table for ggx_albedo() in brdf.glsl.
    gpu::TextureSlot upload(gpu::Device& device) const;

private:
    std::vector<glm::vec4> table_;  ///< Rows by roughness, columns by the root of the cosine; both ends included.
};

}  // namespace dewdrop::shading
