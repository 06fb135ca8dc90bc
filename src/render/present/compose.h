// What goes into a window.
#ifndef DEWDROP_RENDER_COMPOSE_H
#define DEWDROP_RENDER_COMPOSE_H

#include "render/post/picture.h"

SHARED_BEGIN(dewdrop::render)

const uint kMostPanes = 4u;

struct GpuPane {
    ConstUints pixels;
    uvec2 size;
    vec2 corner;  // In the window.
    vec2 scale;   // Its pixels for each of the window's.
    vec4 shown;   // The left, top, right and bottom.
};

struct ComposeParameters {
    GpuPane panes[kMostPanes];
    ConstUints overlay_tiles;
    ConstUints overlay_texels;
    Uints window;
    uvec2 overlay_size;
    uvec2 size;
    vec3 background;
    uint pane_count;
    uint is_bgra;
};

SHARED_END

#endif
