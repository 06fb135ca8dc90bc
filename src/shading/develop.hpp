#pragma once

#include <dewdrop/frame.hpp>

namespace dewdrop::shading {

/// Exposes and tone maps RGB radiance, or RGBA with colour multiplied by alpha, as the real-time renderer does.
Bitmap develop(const Image& radiance, const DisplayOptions& options);

}  // namespace dewdrop::shading
