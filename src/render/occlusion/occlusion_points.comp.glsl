// Finds the distance and the true normal at each texel of the occlusion map.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/occlusion/occlusion.glsl"

void main() {
    uvec2 texel;
    uint index;
    if (!find_pixel(parameters.occlusion.size, texel, index)) return;
    const uvec2 pixel = pixel_of_texel(texel);
    const uint64_t word = parameters.visibility.at[pixel_index(parameters.view.size, pixel)];
    float ahead = 0;
    if (word != 0ul) {
        PlacedTriangle triangle = triangle_of_word(word);
        ahead = stored_distance(position_at(triangle, barycentrics_at(triangle, parameters.view, pixel + 0.5).weights));
        const vec3 normal = face_normal(triangle);
        parameters.occlusion.normals.at[index] =
            pack_occlusion_normal(dot(normal, direction_to_viewer(pixel)) < 0 ? -normal : normal);
    }
    parameters.occlusion.distances.at[index] = ahead;
}
