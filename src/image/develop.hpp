#pragma once

#include <dewdrop/frame.hpp>

namespace dewdrop::image {

/// Exposes and tone maps RGB radiance, or RGBA with colour multiplied by alpha, as the real-time renderer does.
Bitmap develop(const Image& radiance, const DisplayOptions& options);

/// Fills in the pictures from the radiance.
void develop(Frame& frame, const DisplayOptions& options);

}  // namespace dewdrop::image
