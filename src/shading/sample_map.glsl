// A material's textures on the GPU. host_material.hpp is the CPU's counterpart.
#ifndef DEWDROP_SHADING_SAMPLE_MAP_GLSL
#define DEWDROP_SHADING_SAMPLE_MAP_GLSL

#include "shading/material.h"

#define MaterialHandle MaterialAddress

vec4 sample_map(MaterialAddress material, uint index, SurfacePoint point) {
    const GpuMap map = material.at[0].maps[index];
    const bool first = map.uv_set == 0u;
    return textureGrad(textures[nonuniformEXT(map.texture)],
                       map.transform * vec3(first ? point.uvs.xy : point.uvs.zw, 1),
                       mat2(map.transform) * (first ? point.uvs_dx.xy : point.uvs_dx.zw),
                       mat2(map.transform) * (first ? point.uvs_dy.xy : point.uvs_dy.zw));
}

#endif
