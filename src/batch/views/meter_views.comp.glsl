// Sums the logarithm of luminance in each view.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/exposure.glsl"

void main() {
    Pixel pixel;
    if (!find_view(pixel)) return;
    vec3 sum = vec3(0);
    if (pixel.is_in_picture) {
        sum = radiance_at(pixel.index).rgb;
        if (parameters.sample_number > 0u) sum += parameters.images.sums.at[pixel.index].rgb;
    }
    add_to_meter(this_exposure(), sum / (parameters.sample_number + 1u), pixel.is_in_picture);
}
