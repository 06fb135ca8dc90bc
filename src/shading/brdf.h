// The BRDF in floats.
#ifndef DEWDROP_SHADING_BRDF_H
#define DEWDROP_SHADING_BRDF_H

#include "shading/real.h"

#ifdef __cplusplus
#include "shading/ggx_albedo.hpp"
#endif

SHARED_BEGIN(dewdrop::shading)

/// Of the tables in GgxAlbedo, along each side.
const uint kGgxAlbedoSize = 32U;

#ifndef __cplusplus
// The slot of GgxAlbedo's texture.
#define AlbedoTables uint

vec3 albedos_at(uint tables, float cos_view, float roughness) {
    const float size = kGgxAlbedoSize;
    return textureLod(textures[tables], (vec2(sqrt(cos_view), roughness) * (size - 1) + 0.5) / size, 0).xyz;
}

vec2 ggx_albedo(uint tables, float cos_view, float roughness) {
    return albedos_at(tables, cos_view, roughness).xy;
}

float sheen_albedo(uint tables, float cos_view, float roughness) {
    return albedos_at(tables, cos_view, roughness).z;
}
#endif

#include "shading/generic/brdf.h"
#include "shading/generic/sheen.h"
#include "shading/generic/thin_film.h"
// This builds on those above.
#include "shading/generic/finish.h"

/// All three are of unit length, and point away from the surface.
SHARED_FUNCTION Angles angles_between(vec3 normal, vec3 to_viewer, vec3 to_light) {
    vec3 halfway = normalize(to_viewer + to_light);
    vec3 sine = cross(normal, halfway);
    Angles angles = {max(dot(normal, to_viewer), 1e-4f), dot(normal, to_light), dot(normal, halfway), dot(sine, sine),
                     dot(to_viewer, halfway)};
    return angles;
}

SHARED_END

#endif
