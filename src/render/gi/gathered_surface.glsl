// A surface as a gather sees it. Sites have one diffuse lobe and one specular lobe, so a scene with finishes is
// gathered twice: for the bases, and for the coats with the backlight or else the sheen.
#ifndef DEWDROP_RENDER_GI_GATHERED_SURFACE_GLSL
#define DEWDROP_RENDER_GI_GATHERED_SURFACE_GLSL

#include "render/surfaces/gbuffer.glsl"

// A `subsurface` at which all diffuse light comes from behind.
const float kWhollyBacklit = 2;
// A coat is gathered as a metal is, which keeps its reflection sharp. One that is less so has a diffuse lobe too.
const float kMostlyMetal = 0.6;

// Returns false if this gather has nothing to do for it.
bool turn_to_gathered(inout Surface surface) {
    if (!kSceneHasFinishes) return true;
    const Finish finish = surface.finish;
    if (parameters.sites.is_for_finishes == 0u) {
        // The round lobe of the same area decides how many pixels may share its light.
        const vec2 alpha = brushed_alpha(surface);
        if (finish.anisotropy > 0) surface.roughness = sqrt(sqrt(alpha.x * alpha.y));
        surface.finish.sheen = vec3(0);
        return true;
    }
    const bool is_coated = finish.coat > 0, is_matte = finish.backlight > 0 || finish.sheen != vec3(0);
    surface = black_surface(is_coated ? finish.coat_normal : surface.normal);
    surface.color = vec3(is_matte);
    surface.metallic = !is_coated ? 0 : is_matte ? kMostlyMetal : 1;
    surface.roughness = is_coated ? finish.coat_roughness : 1;
    surface.subsurface = finish.backlight > 0 ? kWhollyBacklit : 0;
    surface.finish.sheen = finish.backlight > 0 ? vec3(0) : finish.sheen;
    surface.finish.sheen_roughness = finish.sheen_roughness;
    return is_coated || is_matte;
}

#endif
