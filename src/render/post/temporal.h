// Temporal anti-aliasing.
#ifndef DEWDROP_RENDER_TEMPORAL_H
#define DEWDROP_RENDER_TEMPORAL_H

#include "render/post/picture.h"

SHARED_BEGIN(dewdrop::render)

struct TemporalParameters {
    Picture current;
    Picture history;  // No address if there is none.
    Exposure exposure;
    Vec2s motion;
    Vec2s history_motion;  // What `motion` was for the history,
    Vec2s result_motion;   // and a copy of it for the next frame.
    Vec4s result;
};

SHARED_END

#endif
