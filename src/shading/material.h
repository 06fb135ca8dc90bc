// A Material as shaders and the CPU tracer see it.
#ifndef DEWDROP_SHADING_MATERIAL_H
#define DEWDROP_SHADING_MATERIAL_H

#include "scene/textures/texture_slots.h"
#include "shading/brdf.h"

SHARED_BEGIN(dewdrop::shading)

// Places in GpuMaterial::maps: kColorMap, kNormalMap and so on.
#define NAME_SLOT(index, name, field, kind) const uint name = index;
FOR_EACH_TEXTURE_SLOT(NAME_SLOT)
#undef NAME_SLOT
const uint kMapCount = TEXTURE_SLOT_COUNT;

// GpuMaterial::flags. Below these, bit N says that map N is present.
const uint kMaterialMasked = 1u << 19;
const uint kMaterialBlended = 1u << 20;
const uint kMaterialDoubleSided = 1u << 21;
const uint kMaterialUnlit = 1u << 22;
const uint kMaterialFinished = 1u << 23;  // It, or its shader, may have a Finish.
const uint kAllMaps = (1u << kMapCount) - 1u;

// A film's colours have faded to grey long before these.
const float kThickestFilm = 6e4f;
const float kHighestFilmIor = 10.0f;

struct GpuMap {
    mat3x2 transform;
    uint texture;
    uint uv_set;
};

struct GpuMaterial {
    Surface factors;  // Before the maps and the alpha mode. Its reflectance is also before `specular`,
                      // and its grain is in the plane of the tangent and the bitangent.
    vec3 absorption;  // Per metre.
    float ior;
    uint flags;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    float coat_normal_scale;
    float thinnest_film;  // Nanometres.
    float padding;
    GpuMap maps[kMapCount];
};

CONST_ARRAY(MaterialAddress, GpuMaterial, 16);

// Interpolated vertex attributes. Both UV sets lie side by side: the first in xy, the second in zw.
struct SurfacePoint {
    vec4 uvs;
    vec4 uvs_dx;  // Change per pixel; zero reads the sharpest mipmap.
    vec4 uvs_dy;
    vec4 color;
    vec3 normal;   // Unit length, out of the front face.
    vec4 tangent;  // Zero if the mesh has none.
};

SHARED_END

#endif
