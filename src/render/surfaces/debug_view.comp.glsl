// Paints a DebugView over the opaque surfaces.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/frame.glsl"
#include "render/post/picture.glsl"
#include "render/shadows/shadow.glsl"

layout(constant_id = 2) const uint kView = kViewWireframe;

const vec3 kGrey = vec3(0.7);

// Red at 0, green at a third, blue at two thirds.
vec3 hue_color(float hue) {
    const vec3 color = mix(vec3(0.2), vec3(1), clamp(abs(fract(hue + vec3(0, 2, 1) / 3) * 6 - 3) - 1, 0, 1));
    return color * color;
}

// Neighbouring numbers get hues far apart.
vec3 color_of_number(uint number) {
    const uint golden_turn = 0x9e3779b9u;
    return hue_color(float(number * golden_turn) * exp2(-32.0));
}

vec3 wireframe_color(Barycentrics at) {
    const vec3 pixels = at.weights / max(sqrt(at.dx * at.dx + at.dy * at.dy), 1e-30);
    return mix(vec3(0.01), kGrey, smoothstep(0.2, 0.9, min(pixels.x, min(pixels.y, pixels.z))));
}

uint detail_level(PlacedTriangle triangle) {
    Draw draw = triangle.draw;
    if (is_terrain(draw)) return patch_of(draw.terrain, triangle.copy, triangle.meshlet).level;
    uint level = 0u;
    while (level + 1u < draw.mesh.level_count && draw.mesh.levels.at[level + 1u].first_meshlet <= triangle.meshlet)
        ++level;
    return level;
}

vec3 level_color(uint level) {
    const float reddest_level = 9;
    return level == 0u ? kGrey : hue_color(max(1 - (level - 1u) / (reddest_level - 1), 0) * 2 / 3);
}

vec3 cascade_color(vec3 position) {
    if (parameters.lights.count == parameters.lights.local_count) return kGrey;
    const GpuLight sun = parameters.lights.lights.at[parameters.lights.local_count];
    for (uint cascade = 0u; cascade < sun.map_count; ++cascade) {
        const ShadowMap map = parameters.lights.shadow_maps.at[sun.first_map + cascade];
        if (depth_inside_cascade(map, (position - map.eye) * axes_of(map)) > 0) return color_of_number(cascade);
    }
    return kGrey;
}

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index) || parameters.visibility.at[index] == 0ul) return;
    PlacedTriangle triangle = triangle_of_word(parameters.visibility.at[index]);
    const Barycentrics at = barycentrics_at(triangle, parameters.view, pixel + 0.5);
    const vec3 color = kView == kViewWireframe      ? wireframe_color(at)
                       : kView == kViewMeshlets     ? color_of_number(triangle.meshlet + 77u * triangle.copy)
                       : kView == kViewDetailLevels ? level_color(detail_level(triangle))
                                                    : cascade_color(position_at(triangle, at.weights));
    // Some of the lit picture shows through, which keeps shapes and shadows recognisable.
    const float gain = gain_of(parameters.exposure);
    const float lit = brightest_channel(parameters.color.at[index].rgb) * gain;
    const float facing = abs(dot(face_normal(triangle), direction_to_viewer(pixel)));
    parameters.color.at[index] = vec4(color * (0.2 + 0.3 * facing + 0.5 * lit / (lit + 0.2)) / gain, 1);
}
