#version 460
#extension GL_GOOGLE_include_directive : require
// Turns each pixel's sum into its mean, and puts that in its row.
#include "trace/gpu/wave.h"

PARAMETERS(ResolveParameters);

layout(local_size_x = kWaveGroupSize) in;

void main() {
    const uint index = LINEAR_GROUP * kWaveGroupSize + gl_LocalInvocationIndex;
    if (index >= parameters.pixel_count) return;
    const uvec2 pixel = parameters.is_list != 0u ? uvec2(index, 0) : pixel_at(parameters.settings, index);
    const uint samples = max(parameters.samples + uint(index < parameters.pixels_with_one_more), 1u);
    parameters.means.at[pixel.y * parameters.settings.width + pixel.x] = parameters.sums.at[2u * index] / samples;
}
