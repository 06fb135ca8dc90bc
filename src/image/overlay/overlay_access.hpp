#pragma once

#include <dewdrop/overlay.hpp>

namespace dewdrop::image {

/// What the library's own code knows of an Overlay; see tiles.h.
struct OverlayAccess {
    static const std::vector<uint32_t>& tiles_of(const Overlay& overlay) { return overlay.tiles_; }
    static const std::vector<uint32_t>& texels_of(const Overlay& overlay) { return overlay.texels_; }
};

}  // namespace dewdrop::image
