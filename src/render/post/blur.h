// Spreading one sample over its share of the aperture, or of the shutter's time.
#ifndef DEWDROP_RENDER_BLUR_H
#define DEWDROP_RENDER_BLUR_H

#include "render/post/picture.h"

SHARED_BEGIN(dewdrop::render)

const uint kBlurTile = 16;  // Pixels along a side.
const int kBlurTileReach = 2;

struct BlurParameters {
    Picture source;
    Vec4s result;
    ConstFloats distances;  // As in the G-buffer.
    ConstVec2s fronts;      // See SeeThroughLayers. It may have no address.
    ConstVec2s motion;      // Pixels over half of the sample's time. With no address, the blur is of the lens.
    Vec2s tiles;            // The widest spread in each.
    float focus_distance;
    float radius_at_infinity;  // Pixels.
    uint sample_number;
};

SHARED_END

#endif
