// Which pixels a triangle covers. Corners are rounded to 1/256 pixel and all tests are in integers, so two triangles
// that share an edge cover each pixel along it exactly once.
#ifndef DEWDROP_RENDER_COVERAGE_GLSL
#define DEWDROP_RENDER_COVERAGE_GLSL

#include "render/raster/queues.glsl"

const int kSubpixelBits = 8;
const int kSubpixels = 1 << kSubpixelBits;
// Triangles are clipped to this many pixels from the origin, which keeps differences of corners within 24 bits.
const float kGuardBand = 30000;
const int kTileBits = 4;

struct ScreenVertex {
    ivec2 corner;
    float depth;  // Below 0 past the end of a parallel view.
};

// In place of the corner of a vertex that is outside the guard band or before the near plane.
const int kNeedsClipping = -1 << 30;

ScreenVertex round_vertex(vec4 screen) {
    precise vec3 projected = screen.xyz * (1 / screen.w);
    precise vec2 scaled = projected.xy * kSubpixels;
    return ScreenVertex(ivec2(roundEven(scaled)) - kSubpixels / 2, projected.z);
}

struct PixelBox {
    ivec2 first;
    ivec2 last;
};

PixelBox pixel_box(ivec2 low, ivec2 high, uvec2 size) {
    return PixelBox(max((low + kSubpixels - 1) >> kSubpixelBits, 0), min(high >> kSubpixelBits, ivec2(size) - 1));
}

PixelBox pixel_box(ivec2 corners[3], uvec2 size) {
    return pixel_box(min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])), size);
}

ivec2 tiles_across(PixelBox box) {
    return ((box.last - box.first) >> kTileBits) + 1;
}

// Positive where `second` turns clockwise on the screen from `first`.
int cross32(ivec2 first, ivec2 second) {
    return first.x * second.y - first.y * second.x;
}

int64_t cross64(ivec2 first, ivec2 second) {
    return int64_t(first.x) * second.y - int64_t(first.y) * second.x;
}

// The top-left rule: added to a clockwise edge's function, it keeps pixels on the edge only if that is a top or left
// one.
int edge_bias(ivec2 edge) {
    return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : -1;
}

#endif
