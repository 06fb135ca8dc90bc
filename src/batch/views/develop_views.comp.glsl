// Adds a sample to each pixel, and after the last turns them into bytes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/exposure.glsl"

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture) return;
    const float gain = gain_of(this_exposure());
    vec4 radiance = radiance_at(pixel.index);
    if (parameters.sample_count > 1u) {
        // Squeezing would darken noisy samples.
        const bool squeezes = !IS_SET(parameters.images.gathered);
        vec4 sum = squeezes ? squeeze(radiance, gain) : radiance;
        if (parameters.sample_number > 0u) sum += parameters.images.sums.at[pixel.index];
        parameters.images.sums.at[pixel.index] = sum;
        if (parameters.sample_number + 1u < parameters.sample_count) return;
        radiance = sum / parameters.sample_count;
        if (squeezes) radiance = unsqueeze(radiance, gain);
    }
    parameters.images.colors.at[pixel.index] = srgb_bytes(displayed(radiance, gain, parameters.grade), radiance.a);
}
