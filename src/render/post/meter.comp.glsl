// Sums the logarithm of luminance over a grid of pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(MeterParameters);

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy * parameters.stride + parameters.stride / 2u;
    const float luminance = dot(picture_texel(parameters.source, ivec2(pixel)).rgb, vec3(0.2126, 0.7152, 0.0722));
    const bool counts =
        all(lessThan(pixel - parameters.stride / 2u, parameters.source.size)) && luminance > kDarkestMetered;
    const uvec2 sums =
        subgroupAdd(counts ? uvec2((log2(luminance) - kMeterLowestStop) * kMeterStepsPerStop + 0.5, 1) : uvec2(0));
    if (subgroupElect()) {
        atomicAdd(parameters.exposure.meter.at[0], uint64_t(sums.x));
        atomicAdd(parameters.exposure.meter.at[1], uint64_t(sums.y));
    }
}
