#include "render/gi/gather_plan.hpp"

#include <algorithm>
#include <cmath>

namespace dewdrop::render {
namespace {

constexpr uint32_t kMostSamplesPerGather = 16;
/// A software driver's rays cost far more beside its rasteriser, so it takes a round for this many samples.
constexpr float kSoftwareSamplesPerRound = 4;
/// But a picture this small has few rays anyway, and the filter has few of them to average.
constexpr float kPixelsWithEveryRound = 256 * 144;

// These are for one sample and this many rows.
constexpr float kUsualHeight = 1080;
constexpr uint32_t kProbeRays = 16;
constexpr uint32_t kFewestRaysPerSite = 3;
constexpr float kPixelsPerSite = 4;
constexpr float kProbePixels = 4.3f;
constexpr float kTrainerShare = 0.2f;
/// The cache's errors are shared by the whole picture, so a small one needs nearly as many trainers as a large one.
constexpr float kFewestTrainers = 100000;
constexpr float kSharpRoughness = 0.17f;
/// Four times the gathers halve the noise, as one more level of the filter does. Some of that is kept as less noise.
constexpr float kLevelsSavedPerDoubling = 0.42f;
/// A small picture saves more for each doubling of a gather's rounds, since it can then afford its detail.
constexpr float kLevelsSavedPerHalvedHeight = 0.8f;
constexpr float kMoreSavedPerDoubling = 0.13f;
/// Probes shrink in a picture with under this share of the usual height, down to one site.
constexpr float kSmallPicture = 1.0f / 3;
constexpr float kSmallestProbePixels = 2;
// Powers of the number of rounds or samples, by which what is blurred shrinks as they grow.
constexpr float kProbeShrinking = -0.05f;
constexpr float kCacheShrinking = -0.25f;
constexpr float kSharpRoughnessGrowth = 0.125f;

}  // namespace

GatherPlan plan_gathers(glm::uvec2 size, uint32_t samples, bool is_steady, bool is_gpu) {
    const uint32_t gathers = is_steady ? (samples - 1) / kMostSamplesPerGather + 1 : samples;
    const uint32_t shared = (samples - 1) / gathers + 1;
    const float samples_per_round =
        is_gpu ? 1 : std::clamp(float(size.x) * float(size.y) / kPixelsWithEveryRound, 1.0f, kSoftwareSamplesPerRound);
    const auto rounds = uint32_t(std::ceil(float(shared) / samples_per_round));
    const uint32_t probe_rays = is_gpu || is_steady || samples == 1 ? kProbeRays : kProbeRays / 4;
    const auto all_rounds = float(rounds * gathers * probe_rays) / kProbeRays;

    // A small picture's pixels cover more of the scene.
    const float scale = std::min(float(size.y) / kUsualHeight, 1.0f);
    const float probe_pixels =
        std::max(kProbePixels * std::min(scale / kSmallPicture, 1.0f) * std::pow(all_rounds, kProbeShrinking),
                 kSmallestProbePixels);
    const float mean_probe_area = 1.5f * probe_pixels * probe_pixels;
    const float rays = float(size.x) * float(size.y) / mean_probe_area * kProbeRays * all_rounds;
    const float blur = std::pow(all_rounds, kCacheShrinking);
    const float saved_per_halving = kLevelsSavedPerHalvedHeight + kMoreSavedPerDoubling * std::log2(float(rounds));
    return {
        .samples_per_gather = shared,
        .rounds = rounds,
        .probe_rays = probe_rays,
        .rays_per_site = std::max(uint32_t(float(probe_rays) * kPixelsPerSite / mean_probe_area), kFewestRaysPerSite),
        .probe_pixels = probe_pixels,
        .trainer_share = std::max(kTrainerShare, kFewestTrainers / rays),
        .blur = blur,
        .sharp_roughness = kSharpRoughness * std::pow(float(samples), kSharpRoughnessGrowth),
        .levels_saved = kLevelsSavedPerDoubling * std::log2(float(gathers)) - saved_per_halving * std::log2(scale)};
}

}  // namespace dewdrop::render
