// Writes the images of Pass.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/environment/environment.glsl"
#include "render/lighting/direct.glsl"
#include "render/occlusion/occlusion.glsl"
#include "render/surfaces/motion.glsl"

layout(constant_id = 2) const bool kNeedsLight = true;

void write(uint pass, uint index, uint channels, vec3 value) {
    Floats image = parameters.passes[pass];
    if (!IS_SET(image)) return;
    [[unroll]] for (uint channel = 0; channel < channels; ++channel) image.at[channels * index + channel] =
        value[channel];
}

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index) || parameters.visibility.at[index] == 0ul) return;
    PlacedTriangle triangle = triangle_of_word(parameters.visibility.at[index]);
    const Hit hit = hit_at(triangle, pixel);
    const bool unlit = (triangle.draw.flags & kMaterialUnlit) != 0u;
    write(kPassDepth, index, 1, vec3(stored_distance(hit.position)));
    write(kPassNormal, index, 3, hit.surface.normal);
    write(kPassAlbedo, index, 3, unlit ? hit.surface.emission : hit.surface.color);
    write(kPassId, index, 1, vec3(triangle.draw.object_id));
    write(kPassMotion, index, 2, vec3(motion_of(triangle, pixel), 0));
    if (!kNeedsLight) return;

    const float access = min(screen_access(pixel, hit), hit.surface.occlusion);
    const ShadedPoint point = shaded_point(hit, direction_to_viewer(pixel));
    const Reflected ambient = ambient_light(point, access);
    const DirectLight direct = direct_light(point, pixel);
    write(kPassDiffuse, index, 3, min(ambient.diffuse + direct.reflected.diffuse, kBrightest));
    write(kPassSpecular, index, 3, min(ambient.specular + direct.reflected.specular, kBrightest));
    write(kPassAo, index, 1, vec3(access));
    write(kPassShadow, index, 1, vec3(direct.unshadowed > 0 ? direct.arriving / direct.unshadowed : 0));
}
