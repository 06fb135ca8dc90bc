// What happens at a pixel that a triangle covers, under either rasteriser.
#ifndef DEWDROP_RENDER_FRAGMENT_GLSL
#define DEWDROP_RENDER_FRAGMENT_GLSL

#include "render/geometry/hit.glsl"
#include "render/raster/stage.glsl"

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
    const vec4 color = material_color(triangle.draw.material,
                                      paint_at(mesh, mesh.corners.at[triangle.index], at, parameters.footprint));
    return vec4(color.rgb, coverage_of(triangle.draw.material, color.a));
}

bool is_hole(PlacedTriangle triangle, View view, uvec2 pixel) {
    MaterialAddress material = triangle.draw.material;
    const vec4 color = color_and_coverage(triangle, view, pixel);
    if (kTarget != kTargetShadow) return kTarget == kTargetVisibility ? color.a < 0.5 : color.a <= 0;
    // What lets light through casts a lighter shadow. Even clear glass turns some aside.
    const float passed =
        material.at[0].transmission * (1 - material.at[0].metallic) * (color.r + color.g + color.b) / 3;
    return color.a * (1 - 0.75 * passed) < dither_threshold(pixel);
}

#endif

void write_fragment(uint texel, float depth, uint64_t id) {
    if (kTarget == kTargetShadow) {
        atomicMax(parameters.texels.at[texel], floatBitsToUint(max(depth, 0)));
        return;
    }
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
