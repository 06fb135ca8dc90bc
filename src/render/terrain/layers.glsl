// The surface of a terrain, from its layers.
#ifndef DEWDROP_RENDER_LAYERS_GLSL
#define DEWDROP_RENDER_LAYERS_GLSL

#include "gpu_scene/terrain/heights.glsl"
#include "shading/evaluate_material.h"
#include "shading/terrain_cover.h"

// Shares below this are left out.
const float kLeastCover = 1.0 / 256;

struct GroundPoint {
    vec3 world;
    vec3 dx;  // Change per pixel.
    vec3 dy;
    vec3 normal;
};

// A colour, and how far the normal is pushed aside.
struct Paint {
    vec3 color;
    vec3 tilt;
};

// Textures lie flat where the ground is level and stand upright on cliffs, so they are never stretched far.
vec3 projection_shares(vec3 normal) {
    const vec3 size = abs(normal);
    const vec3 shares = max(size - 0.75 * max(size.x, max(size.y, size.z)), 0);
    return shares * shares / dot(shares, shares);
}

// The directions of a texture's U and V when it is projected along an axis.
mat2x3 projection_axes(int axis) {
    return mat2x3(axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0), axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0));
}

// The ground is divided into winding regions a few tiles wide, each with its textures shifted differently, which hides
// that they repeat.
Paint paint_layer(GpuTerrainLayer layer, GroundPoint ground) {
    const uint flags = layer.material.at[0].flags;
    const vec3 shares = projection_shares(ground.normal);
    Paint paint = Paint(vec3(0), vec3(0));
    [[dont_unroll]] for (int axis = 0; axis < 3; ++axis) {
        if (shares[axis] == 0) continue;
        const mat2x3 axes = projection_axes(axis);
        const vec2 uv = ground.world * axes * layer.tiles_per_metre;
        const float region = 2.5 * ground_noise(uv * 0.3);
        const float toward_next = smoothstep(0.3, 0.7, fract(region));
        SurfacePoint point;
        point.uvs_dx = (ground.dx * axes * layer.tiles_per_metre).xyxy;
        point.uvs_dy = (ground.dy * axes * layer.tiles_per_metre).xyxy;
        [[dont_unroll]] for (int side = toward_next < 1 ? 0 : 1; side <= (toward_next > 0 ? 1 : 0); ++side) {
            const float weight = shares[axis] * (side == 0 ? 1 - toward_next : toward_next);
            point.uvs = (uv + (floor(region) + side) * vec2(0.381966, 0.754878)).xyxy;
            paint.color +=
                weight * (has_map(flags, kColorMap) ? sample_map(layer.material, kColorMap, point).rgb : vec3(1));
            if (has_map(flags, kNormalMap))
                paint.tilt +=
                    weight * (axes * ((sample_map(layer.material, kNormalMap, point).xy * 2 - 1) * vec2(1, -1)));
        }
    }
    return paint;
}

float mask_cover(GpuTerrainLayer layer, GpuHeights heights, GroundPoint ground) {
    if (layer.mask_channel > 3u) return 1;
    const vec2 size = heights.last * heights.spacing;
    return textureGrad(textures[nonuniformEXT(layer.mask)], ground.world.xz / size + 0.5, ground.dx.xz / size,
                       ground.dy.xz / size)[layer.mask_channel];
}

// `ground.normal` is set here.
Surface terrain_surface(TerrainAddress terrain, GroundPoint ground) {
    GpuHeights heights = terrain.at[0].heights;
    const float blur = sqrt(length(ground.dx) * length(ground.dy));
    ground.normal = terrain_normal(heights, ground.world.xz, blur / 2);
    const float slope = degrees(acos(min(ground.normal.y, 1)));
    const float patches = patchiness(ground.world.xz, blur);

    Surface surface = black_surface(ground.normal);
    float uncovered = 1;
    for (int index = int(terrain.at[0].layer_count) - 1; index >= 0 && uncovered > 0; --index) {
        GpuTerrainLayer layer = terrain.at[0].layers.at[index];
        float share = uncovered;
        if (index > 0)
            share *= band_cover(layer.height, ground.world.y, patches) * band_cover(layer.slope, slope, -patches) *
                     mask_cover(layer, heights, ground);
        if (share < kLeastCover) continue;
        if (uncovered - share < kLeastCover) share = uncovered;
        uncovered -= share;

        MaterialAddress material = layer.material;
        Paint paint = Paint(vec3(1), vec3(0));
        if (has_map(material.at[0].flags, kColorMap) || has_map(material.at[0].flags, kNormalMap)) {
            paint = paint_layer(layer, ground);
            paint.color *= patch_brightness(patches);
        }
        surface.color += share * min(material.at[0].factors.color * paint.color, 1);
        surface.normal += share * material.at[0].normal_scale * paint.tilt;
        surface.metallic += share * material.at[0].factors.metallic;
        surface.roughness += share * material.at[0].factors.roughness;
        surface.specular += share * material.at[0].factors.specular;
        surface.reflectance += share * min(material.at[0].factors.reflectance, 1) * material.at[0].factors.specular;
    }
    surface.normal = normalize(surface.normal);
    return surface;
}

#endif
