// A Material as shaders see it.
#ifndef DEWDROP_SHADING_MATERIAL_H
#define DEWDROP_SHADING_MATERIAL_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::shading)

// Places in GpuMaterial::maps.
const uint kColorMap = 0;
const uint kMetallicRoughnessMap = 1;
const uint kNormalMap = 2;
const uint kOcclusionMap = 3;
const uint kEmissionMap = 4;
const uint kSpecularMap = 5;
const uint kSpecularColorMap = 6;
const uint kTransmissionMap = 7;
const uint kThicknessMap = 8;
const uint kMapCount = 9;

// GpuMaterial::flags. Below these, bit N says that map N is present.
const uint kMaterialMasked = 1u << 16;
const uint kMaterialBlended = 1u << 17;
const uint kMaterialDoubleSided = 1u << 18;
const uint kMaterialUnlit = 1u << 19;

struct GpuMap {
    mat3x2 transform;
    uint texture;
    uint uv_set;
};

struct GpuMaterial {
    vec4 color;
    vec3 emission;
    uint flags;
    vec3 reflectance;  // Of the dielectric, head on, before the specular maps and `specular`.
    float specular;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    vec3 absorption;  // Per metre.
    float ior;
    float transmission;
    float thickness;
    float subsurface;
    float alpha_cutoff;
    GpuMap maps[kMapCount];
};

CONST_ARRAY(MaterialAddress, GpuMaterial, 16);

SHARED_END

#endif
