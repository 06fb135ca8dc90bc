// Images of radiance on the device, and the passes that turn one into a picture for a screen.
#ifndef DEWDROP_RENDER_PICTURE_H
#define DEWDROP_RENDER_PICTURE_H

#include "image/tone_map.h"
#include "render/view.h"

SHARED_BEGIN(dewdrop::render)

// Of kernels with a thread for each pixel.
const uint kScreenGroupWidth = 8;
const uint kScreenGroupHeight = 16;

// Radiance is held to this, so that no sum of it overflows.
const float kBrightest = 1e18f;

// Colour is multiplied by alpha.
struct Picture {
    Vec4s texels;
    uvec2 size;
};

const uint kMostPictureLevels = 12;

// Each level is half the size of the one before, rounded up.
struct PicturePyramid {
    Picture levels[kMostPictureLevels];
    uint level_count;
    uint padding;
};

// The meter sums luminance in these steps: whole numbers add up the same in any order.
const float kMeterStepsPerStop = 1024.0f;
const float kMeterLowestStop = -64.0f;

struct Exposure {
    Uint64s meter;  // The sum, and the number of pixels in it. No address if exposure is manual.
    float gain;
    uint padding;
};

struct MeterParameters {
    Picture source;
    Exposure exposure;
    uint stride;
};

struct AccumulateParameters {
    Picture source;
    Exposure exposure;
    Vec4s radiance;  // May have no address.
    Vec4s for_display;
    uint sample_number;
    uint sample_count;
};

struct HalveParameters {
    Picture from;
    Picture to;
};

struct GlowParameters {
    PicturePyramid pyramid;
    uint level;
};

#ifdef __cplusplus
using image::Grade;
#endif

struct ToneMapParameters {
    Picture source;
    Picture glow;  // At a quarter of the size.
    Exposure exposure;
    Uints bytes;
    Vec4s unrounded;  // May have no address.
    Grade grade;
    float bloom;
};

struct SmoothParameters {
    ConstUints from;
    Uints to;
    uvec2 size;
};

SHARED_END

#endif
