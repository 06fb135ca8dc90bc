// Gives the light transport code the real-time renderer's materials and reflection model.
#ifndef DEWDROP_TRACE_GPU_MATERIALS_GLSL
#define DEWDROP_TRACE_GPU_MATERIALS_GLSL

#include "accel/primitives.h"
#include "shading/evaluate_material.h"

#define MaterialsView ConstUint64s  // Each material's address.
#define AlbedoTable uint64_t        // A texture slot.
#define ALBEDO_TABLE(table) uint(table)

// Reads the sharpest mipmap: a pixel's many samples do the filtering.
SurfacePoint sharpest_point(const VertexExtras where, vec3 normal) {
    return SurfacePoint(vec4(where.uv0, where.uv1), vec4(0), vec4(0), where.color, normal, where.tangent);
}

Surface surface_at(MaterialsView materials, uint index, const VertexExtras where, vec3 normal) {
    return evaluate_material(MaterialAddress(materials.at[index]), sharpest_point(where, normal));
}

float coverage_at(MaterialsView materials, uint index, const VertexExtras where) {
    return surface_at(materials, index, where, vec3(0, 0, 1)).alpha;
}

#endif
