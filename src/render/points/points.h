// Meshes of points and lines. A primitive is one point or line of one copy, and they are numbered through all draws.
#ifndef DEWDROP_RENDER_POINTS_H
#define DEWDROP_RENDER_POINTS_H

#include "render/view.h"

SHARED_BEGIN(dewdrop::render)

const uint kPrimitiveGroupSize = 128;

struct PointDraw {
    Draw draw;
    ConstUvec2s influences;  // As in the Mesh: a joint, and the bits of its weight.
    uint influence_count;    // Per vertex.
    uint first_primitive;
    uint primitive_count;  // Per copy.
    uint is_lines;
    float radius_in_pixels;  // The larger of these two counts.
    float radius_in_metres;
};

CONST_ARRAY(PointDraws, PointDraw, 16);

// The primitives that are too large for one invocation. It is followed by their numbers.
struct LargePrimitives {
    uvec3 groups;  // To dispatch, one for each primitive in x and y.
    uint count;    // It may pass the capacity.
};

ARRAY(LargePrimitivesAddress, LargePrimitives, 16);

struct PointSet {
    PointDraws draws;
    // Per pixel, a visibility word for the nearest opaque thing. Its low half is 0 for a triangle, or else one more
    // than the number of a primitive.
    Uint64s words;
    LargePrimitivesAddress large;
    Uints large_numbers;
    uint large_capacity;
    uint draw_count;
    uint primitive_count;
    uint flags;  // Those of all the draws.
    uint has_lines;
    uint padding;
};

SHARED_END

#endif
