// What happens at a pixel that a triangle covers, under either rasteriser.
#ifndef DEWDROP_RENDER_FRAGMENT_GLSL
#define DEWDROP_RENDER_FRAGMENT_GLSL

#include "render/geometry/hit.glsl"
#include "render/raster/stage.glsl"
#include "shading/label_alpha.h"

#ifdef POSITIONS_ONLY

// The rest would take most of the time to compile, and never run.
bool is_hole(PlacedTriangle triangle, View view, uvec2 pixel) {
    return false;
}

#else

// Nine thresholds in a 3x3 pattern, which the shadow filter's 3x3 box averages away exactly.
float dither_threshold(uvec2 pixel) {
    const uvec2 cell = pixel % 3u;
    return ((cell.x + 2u * cell.y) % 3u * 3u + cell.y + 0.5) / 9;
}

// A mask's mipmaps fade to its mean alpha, so a far fence would be all hole or all wire. Where the filter is that wide,
// one place within it is read sharply instead, which keeps the share that is covered.
float unfiltered_alpha(MaterialAddress material, SurfacePoint point, float filtered) {
    const GpuMap map = material.at[0].maps[kColorMap];
    const vec2 size = textureSize(textures[nonuniformEXT(map.texture)], 0);
    const bool first = map.uv_set == 0u;
    const float texels = max(length(size * (mat2(map.transform) * (first ? point.uvs_dx.xy : point.uvs_dx.zw))),
                             length(size * (mat2(map.transform) * (first ? point.uvs_dy.xy : point.uvs_dy.zw))));
    if (texels < 2) return filtered;
    // The place is by chance, or the samples' lattice could fall in step with the pattern.
    uvec2 bits = floatBitsToUint(first ? point.uvs.xy : point.uvs.zw) >> 4;
    [[unroll]] for (int turn = 0; turn < 3; ++turn) bits =
        (bits.yx ^ bits >> 15) * uvec2(0x7feb352du, 0x846ca68bu) + bits.x;
    const vec2 offset = ((bits >> 8) / 16777216.0 - 0.5) * smoothstep(2, 8, texels);
    point.uvs += point.uvs_dx * offset.x + point.uvs_dy * offset.y;
    point.uvs_dx = point.uvs_dy = vec4(0);
    return material_color(material, point).a;
}

// The base colour, and the share of the pixel that the surface covers.
vec4 color_and_coverage(PlacedTriangle triangle, View view, uvec2 pixel) {
    const Barycentrics at = barycentrics_at(triangle, view, pixel + 0.5);
#ifdef SHADER_MATERIALS
    if (triangle.draw.shader != 0u) {
        const Hit hit = evaluate_mesh_hit(triangle, at, -pixel_ray(view, pixel + 0.5).direction, parameters.footprint);
        return vec4(hit.surface.color, hit.surface.alpha);
    }
#endif
    GpuMesh mesh = triangle.draw.mesh;
    MaterialAddress material = triangle.draw.material;
    const SurfacePoint point = uvs_and_color_at(mesh, mesh.corners.at[triangle.index], at, parameters.footprint);
    vec4 color = material_color(material, point);
    const bool is_partial = color.a > 0.004 && color.a < 0.996;
    if (is_partial && (triangle.draw.flags & kMaterialMasked) != 0u && has_map(triangle.draw.flags, kColorMap))
        color.a = unfiltered_alpha(material, point, color.a);
    return vec4(color.rgb, coverage_of(material, color.a));
}

bool is_hole(PlacedTriangle triangle, View view, uvec2 pixel) {
    MaterialAddress material = triangle.draw.material;
    const vec4 color = color_and_coverage(triangle, view, pixel);
    if (kTarget != kTargetShadow) return kTarget == kTargetVisibility ? color.a < kLeastLabelledAlpha : color.a <= 0;
    return shadow_opacity(material.at[0].factors, color) < dither_threshold(pixel);
}

#endif

void write_fragment(uint texel, float depth, uint64_t id) {
    if (kTarget == kTargetShadow) {
        atomicMax(parameters.texels.at[texel], floatBitsToUint(max(depth, 0)));
        return;
    }
    if (depth < parameters.far_depth) return;
    const uint64_t word = visibility_word(parameters.geometry, depth, id);
    if (kTarget == kTargetVisibility) {
        atomicMax(parameters.visibility.at[texel], word);
    } else if (word > parameters.visibility.at[texel]) {
        const uint layer = atomicAdd(parameters.counters.at[0].layers, 1u);
        if (layer >= parameters.layer_capacity) return;
        parameters.layers.at[layer] = Layer(word, atomicExchange(parameters.texels.at[texel], layer + 1u), 0u);
    }
}

#endif
