// Shades each pixel's blended and transmissive surfaces, nearest first, over the opaque picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/environment/environment.glsl"
#include "render/gi/gathered_light.glsl"
#include "render/lighting/direct.glsl"
#include "render/post/picture.glsl"
#include "render/surfaces/layers.glsl"

// Surfaces behind this many are left out, and so are those behind which this little light gets through.
const int kMostLayers = 64;
const float kLeastThroughput = 1.0 / 4096;
// Rough glass blurs what is behind it as if that stood this share of the viewing distance away.
const float kBlurDistance = 0.25;

// What the surfaces so far do to light from behind them.
struct LayerStack {
    vec3 radiance;
    vec3 straight;  // Throughput for light that passes through gaps in coverage,
    vec3 bent;      // and for light that is transmitted.
    vec3 traced;    // The same, where a ray has already brought that light.
    vec2 shift;     // Pixels.
    float blur_squared;
    bool is_deflected;
    vec2 fringe;  // Pixels from the shift of green to that of blue.
};

// The share of light from behind that a surface transmits. Adds its refraction and blur to the stack.
vec3 transmit(inout LayerStack stack, PlacedTriangle triangle, Hit hit, ShadedPoint point, uvec2 pixel) {
    const float ior = triangle.draw.material.at[0].ior;
    const float path = hit.surface.thickness * abs(triangle.instance.scale);
    const vec3 way_out = hit.position + refract(-point.to_viewer, point.normal, 1 / max(ior, 1)) * path;
    if (path > 0) stack.shift += project(parameters.view.to_screen, way_out) - (pixel + 0.5);
    if (kSceneHasFinishes && path > 0 && hit.surface.finish.dispersion > 0) {
        const vec3 blue =
            refract(-point.to_viewer, point.normal, 1 / dispersed_ior(ior, hit.surface.finish.dispersion, 0.5));
        stack.fringe += project(parameters.view.to_screen, hit.position + blue * path) -
                        project(parameters.view.to_screen, way_out);
    }

    const float focal_length = is_parallel(parameters.view) ? parameters.view.size.y : 1 / parameters.view.pixel_size;
    const float blur = point.roughness * point.roughness * clamp(2 * ior - 2, 0, 1) * kBlurDistance * focal_length;
    stack.blur_squared += blur * blur;
    stack.is_deflected = stack.is_deflected || path > 0 || blur > 1;
    return hit.surface.transmission * point.lobes.base * hit.surface.color *
           exp(-triangle.draw.material.at[0].absorption * path);
}

// Rays leave only the nearest layer. The others take its diffuse light, or else that of the opaque surface.
Reflected surrounding_light(ShadedPoint point, float access, uint index, bool is_nearest) {
    if (!IS_SET(parameters.gathered.on_layer)) return ambient_light(point, access);
    uvec2 packed = parameters.gathered.on_layer.at[index];
    if (!is_nearest && packed.x == 0u) {
        if (parameters.gbuffer.distances.at[index] == 0) return ambient_light(point, access);
        packed = parameters.gathered.on_opaque.at[index];
    }
    return reflect_gathered(point, is_nearest ? packed : packed.xx);
}

// What a ray found through the nearest layer. The last number is 0 if there was none.
vec4 refracted_light(uvec2 pixel, float roughness) {
    const uint index = pixel_index(parameters.view.size, pixel);
    const bool has_ray = IS_SET(parameters.gathered.on_layer) && parameters.sites.refracts.at[index] != 0u;
    return has_ray ? own_ray_light(pixel, roughness) : vec4(0);
}

