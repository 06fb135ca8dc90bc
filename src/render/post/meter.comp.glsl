// Sums the logarithm of luminance over a grid of pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(MeterParameters);

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy * parameters.stride + parameters.stride / 2u;
    add_to_meter(parameters.exposure, picture_texel(parameters.source, ivec2(pixel)).rgb,
                 all(lessThan(pixel - parameters.stride / 2u, parameters.source.size)));
}
