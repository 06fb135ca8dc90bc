#version 460
#extension GL_GOOGLE_include_directive : require
// Queues a camera ray for each place in the wave.
#include "trace/gpu/queues.glsl"

layout(local_size_x = kWaveGroupSize) in;

void main() {
    const uint place = gl_GlobalInvocationID.x;
    const uint count = parameters.pixel_count * parameters.sample_count;
    if (place == 0u) parameters.counts.at[0].paths = count;
    if (place >= count) return;
    const Path path = camera_path(parameters.scene, parameters.settings, pixel_of(place), sample_of(place));
    store_path(place, path, place);
    parameters.gathered.at[place] = path.gathered;
}
