// Putting one eye's image into the frame's.
#ifndef DEWDROP_RENDER_PLACE_EYE_H
#define DEWDROP_RENDER_PLACE_EYE_H

#include "render/view.h"

SHARED_BEGIN(dewdrop::render)

const uint kPlaceByCopying = 0;
const uint kPlaceByMixingBytes = 1;
const uint kPlaceByMixingRadiance = 2;

struct PlaceParameters {
    ConstUints from;
    Uints to;
    uvec2 size;  // Of the eye's image.
    uvec2 corner;
    uint row_length;
    uint words_per_pixel;
    uint first_row;
    uint row_step;
    uint method;
    mat3 from_left;  // Mixing finds the left eye in `to`.
    mat3 from_right;
};

SHARED_END

#endif
