#pragma once

#include <dewdrop/material.hpp>

namespace dewdrop {

/// Linear, from a share of the texels of an sRGB texture; 1 if it has no image.
glm::vec3 mean_color(const Texture& texture);

}  // namespace dewdrop
