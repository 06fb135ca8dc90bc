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
    const vec3 exposed =
        radiance.a > 1e-4 ? clamp(radiance.rgb * (gain_of(parameters.exposure) / radiance.a), 0, kBrightest) : vec3(0);
    const vec3 color = graded(parameters.grade, exposed);
    parameters.bytes.at[index] = packUnorm4x8(vec4(srgb_from_linear(color), radiance.a));
    if (IS_SET(parameters.unrounded)) parameters.unrounded.at[index] = vec4(color, clamp(radiance.a, 0, 1));
}
