#ifndef DEWDROP_ACCEL_PRIMITIVES_H
#define DEWDROP_ACCEL_PRIMITIVES_H

#include "accel/portable.h"

SHARED_BEGIN(dewdrop::trace)

/// Marks a triangle that some rays pass through, in its tag and in its index where an accelerator stores that.
const uint kFilteredBit = 0x80000000U;

struct Triangle {
    uvec3 vertices;
    uint tag;  ///< kFilteredBit and, in the merged shape, the placement that it came from.
};

struct VertexExtras {
    vec4 tangent;
    vec4 color;
    vec2 uv0;
    vec2 uv1;
};

struct Instance {
    mat4x3 to_world;
    mat4x3 to_object;
    uint shape;
};

struct Intersection {
    float distance;  ///< In lengths of the ray's direction.
    float u;         ///< The weights of the triangle's second and third vertices.
    float v;
    uint triangle;  ///< kNone for a miss.
    uint instance;  ///< kNone in the merged shape.
};

SHARED_FUNCTION Intersection no_intersection(float far) {
    Intersection miss = {far, 0.0f, 0.0f, kNone, kNone};
    return miss;
}

SHARED_END

#endif
