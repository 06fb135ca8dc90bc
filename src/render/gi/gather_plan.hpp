#pragma once

#include <cstdint>

#include <glm/vec2.hpp>

namespace dewdrop::render {

/// How many rays global illumination spends on a frame, and how much it blurs.
struct GatherPlan {
    uint32_t samples_per_gather = 1;  ///< The filter does better with all of their rays at once.
    uint32_t rounds = 1;              ///< In each gather. Each has a cache of its own.
    uint32_t probe_rays = 1;          ///< In each round.
    uint32_t rays_per_site = 1;
    float probe_pixels = 1;
    float trainer_share = 1;
    float blur = 1;  ///< See GatherSettings.
    float sharp_roughness = 0;
    float levels_saved = 0;
};

/// Samples can share a gather only if the view `is_steady`.
GatherPlan plan_gathers(glm::uvec2 size, uint32_t samples, bool is_steady, bool is_gpu);

}  // namespace dewdrop::render
