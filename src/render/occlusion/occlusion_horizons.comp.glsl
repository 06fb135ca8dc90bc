// Ground-truth ambient occlusion: finds the horizon on both sides in a few planes through the line of sight, and
// integrates the cosine-weighted sky between them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/occlusion/occlusion.glsl"

const int kSlices = 2;
const int kSteps = 4;
// Shares of the picture's height.
const float kDefaultRadius = 0.12;
const float kLargestRadius = 0.3;
// The sine of the angle above a surface's plane below which nothing occludes it. Taps are rounded to texels, so they
// leave the slice, and a flat floor would otherwise shade itself.
const float kLeastElevation = 0.05;

struct Receiver {
    ivec2 texel;
    vec3 position;
    vec3 normal;
    vec3 to_viewer;
    float radius;  // Metres,
    float texels;  // and on the screen.
};

// The cosine between the line of sight and the horizon along `direction`, which is `open` if nothing is in the way.
float find_horizon(Receiver receiver, vec2 direction, float open, float jitter) {
    float horizon = open;
    for (int step = 0; step < kSteps; ++step) {
        const float share = (step + jitter) / kSteps;
        const ivec2 texel = receiver.texel + ivec2(round(direction * (1 + step + share * share * receiver.texels)));
        if (any(greaterThanEqual(uvec2(texel), parameters.occlusion.size))) break;
        const float ahead = parameters.occlusion.distances.at[pixel_index(parameters.occlusion.size, texel)];
        const vec3 offset = (occlusion_point(texel, ahead) - receiver.position) / receiver.radius;
        const float reach = max(length(offset), 1e-9);
        const float weight =
            clamp(2.5 - 2 * reach, 0, 1) * clamp(dot(offset, receiver.normal) / (reach * kLeastElevation) - 1, 0, 1);
        if (ahead > 0) horizon = max(horizon, mix(open, dot(offset, receiver.to_viewer) / reach, weight));
    }
    return horizon;
}

// The integral of the cosine-weighted sky from the line of sight to a horizon. `normal` is the cosine and sine of the
// normal's angle from the line of sight, toward that horizon.
float sky_up_to(float cosine, vec2 normal) {
    const float bounded = clamp(cosine, -1, 1), sine = sqrt(1 - bounded * bounded);
    return normal.x * sine * sine + normal.y * (acos(bounded) - sine * bounded);
}

// Each texel of a 4x4 block looks in other directions and at other distances; the blur then gathers them all.
vec2 noise_at(uvec2 texel) {
    const uvec2 cell = texel & 3u;
    const vec2 pattern = vec2(((cell.x + cell.y) & 3u) * 4u + cell.x, ((cell.y - cell.x) & 3u) * 4u + cell.y) + 0.5;
    return fract(pattern / 16 + (parameters.sample_number & 1023u) * vec2(0.7548777, 0.5698403));
}

float find_access(Receiver receiver) {
    const vec2 noise = noise_at(receiver.texel);
    float seen = 0, whole = 0;
    for (int slice = 0; slice < kSlices; ++slice) {
        const float angle = kPi * (slice + noise.x) / kSlices;
        const vec2 direction = vec2(cos(angle), sin(angle));
        const vec3 along_screen =
            (parameters.view.right * direction.x + parameters.view.down * direction.y) / parameters.view.pixel_size;
        const vec3 across = normalize(along_screen - receiver.to_viewer * dot(along_screen, receiver.to_viewer));
        const vec2 normal = vec2(max(dot(receiver.normal, receiver.to_viewer), 1e-4), dot(receiver.normal, across));
        for (int side = -1; side <= 1; side += 2) {
            const vec2 toward = vec2(normal.x, normal.y * side);
            const float open = -toward.y / length(toward);
            seen += sky_up_to(find_horizon(receiver, direction * side, open, noise.y), toward);
            whole += sky_up_to(open, toward);
        }
    }
    // A ratio, so that an open surface gets exactly 1 from any number of slices.
    return clamp(seen / whole, 0, 1);
}

void main() {
    uvec2 texel;
    uint index;
    if (!find_pixel(parameters.occlusion.size, texel, index)) return;
    const float ahead = parameters.occlusion.distances.at[index];
    if (ahead == 0) return;

    const float picture_height = parameters.view.size.y * metres_per_pixel(parameters.view, ahead);
    // A resampled camera's faces differ in size, but must agree on the radius.
    const float scale = IS_SET(parameters.resampling)
                            ? parameters.resampling.at[0].occlusion_rows * metres_per_pixel(parameters.view, ahead)
                            : picture_height;
    const float radius = parameters.occlusion.radius > 0 ? min(parameters.occlusion.radius, kLargestRadius * scale)
                                                         : kDefaultRadius * scale;
    parameters.occlusion.noisy.at[index] = find_access(Receiver(
        ivec2(texel), occlusion_point(ivec2(texel), ahead), occlusion_normal(index),
        direction_to_viewer(pixel_of_texel(texel)), radius, radius / picture_height * parameters.occlusion.size.y));
}
