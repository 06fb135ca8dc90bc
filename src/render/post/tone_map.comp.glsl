// From radiance to sRGB bytes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/post/picture.glsl"

layout(local_size_x = kScreenGroupWidth, local_size_y = kScreenGroupHeight) in;
PARAMETERS(ToneMapParameters);

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, parameters.source.size))) return;
    const uint index = pixel_index(parameters.source.size, pixel);
    vec4 radiance = parameters.source.texels.at[index];
    if (parameters.bloom > 0)
        radiance = mix(radiance, sample_picture(parameters.glow, (pixel + 0.5) / 4), parameters.bloom);
    const vec3 color = displayed(radiance, gain_of(parameters.exposure), parameters.grade);
    parameters.bytes.at[index] = srgb_bytes(color, radiance.a);
    if (IS_SET(parameters.unrounded)) parameters.unrounded.at[index] = vec4(color, clamp(radiance.a, 0, 1));
}
