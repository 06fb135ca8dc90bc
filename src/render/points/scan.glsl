// Visits the pixels of a stroke, in slices across the axis that it runs along most.
#ifndef DEWDROP_RENDER_SCAN_GLSL
#define DEWDROP_RENDER_SCAN_GLSL

#define OWN_GROUP_SIZE
#include "render/points/stroke.glsl"

layout(local_size_x = kPrimitiveGroupSize) in;
layout(constant_id = 2) const bool kSceneHasHoles = true;

// The groups that draw large primitives are dispatched in rows of this many.
const uint kLargeRow = 1024;

// Here x is along that axis and y is across it.
struct Scan {
    bool is_transposed;
    ivec2 slices;  // The first and the last.
    vec2 start;
    float slope;
    float half_height;
    int last_y;
};

// The first and the last pixel whose centres lie in a range, of those from 0 to `last`.
ivec2 pixels_between(float low, float high, int last) {
    return ivec2(clamp(ceil(low - 0.5), 0, last + 1), clamp(floor(high - 0.5), -1, last));
}

Scan scan_of(Stroke stroke) {
    Scan scan;
    scan.is_transposed = abs(stroke.span.y) >= abs(stroke.span.x);
    scan.start = scan.is_transposed ? stroke.start.yx : stroke.start;
    const vec2 span = scan.is_transposed ? stroke.span.yx : stroke.span;
    const ivec2 last = ivec2(scan.is_transposed ? parameters.view.size.yx : parameters.view.size) - 1;
    const float radius = max(stroke.radii.x, stroke.radii.y);
    scan.slices =
        pixels_between(scan.start.x + min(span.x, 0) - radius, scan.start.x + max(span.x, 0) + radius, last.x);
    scan.slope = span.x == 0 ? 0 : span.y / span.x;
    scan.half_height = radius * sqrt(1 + scan.slope * scan.slope);
    scan.last_y = last.y;
    return scan;
}

// The most pixels that a slice has.
uint height_of(Scan scan) {
    return uint(min(2 * scan.half_height, scan.last_y)) + 1u;
}

// No fewer than it has.
uint pixel_count_of(Scan scan) {
    return uint(max(scan.slices.y - scan.slices.x + 1, 0)) * height_of(scan);
}

ivec2 slice_of(Scan scan, int x) {
    const float middle = scan.start.y + scan.slope * (x + 0.5 - scan.start.x);
    return pixels_between(middle - scan.half_height, middle + scan.half_height, scan.last_y);
}

void draw_pixel(Primitive primitive, Stroke stroke, Scan scan, ivec2 place) {
    const uvec2 pixel = scan.is_transposed ? place.yx : place;
    const float along = nearest_on(stroke, pixel), radius = mix(stroke.radii.x, stroke.radii.y, along);
    const vec2 offset = pixel + 0.5 - (stroke.start + along * stroke.span);
    // A small point could fall between the centres of four pixels.
    const bool holds_point = dot(stroke.span, stroke.span) < 1 && max(abs(offset.x), abs(offset.y)) <= 0.5;
    if (dot(offset, offset) > radius * radius && !holds_point) return;

    const uint index = pixel_index(parameters.view.size, pixel);
    const uint64_t word =
        visibility_word(parameters.geometry, mix(stroke.depths.x, stroke.depths.y, along), primitive.number + 1u);
    // Most points of a large cloud are hidden, and reading is far cheaper than an atomic.
    if (word <= parameters.points.words.at[index]) return;
    if (kSceneHasHoles) {
        MaterialAddress material = SOURCE_OF(primitive).draw.material;
        if (coverage_of(material, material_color(material, uvs_and_color_of(primitive, share_at(stroke, along))).a) <=
            0)
            return;
    }
    atomicMax(parameters.points.words.at[index], word);
}

#endif
