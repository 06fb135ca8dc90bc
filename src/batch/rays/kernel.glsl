// What every kernel over the rays or pixels of a batch starts with.
#ifndef DEWDROP_BATCH_KERNEL_GLSL
#define DEWDROP_BATCH_KERNEL_GLSL

#include "batch/batch.h"
#include "render/geometry/shaded_hit.glsl"

layout(local_size_x = kTileSide * kTileSide) in;
PARAMETERS(BatchParameters);

#include "batch/worlds/world.glsl"

const bool kHasCutOuts = (kFeatures & kFeatureCutOuts) != 0u;

uint this_view;

struct Pixel {
    uvec2 place;
    uint index;  // In the images of this dispatch.
    bool is_in_picture;
};

// Enters this group's view, if it has one.
bool find_view(out Pixel pixel) {
    const uvec2 size = parameters.size, tiles = (size + kTileSide - 1u) / kTileSide;
    const uint view = LINEAR_GROUP / (tiles.x * tiles.y), tile = LINEAR_GROUP % (tiles.x * tiles.y);
    if (view >= parameters.view_count) return false;
    this_view = parameters.first_view + view;
    enter_slot(this_view / parameters.placed.camera_count);
    pixel.place = uvec2(tile % tiles.x, tile / tiles.x) * kTileSide +
                  uvec2(gl_LocalInvocationIndex % kTileSide, gl_LocalInvocationIndex / kTileSide);
    pixel.index = (view * size.y + pixel.place.y) * size.x + pixel.place.x;
    pixel.is_in_picture = all(lessThan(pixel.place, size));
    return true;
}

CameraModel this_camera() {
    return Cameras(parameters.placed.cameras).at[this_view];
}

void write_vector(Floats image, uint index, vec3 value) {
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) image.at[3u * index + axis] = value[axis];
}

#endif