void add_layer(inout LayerStack stack, uint64_t word, uvec2 pixel, bool is_nearest) {
    const uint index = pixel_index(parameters.view.size, pixel);
    PlacedTriangle triangle = triangle_of_word(word);
    const Hit hit = hit_at(triangle, pixel);
    const bool transmits = hit.surface.transmission > 0;
    // A solid's front face stands for the whole way through it.
    if (hit.surface.alpha <= 0 || (transmits && hit.from_behind && hit.surface.thickness > 0)) return;

    const ShadedPoint point = shaded_point(hit, direction_to_viewer(pixel));
    const Reflected ambient = surrounding_light(point, hit.surface.occlusion, index, is_nearest),
                    direct = direct_light(point, pixel).reflected;
    const vec3 lit = hit.surface.emission +
                     (ambient.diffuse + direct.diffuse) * hit.surface.color * (1 - hit.surface.transmission) +
                     ambient.specular + direct.specular;
    const float alpha = min(hit.surface.alpha, 1);
    const vec3 covered = (stack.straight + stack.bent) * alpha;
    stack.radiance += covered * mix(through_haze(lit, hit.position, point.to_viewer), lit, hit.surface.transmission);
    stack.straight *= 1 - alpha;
    stack.bent *= 1 - alpha;
    if (!transmits) return;
    const vec3 passed = covered * transmit(stack, triangle, hit, point, pixel);
    const vec4 refracted = is_nearest ? refracted_light(pixel, point.roughness) : vec4(0);
    stack.radiance += covered * refracted.rgb;
    stack.traced += passed * refracted.w;
    stack.bent += passed * (1 - refracted.w);
}

vec4 shifted_backdrop(LayerStack stack, vec2 shift, uvec2 pixel, uint64_t front) {
    vec2 place = clamp(pixel + 0.5 + shift, vec2(0.5), parameters.view.size - 0.5);
    // What stands in front of the glass cannot be seen through it.
    const uint there = pixel_index(parameters.view.size, uvec2(place));
    if ((IS_SET(parameters.points.words) ? parameters.points.words.at[there] : parameters.visibility.at[there]) > front)
        place = pixel + 0.5;
    const float level = min(0.5 * log2(1 + stack.blur_squared), parameters.layers.behind.level_count - 1.001);
    const uint finer = uint(level);
    return mix(sample_picture(parameters.layers.behind.levels[finer], place / (1u << finer)),
               sample_picture(parameters.layers.behind.levels[finer + 1u], place / (2u << finer)), fract(level));
}

vec4 bent_backdrop(LayerStack stack, uvec2 pixel, uint64_t front) {
    vec4 color = shifted_backdrop(stack, stack.shift, pixel, front);
    if (kSceneHasFinishes && stack.fringe != vec2(0)) {
        color.r = shifted_backdrop(stack, stack.shift - stack.fringe, pixel, front).r;
        color.b = shifted_backdrop(stack, stack.shift + stack.fringe, pixel, front).b;
    }
    return color;
}

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint head = parameters.layers.heads.at[index];
    const uint64_t front = next_layer(head, ~0ul);

    LayerStack stack = LayerStack(vec3(0), vec3(1), vec3(0), vec3(0), vec2(0), 0, false, vec2(0));
    uint64_t word = front;
    for (int count = 0;
         word != 0ul && count < kMostLayers && dot(stack.straight + stack.bent, vec3(1)) > kLeastThroughput; ++count) {
        add_layer(stack, word, pixel, count == 0);
        word = next_layer(head, word);
    }

    parameters.layers.fronts.at[index] =
        vec2(distance_of_depth(parameters.view, decode_depth(parameters.geometry, front)),
             dot(stack.straight + stack.bent + stack.traced, vec3(1)) / 3);
    const vec4 straight = parameters.layers.behind.levels[0].texels.at[index];
    const vec4 bent = stack.bent != vec3(0) ? bent_backdrop(stack, pixel, front) : straight;
    // Of a transparent background, alpha can pass only what is neither deflected nor tinted. The rest shows the
    // environment, as it does when traced.
    const vec3 open = stack.straight * (1 - straight.a) + stack.bent * (1 - bent.a);
    const vec3 undeflected = stack.is_deflected ? stack.straight * (1 - straight.a) : open;
    const float clear = min(undeflected.r, min(undeflected.g, undeflected.b));
    vec3 radiance = stack.radiance + stack.straight * straight.rgb + stack.bent * bent.rgb;
    if (open != vec3(clear)) {
        const vec3 direction = normalize(pixel_ray(parameters.view, pixel + 0.5 + stack.shift).direction);
        radiance += (open - clear) * reflected_environment(direction, direction, 0);
    }
    parameters.color.at[index] = min(vec4(radiance, 1 - clear), kBrightest);
}
