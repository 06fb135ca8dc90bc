// Random numbers that depend on the pixel and the sample alone, so that a world looks the same in any slot.
#ifndef DEWDROP_BATCH_RANDOM_GLSL
#define DEWDROP_BATCH_RANDOM_GLSL

#include "batch/rays/kernel.glsl"

const float kJustUnderOne = 0.99999994;

float square(float value) {
    return value * value;
}

#include "shading/generic/directions.h"
#include "trace/transport/generic/random.h"

// Steps of Roberts's R2 sequence, in turns of 2^32.
const uvec2 kSampleStep = uvec2(3242174889u, 2447445414u);
// From pixel to pixel. Of 60,000 random choices, these leave the least error after filter_gathered.comp.glsl.
const uvec2 kColumnStep = uvec2(1228968127u, 1080173519u);
const uvec2 kRowStep = uvec2(3254177578u, 578220538u);

uint random_state;

void seed_random(uvec2 pixel) {
    random_state = hash_pair(hash_pair(hash_bits(parameters.sample_number + 1u), pixel.x), pixel.y);
}

float next_random() {
    random_state = hash_pair(random_state, 1u);
    return (random_state >> 8) / 16777216.0;
}

vec2 next_random_pair() {
    const float first = next_random();
    return vec2(first, next_random());
}

// Spread evenly over a pixel's samples, and over those of its neighbours.
vec2 stratified_pair(uvec2 pixel) {
    const uvec2 turns = pixel.x * kColumnStep + pixel.y * kRowStep + parameters.sample_number * kSampleStep.yx;
    return (turns >> 8) / 16777216.0;
}

// The first sample is at the pixel's centre.
vec2 place_in_pixel() {
    return (parameters.sample_number * kSampleStep + (1u << 31) >> 8) / 16777216.0;
}

#endif
