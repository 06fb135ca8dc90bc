// Writes the same targets as the compute rasteriser.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/fragment.glsl"

layout(location = 0) flat in uvec2 id_of_first_primitive;
layout(location = 1) flat in uvec3 target;

void main() {
    const uvec2 pixel = uvec2(gl_FragCoord.xy);
    const uint64_t id = packUint2x32(id_of_first_primitive) + uint(gl_PrimitiveID);
    // A helper lane may lie outside the target.
    if (gl_HelperInvocation) return;
    if (kSceneHasHoles && target.x >= kViewFlag) {
        View view = parameters.views.at[target.x & ~kViewFlag];
        if (is_hole(place_triangle(parameters.geometry, view, id), view, pixel)) return;
    }
    write_fragment(target.y + pixel.y * target.z + pixel.x, gl_FragCoord.z, id);
}
