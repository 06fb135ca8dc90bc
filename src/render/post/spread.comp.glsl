// Mixes a level of a pyramid into the one before it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(ResampleParameters);

void main() {
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, parameters.to.size))) return;
    const uint index = pixel_index(parameters.to.size, gl_GlobalInvocationID.xy);
    parameters.to.texels.at[index] =
        mix(parameters.to.texels.at[index], sample_picture(parameters.from, (gl_GlobalInvocationID.xy + 0.5) / 2),
            parameters.share);
}
