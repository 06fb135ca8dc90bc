// In a scene that no ray passes through, small kernels find what each pixel shows and which lights reach that, before
// it is shaded. They need far fewer registers than shading does, so more threads hide each other's waits.
//
// ViewImages::first_hits has a depth above the numbers of a body and its triangle, and `lit` a bit for each light.
#ifndef DEWDROP_BATCH_FIRST_HITS_GLSL
#define DEWDROP_BATCH_FIRST_HITS_GLSL

#include "batch/rays/casting.glsl"
#include "batch/rays/random.glsl"

const uint64_t kNoSurface = ~0ul;
const uint64_t kLeftToRays = 0ul;

// `depth` is above 0.
uint64_t pack_hit(float depth, uint body, uint triangle) {
    return packUint2x32(uvec2(body << parameters.scene.triangle_bits | triangle, floatBitsToUint(depth)));
}

BodyTriangle unpack_hit(uint64_t word, const CameraRay ray) {
    const uint bits = parameters.scene.triangle_bits;
    BodyTriangle triangle = triangle_of(RayHit(0, 0, 0, uint(word) & (1u << bits) - 1u, uint(word) >> bits));
    cross_triangle(triangle, ray.origin, ray.direction);
    return triangle;
}

CameraRay ray_of_sample(const CameraModel camera, uvec2 pixel) {
    return ray_through_pixel(camera, pixel + place_in_pixel());
}

RaySegment segment_along(const CameraModel camera, const CameraRay ray) {
    const float per_metre = clip_distance_per_metre(camera, ray.direction);
    return RaySegment(ray.origin, ray.direction, camera.near / per_metre,
                      camera.far > 0 ? camera.far / per_metre : kEndless, 0);
}

#endif
