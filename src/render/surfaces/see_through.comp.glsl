// Shades each pixel's blended and transmissive surfaces, nearest first, over the opaque picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/environment/environment.glsl"
#include "render/lighting/direct.glsl"
#include "render/post/picture.glsl"

// Surfaces behind this many are left out, and so are those behind which this little light gets through.
const int kMostLayers = 64;
const float kLeastThroughput = 1.0 / 4096;
// Rough glass blurs what is behind it as if that stood this share of the viewing distance away.
const float kBlurDistance = 0.25;

// What the surfaces so far do to light from behind them.
struct Stack {
    vec3 radiance;
    vec3 straight;  // Throughput for light that passes through gaps in coverage,
    vec3 bent;      // and for light that is transmitted.
    vec2 shift;     // Pixels.
    float blur_squared;
};

// The nearest word in the pixel's list that is behind `limit`, or 0. Words are unique, so the order of the list, which
// depends on timing, does not matter.
uint64_t next_layer(uint head, uint64_t limit) {
    uint64_t nearest = 0ul;
    for (uint node = head; node != 0u;) {
        const Layer layer = parameters.layers.nodes.at[node - 1u];
        if (layer.word < limit) nearest = max(nearest, layer.word);
        node = layer.next;
    }
    return nearest;
}

// The share of light from behind that a surface transmits. Adds its refraction and blur to the stack.
vec3 transmit(inout Stack stack, PlacedTriangle triangle, Hit hit, ShadedPoint point, uvec2 pixel) {
    const float ior = triangle.draw.material.at[0].ior;
    const float path = hit.surface.thickness * abs(triangle.instance.scale);
    const vec3 way_out = hit.position + refract(-point.to_viewer, point.normal, 1 / max(ior, 1)) * path;
    if (path > 0) stack.shift += project(parameters.view.to_screen, way_out) - (pixel + 0.5);

    const float focal_length = is_parallel(parameters.view) ? parameters.view.size.y : 1 / parameters.view.pixel_size;
    const float blur = point.roughness * point.roughness * clamp(2 * ior - 2, 0, 1) * kBlurDistance * focal_length;
    stack.blur_squared += blur * blur;
    return hit.surface.transmission * point.lobes.base * hit.surface.color *
           exp(-triangle.draw.material.at[0].absorption * path);
}

void add_layer(inout Stack stack, uint64_t word, uvec2 pixel) {
    PlacedTriangle triangle = triangle_of_word(word);
    const Hit hit = hit_at(triangle, pixel);
    const bool transmits = hit.surface.transmission > 0;
    // A solid's front face stands for the whole way through it.
    if (hit.surface.alpha <= 0 || (transmits && hit.from_behind && hit.surface.thickness > 0)) return;

    const ShadedPoint point = shaded_point(hit, direction_to_viewer(pixel));
    const Reflected ambient = ambient_light(point, hit.surface.occlusion),
                    direct = direct_light(point, pixel).reflected;
    const vec3 lit = hit.surface.emission +
                     (ambient.diffuse + direct.diffuse) * hit.surface.color * (1 - hit.surface.transmission) +
                     ambient.specular + direct.specular;
    const float alpha = min(hit.surface.alpha, 1);
    const vec3 covered = (stack.straight + stack.bent) * alpha;
    stack.radiance += covered * mix(through_haze(lit, hit.position, point.to_viewer), lit, hit.surface.transmission);
    stack.straight *= 1 - alpha;
    stack.bent *= 1 - alpha;
    if (transmits) stack.bent += covered * transmit(stack, triangle, hit, point, pixel);
}

vec4 bent_backdrop(Stack stack, uvec2 pixel, uint64_t front) {
    vec2 place = clamp(pixel + 0.5 + stack.shift, vec2(0.5), parameters.view.size - 0.5);
    // What stands in front of the glass cannot be seen through it.
    if (parameters.visibility.at[pixel_index(parameters.view.size, uvec2(place))] > front) place = pixel + 0.5;
    const float level = min(0.5 * log2(1 + stack.blur_squared), parameters.layers.behind.level_count - 1.001);
    const uint finer = uint(level);
    return mix(sample_picture(parameters.layers.behind.levels[finer], place / (1u << finer)),
               sample_picture(parameters.layers.behind.levels[finer + 1u], place / (2u << finer)), fract(level));
}

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const uint head = parameters.layers.heads.at[index];
    const uint64_t front = next_layer(head, ~0ul);

    Stack stack = Stack(vec3(0), vec3(1), vec3(0), vec2(0), 0);
    uint64_t word = front;
    for (int count = 0;
         word != 0ul && count < kMostLayers && dot(stack.straight + stack.bent, vec3(1)) > kLeastThroughput; ++count) {
        add_layer(stack, word, pixel);
        word = next_layer(head, word);
    }

    parameters.layers.veils.at[index] =
        vec2(distance_of_depth(parameters.view, decode_depth(parameters.geometry, front)),
             dot(stack.straight + stack.bent, vec3(1)) / 3);
    const vec4 straight = parameters.layers.behind.levels[0].texels.at[index];
    const vec4 bent = stack.bent != vec3(0) ? bent_backdrop(stack, pixel, front) : straight;
    const float uncovered = dot(stack.straight * (1 - straight.a) + stack.bent * (1 - bent.a), vec3(1)) / 3;
    parameters.color.at[index] =
        min(vec4(stack.radiance + stack.straight * straight.rgb + stack.bent * bent.rgb, 1 - uncovered), kBrightest);
}
