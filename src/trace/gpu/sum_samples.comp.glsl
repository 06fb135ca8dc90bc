#version 460
#extension GL_GOOGLE_include_directive : require
// Adds a finished wave to the image, in the order of the samples and with Kahan's compensation.
#include "trace/gpu/queues.glsl"

layout(local_size_x = kWaveGroupSize) in;

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.pixel_count) return;
    const uint pixel = parameters.first_pixel + index;
    precise vec4 sum = parameters.sums.at[2u * pixel];
    precise vec4 left_out = parameters.sums.at[2u * pixel + 1u];
    for (uint i = 0u; i < parameters.sample_count; ++i) {
        precise const vec4 term =
            finite_or_black(parameters.gathered.at[index * parameters.sample_count + i]) + left_out;
        precise const vec4 next = sum + term;
        left_out = term - (next - sum);
        sum = next;
    }
    parameters.sums.at[2u * pixel] = sum;
    parameters.sums.at[2u * pixel + 1u] = left_out;
}
