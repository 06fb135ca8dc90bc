// Puts each pixel's nearest see-through surface in a G-buffer, for global illumination.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/surfaces/gbuffer.glsl"
#include "render/surfaces/layers.glsl"

// Rougher glass than this many times a mirror's would be noisy, so it blurs the opaque picture instead.
const float kRoughestRefracted = 1.3;
// So does milkier glass, which needs its rays for diffuse light.
const float kLeastRefractedShare = 0.75;

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint64_t word = next_layer(parameters.layers.heads.at[index], ~0ul);
    if (word == 0ul) {
        parameters.gbuffer.distances.at[index] = 0;
        return;
    }
    Hit hit = hit_at(triangle_of_word(word), pixel);
    const float glass = hit.surface.transmission * (1 - hit.surface.metallic);
    // One ray cannot go three ways, so glass that parts colours bends the picture behind it instead.
    const bool disperses = kSceneHasFinishes && hit.surface.finish.dispersion > 0;
    parameters.sites.refracts.at[index] =
        uint(!disperses && glass > kLeastRefractedShare && hit.surface.thickness > 0 && !hit.from_behind &&
             hit.surface.roughness < kRoughestRefracted * parameters.sites.sharp_roughness);
    hit.surface.color *= 1 - glass;
    parameters.gbuffer.surfaces.at[index] = pack_surface(hit);
    parameters.gbuffer.distances.at[index] = stored_distance(hit.position);
}
