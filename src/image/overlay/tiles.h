// How an Overlay keeps its pixels, and how they are laid over others.
#ifndef DEWDROP_IMAGE_OVERLAY_TILES_H
#define DEWDROP_IMAGE_OVERLAY_TILES_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::image)

const uint kOverlayTileSide = 32u;

SHARED_FUNCTION uint overlay_tile_of(uvec2 pixel, uint width) {
    return pixel.y / kOverlayTileSide * ((width + kOverlayTileSide - 1u) / kOverlayTileSide) +
           pixel.x / kOverlayTileSide;
}

// `entry` is the tile's, and is not 0.
SHARED_FUNCTION uint overlay_texel_of(uvec2 pixel, uint entry) {
    return ((entry - 1u) * kOverlayTileSide + pixel.y % kOverlayTileSide) * kOverlayTileSide +
           pixel.x % kOverlayTileSide;
}

// Both are four bytes that are multiplied by the last. Two bytes are scaled at a time, and rounded.
SHARED_FUNCTION uint bytes_over(uint top, uint bottom) {
    const uint rest = 255u - (top >> 24u);
    const uint even = (bottom & 0xff00ffu) * rest + 0x800080u, odd = (bottom >> 8u & 0xff00ffu) * rest + 0x800080u;
    return top + ((even + (even >> 8u & 0xff00ffu)) >> 8u & 0xff00ffu) +
           ((odd + (odd >> 8u & 0xff00ffu)) & 0xff00ff00u);
}

SHARED_END

#endif
