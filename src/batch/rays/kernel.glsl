// What every kernel over the rays or pixels of a batch starts with.
#ifndef DEWDROP_BATCH_KERNEL_GLSL
#define DEWDROP_BATCH_KERNEL_GLSL

#define SCENE_MAPS (kFeatures >> kFeatureMapsShift)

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

// The square of a view that a group works on, cut to the picture.
struct Tile {
    uvec2 corner;
    uvec2 size;
};

// Enters this group's view, if it has one.
bool find_tile(uint side, out Tile tile) {
    const uvec2 tiles = (parameters.size + side - 1u) / side;
    const uint view = LINEAR_GROUP / (tiles.x * tiles.y), number = LINEAR_GROUP % (tiles.x * tiles.y);
    if (view >= parameters.view_count) return false;
    this_view = parameters.first_view + view;
    enter_slot(this_view / parameters.placed.camera_count);
    tile.corner = uvec2(number % tiles.x, number / tiles.x) * side;
    tile.size = min(parameters.size - tile.corner, side);
    return true;
}

uint index_of(uvec2 place) {
    return ((this_view - parameters.first_view) * parameters.size.y + place.y) * parameters.size.x + place.x;
}

// The same, for a kernel with a thread for each pixel.
bool find_view(out Pixel pixel) {
    Tile tile;
    if (!find_tile(kTileSide, tile)) return false;
    pixel.place = tile.corner + uvec2(gl_LocalInvocationIndex % kTileSide, gl_LocalInvocationIndex / kTileSide);
    pixel.index = index_of(pixel.place);
    pixel.is_in_picture = all(lessThan(pixel.place, parameters.size));
    return true;
}

CameraModel this_camera() {
    return Cameras(parameters.placed.cameras).at[this_view];
}

void write_vector(Floats image, uint index, vec3 value) {
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) image.at[3u * index + axis] = value[axis];
}

#endif
