#pragma once

#include <dewdrop/material.hpp>

namespace dewdrop {

/// Whether its factors ask for a clearcoat, sheen, anisotropy, iridescence, dispersion or diffuse transmission.
inline bool has_finish(const Material& material) {
    return material.clearcoat > 0 || material.sheen_color != glm::vec3(0) || material.anisotropy > 0 ||
           material.iridescence > 0 || material.dispersion > 0 || material.diffuse_transmission > 0;
}

}  // namespace dewdrop
