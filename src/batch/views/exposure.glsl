// Each view has a meter of its own.
#ifndef DEWDROP_BATCH_EXPOSURE_GLSL
#define DEWDROP_BATCH_EXPOSURE_GLSL

#include "batch/views/gather_sites.glsl"
#include "render/post/picture.glsl"

Exposure this_exposure() {
    const uint64_t first = uint64_t(parameters.images.meters);
    return Exposure(Uint64s(first == 0ul ? 0ul : first + 16ul * (this_view - parameters.first_view)), parameters.gain,
                    0u);
}

#endif
