// Writes a pixel of the G-buffer.
#ifndef DEWDROP_RENDER_STORE_SURFACE_GLSL
#define DEWDROP_RENDER_STORE_SURFACE_GLSL

#include "render/environment/environment.glsl"
#include "render/surfaces/gbuffer.glsl"

// `access` is the share of ambient light that other surfaces let through.
void store_surface(Hit hit, uvec2 pixel, uint index, float access) {
    const Reflected ambient =
        ambient_light(shaded_point(hit, direction_to_viewer(pixel)), min(access, hit.surface.occlusion));
    parameters.gbuffer.surfaces.at[index] = pack_surface(hit);
    store_finish(hit.surface, index);
    parameters.gbuffer.distances.at[index] = stored_distance(hit.position);
    parameters.gbuffer.global_lights.at[index] =
        encode_logluv(hit.surface.emission + ambient.diffuse * hit.surface.color + ambient.specular);
}

#endif
