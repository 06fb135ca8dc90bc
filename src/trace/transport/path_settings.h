#ifndef DEWDROP_TRACE_TRANSPORT_PATH_SETTINGS_H
#define DEWDROP_TRACE_TRANSPORT_PATH_SETTINGS_H

#include "trace/portable.h"

SHARED_BEGIN(dewdrop::trace)

// What a path finds out. All but the first are guides for a denoiser.
const uint kOutputRadiance = 0U;
const uint kOutputAlbedo = 1U;
const uint kOutputNormal = 2U;
const uint kOutputCenter = 3U;  ///< Depth and object id, at the pixel's centre.

const uint kMaxPanes = 64U;  ///< How many sheets of thin glass a path may cross.

struct PathSettings {
    vec3 eye;
    uint is_parallel;
    vec3 forward;
    float near;
    vec3 right;  ///< From the middle of the image to its edge: in metres if parallel, else at one metre from the eye.
    uint width;
    vec3 up;
    uint height;
    vec3 backdrop;
    uint has_backdrop;
    float backdrop_alpha;
    uint bounces;
    uint seed;
    uint result;  ///< One of the kOutput constants.
};

/// Pixels are numbered down the columns of strips, so that any run of them is a compact block.
SHARED_FUNCTION uvec2 pixel_at(IN(PathSettings) settings, uint index) {
    const uint kStripHeight = 8U;
    uint top = index / (kStripHeight * settings.width) * kStripHeight;
    uint rows = min(kStripHeight, settings.height - top);
    uint within = index - top * settings.width;
    return uvec2(within / rows, top + within % rows);
}

SHARED_END

#endif
