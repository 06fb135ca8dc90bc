// The pixels of one instance, as either processor marks them.
#ifndef DEWDROP_TRACE_LABELS_OUTLINE_H
#define DEWDROP_TRACE_LABELS_OUTLINE_H

#include "accel/portable.h"

SHARED_BEGIN(dewdrop::trace)

/// The box of pixels whose rays meet it. It is empty while `low` is past `high`.
struct Outline {
    uvec2 low;
    uvec2 high;       ///< Included.
    uint first_word;  ///< Of its marks: two bits for each pixel of the box, row by row.
};

const uint kMarkWhole = 1U;
const uint kMarkVisible = 2U;
const uint kMarksInWord = 16U;

/// The word that holds a pixel's marks, and the bit at which they start.
SHARED_FUNCTION uvec2 mark_place(IN(Outline) outline, uvec2 pixel) {
    uint index = (pixel.y - outline.low.y) * (outline.high.x + 1U - outline.low.x) + pixel.x - outline.low.x;
    return uvec2(outline.first_word + index / kMarksInWord, index % kMarksInWord * 2U);
}

SHARED_END

#endif
