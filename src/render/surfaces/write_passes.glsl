// Writes a pixel of the images of Pass.
#ifndef DEWDROP_RENDER_WRITE_PASSES_GLSL
#define DEWDROP_RENDER_WRITE_PASSES_GLSL

#include "render/environment/environment.glsl"
#include "render/gi/gathered_light.glsl"
#include "render/lighting/direct.glsl"
#include "render/resampling/pixel_hit.glsl"

layout(constant_id = 2) const bool kNeedsLight = true;

void write(uint pass, uint index, uint channels, vec3 value) {
    Floats image = parameters.passes[pass];
    if (!IS_SET(image)) return;
    [[unroll]] for (uint channel = 0; channel < channels; ++channel) image.at[channels * index + channel] =
        value[channel];
}

void write_labels(Hit hit, uint index, bool is_unlit, uint object_id, vec2 motion) {
    const bool is_radial = kIsResampled && sees_around(parameters.resampling.at[0].camera);
    write(kPassDepth, index, 1,
          vec3(is_radial ? distance(hit.position, parameters.view.eye) : stored_distance(hit.position)));
    write(kPassNormal, index, 3, hit.surface.normal);
    write(kPassAlbedo, index, 3, is_unlit ? hit.surface.emission : hit.surface.color);
    write(kPassId, index, 1, vec3(object_id));
    write(kPassMotion, index, 2, vec3(motion, 0));
}

// `outer_access` is the share of ambient light that other surfaces let through.
void write_light(Hit hit, uvec2 pixel, uint index, float outer_access) {
    const float access = min(outer_access, hit.surface.occlusion);
    const ShadedPoint point = shaded_point(hit, direction_to_viewer(pixel));
    const Reflected ambient =
        IS_SET(parameters.gathered.on_opaque)
            ? reflect_gathered(point, parameters.gathered.on_opaque.at[pixel_index(parameters.view.size, pixel)])
            : ambient_light(point, access);
    const DirectLight direct = direct_light(point, pixel);
    write(kPassDiffuse, index, 3, min(ambient.diffuse + direct.reflected.diffuse, kBrightest));
    write(kPassSpecular, index, 3, min(ambient.specular + direct.reflected.specular, kBrightest));
    write(kPassAo, index, 1, vec3(access));
    write(kPassShadow, index, 1, vec3(direct.unshadowed > 0 ? direct.arriving / direct.unshadowed : 0));
}

#endif
