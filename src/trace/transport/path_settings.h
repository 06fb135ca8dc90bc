#ifndef DEWDROP_TRACE_TRANSPORT_PATH_SETTINGS_H
#define DEWDROP_TRACE_TRANSPORT_PATH_SETTINGS_H

#include "accel/portable.h"
#include "shading/camera_model.h"
#include "shading/sun_disc.h"

SHARED_BEGIN(dewdrop::trace)
#ifdef __cplusplus
using shading::CameraModel, shading::CameraRay, shading::kParallelCamera, shading::VisibleSun;
#endif

// What a path finds out. All but the first are guides for a denoiser.
const uint kOutputRadiance = 0U;
const uint kOutputAlbedo = 1U;
const uint kOutputNormal = 2U;

// What the camera's own rays make of shadow catchers.
const uint kWholeScene = 0U;
const uint kHoldingOut = 1U;    ///< They see the background in a catcher's place.
const uint kCatchersOnly = 2U;  ///< All else is black, and alpha is the catchers' share of the pixel.

const uint kMaxPanes = 64U;  ///< How many sheets of thin glass a path may cross.

struct PathSettings {
    CameraModel camera;
    uint width;
    uint height;
    vec3 backdrop;
    uint has_backdrop;
    float backdrop_alpha;
    VisibleSun sun;
    uint bounces;
    uint seed;
    uint result;            ///< One of the kOutput constants.
    uint layer;             ///< kWholeScene, or one of those after it.
    float aperture_radius;  ///< Metres.
    float focus_distance;
    float haze_per_metre;
    float most_indirect;    ///< See TraceOptions::clamp.
    float least_roughness;  ///< After a rough bounce, of all but mirrors. It spreads glints that few paths would find.
    uint padding;
};

/// How wide a pixel is, `metres` from the camera.
SHARED_FUNCTION float metres_per_pixel(IN(PathSettings) settings, float metres) {
    return (settings.camera.type == kParallelCamera ? 1.0f : metres) / settings.camera.focal_length.y;
}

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
