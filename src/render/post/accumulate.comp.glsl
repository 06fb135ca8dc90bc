// Adds one sample to each pixel's mean.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(AccumulateParameters);

// The sum so far, or the mean after the last sample.
vec4 added(Vec4s sums, uint index, vec4 value) {
    const vec4 sum = parameters.sample_number == 0u ? value : sums.at[index] + value;
    return parameters.sample_number + 1u == parameters.sample_count ? sum / parameters.sample_count : sum;
}

void main() {
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, parameters.source.size))) return;
    const uint index = pixel_index(parameters.source.size, gl_GlobalInvocationID.xy);
    const vec4 radiance = parameters.source.texels.at[index];
    if (IS_SET(parameters.radiance)) parameters.radiance.at[index] = added(parameters.radiance, index, radiance);
    const float gain = gain_of(parameters.exposure);
    const vec4 sum = added(parameters.for_display, index, squeeze(radiance, gain));
    parameters.for_display.at[index] =
        parameters.sample_number + 1u == parameters.sample_count ? unsqueeze(sum, gain) : sum;
}
