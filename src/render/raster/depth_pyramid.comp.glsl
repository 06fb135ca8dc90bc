// One group per tile of the visibility buffer makes every level of the depth pyramid above it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/raster.h"

const uint kSide = kPyramidTileSize >> kPyramidFirstShift;
layout(local_size_x = kSide, local_size_y = kSide) in;
PARAMETERS(PyramidParameters);

shared uint farthest[kSide][kSide];

void main() {
    const uint block = 1u << kPyramidFirstShift;
    uint depth = 0xffffffffu;
    [[unroll]] for (uint index = 0; index < block * block; ++index) {
        const uvec2 pixel =
            min(gl_GlobalInvocationID.xy * block + uvec2(index % block, index / block), parameters.size - 1u);
        depth = min(depth, unpackUint2x32(parameters.visibility.at[pixel.y * parameters.size.x + pixel.x]).y);
    }
    depth &= parameters.depth_mask;

    const uvec2 here = gl_LocalInvocationID.xy;
    [[unroll]] for (uint level = 0; level < kPyramidLevels; ++level) {
        const uint stride = 1u << level;
        if (((here.x | here.y) & (stride - 1u)) == 0u) {
            const uvec2 far_side = here + stride / 2u;
            if (level > 0u)
                depth = min(min(depth, farthest[here.y][far_side.x]),
                            min(farthest[far_side.y][here.x], farthest[far_side.y][far_side.x]));
            farthest[here.y][here.x] = depth;
            const uvec2 texel = gl_GlobalInvocationID.xy >> level;
            parameters.pyramid.at[pyramid_level_start(gl_NumWorkGroups.xy, level) +
                                  texel.y * gl_NumWorkGroups.x * (kSide >> level) + texel.x] = depth;
        }
        barrier();
    }
}
