#pragma once

#include <dewdrop/frame.hpp>

namespace dewdrop {

/// Exposes and tone maps radiance as the renderers do, for that which was averaged, denoised or read from a file.
/// Throws unless it is RGB, or RGBA with colour multiplied by alpha.
Bitmap develop(const Image& radiance, const DisplayOptions& options = {});

}  // namespace dewdrop
