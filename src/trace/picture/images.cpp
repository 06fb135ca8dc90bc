#include "trace/picture/images.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "image/shadow_catcher.h"
#include "scene/stage/shadow_catchers.hpp"

namespace dewdrop::trace {
namespace {

constexpr uint32_t kMostGuideSamples = 32;

// The shares of the time that a picture with shadow catchers gives to them, and then to the rest of the scene. What
// remains is for the catchers with nothing on them.
constexpr double kCatchersShare = 0.35;
constexpr double kRestShare = 0.45;

Image without_alpha(const Image& rgba) {
    Image image{rgba.width, rgba.height, 3};
    image.values.reserve(size_t{image.width} * image.height * 3);
    for (size_t start = 0; start < rgba.values.size(); start += 4)
        image.values.insert(image.values.end(), &rgba.values[start], &rgba.values[start + 3]);
    return image;
}

uint32_t whole_samples(double samples, uint32_t most) {
    return uint32_t(std::clamp<double>(samples, 1, most));
}

Snapshot without_particles(Snapshot snapshot) {
    snapshot.effects.clear();
    if (!snapshot.shutter) return snapshot;
    std::vector<Snapshot> instants = *snapshot.shutter;
    for (Snapshot& instant : instants) instant.effects.clear();
    snapshot.shutter = std::make_shared<const std::vector<Snapshot>>(std::move(instants));
    return snapshot;
}

/// Light that hides nothing would vanish from a picture whose background is transparent.
void keep_glows_visible(Image& picture) {
    for (size_t start = 0; start < picture.values.size(); start += 4) {
        float& alpha = picture.values[start + 3];
        alpha = max(alpha, min(largest(glm::make_vec3(&picture.values[start])), 1.0f));
    }
}

/// `picture` shows `background` where the catchers are.
void add_caught_light(const Image& lit, const Image& bare, const Image& background, Image& picture) {
    for (size_t start = 0; start < picture.values.size(); start += 4) {
        const auto pixel_of = [&](const Image& image) { return glm::make_vec4(&image.values[start]); };
        const vec4 with = pixel_of(lit), without = pixel_of(bare), behind = pixel_of(background);
        if (with.a <= 0 || without.a <= 0) continue;
        const vec4 shown = image::with_caught_light(vec3(with) / with.a, vec3(without) / without.a, behind);
        const vec4 color = max(pixel_of(picture) + with.a * (shown - behind), 0.0f);
        std::copy_n(&color.x, 3, &picture.values[start]);
        picture.values[start + 3] = min(color.a, 1.0f);
    }
}

class ImageTracer {
public:
    ImageTracer(const Snapshot& snapshot, const TraceOptions& options, const ShowScene& show, Frame& frame)
        : snapshot_(snapshot), options_(options), show_(show), frame_(frame) {}

    void trace(std::span<const Pass> passes) {
        const bool has_catchers = has_shadow_catchers(snapshot_);
        const uint32_t layer = has_catchers ? kHoldingOut : kWholeScene;
        Exposure exposure(snapshot_, options_, show_, frame_.stats);
        SampledImage caught;
        if (has_catchers) caught = take(exposure, {.layer = kCatchersOnly}, options_.samples, kCatchersShare, true);
        SampledImage rest = take(exposure, {.layer = layer, .noise_threshold = options_.noise_threshold},
                                 options_.samples, has_catchers ? kRestShare : 1, true);
        frame_.radiance = std::move(rest.image);

        const uint32_t guide_samples = whole_samples(rest.samples, kMostGuideSamples);
        if (snapshot_.effects.empty()) {
            trace_passes(exposure, passes, layer, guide_samples);
        } else {
            keep_glows_visible(frame_.radiance);
            const Snapshot solid = without_particles(snapshot_);
            Exposure of_solids(solid, options_, show_, frame_.stats);
            trace_passes(of_solids, passes, layer, guide_samples);
        }
        if (has_catchers) add_catchers(caught);

        frame_.stats.frame_ms = 1000 * seconds_;
        frame_.stats.counts["samples_per_pixel"] = rest.samples;
        frame_.stats.counts["samples_per_second"] = rest.samples * options_.width * options_.height / seconds_;
    }

private:
    /// Counts as `share` of the picture's progress and of its time limit.
    SampledImage take(Exposure& exposure, Plate plate, uint32_t samples, double share, bool is_timed) {
        const auto goes_on = [&](TraceProgress progress) {
            progress.seconds_left += (1 - share_done_ - share) / share * progress.seconds_left;
            progress.fraction = share_done_ + share * progress.fraction;
            // A later image must cover every pixel, or it would spoil what is finished.
            const bool must_go_on = share_done_ > 0 && progress.samples < 1;
            if (must_go_on) progress.samples = 1;
            is_stopped_ = is_stopped_ || !options_.on_progress(progress);
            return !is_stopped_ || must_go_on;
        };
        plate.limits = {is_stopped_ ? 1 : samples, is_timed ? share * options_.time_limit : 0};
        if (options_.on_progress && !is_stopped_) plate.limits.on_progress = goes_on;
        SampledImage image = exposure.take(plate);
        share_done_ += share;
        seconds_ += image.seconds;
        return image;
    }

    /// Guides take the picture's own first camera rays.
    void trace_passes(Exposure& exposure, std::span<const Pass> passes, uint32_t layer, uint32_t guide_samples) {
        for (const Pass pass : passes) {
            const Plate guide{pass == Pass::albedo ? kOutputAlbedo : kOutputNormal, layer, {guide_samples}};
            frame_.passes[pass] = without_alpha(exposure.take(guide).image);
        }
    }

    /// The bare catchers take the same samples, so that their noise cancels wherever nothing is caught.
    void add_catchers(const SampledImage& caught) {
        const Snapshot bare = bare_catchers_of(snapshot_);
        Exposure exposure(bare, options_, show_, frame_.stats);
        const uint32_t samples = whole_samples(caught.samples, options_.samples);
        const Image unshadowed = take(exposure, {.layer = kCatchersOnly}, samples, 1 - share_done_, false).image;
        const SampleLimits few{is_stopped_ ? 1 : std::min(samples, kMostGuideSamples)};
        add_caught_light(caught.image, unshadowed, exposure.take({kOutputRadiance, kHoldingOut, few}).image,
                         frame_.radiance);
    }

    const Snapshot& snapshot_;
    const TraceOptions& options_;
    const ShowScene& show_;
    Frame& frame_;
    double share_done_ = 0;
    double seconds_ = 0;
    bool is_stopped_ = false;
};

}  // namespace

void trace_images(const Snapshot& snapshot, const TraceOptions& options, std::span<const Pass> passes,
                  const ShowScene& show, Frame& frame) {
    ImageTracer(snapshot, options, show, frame).trace(passes);
}

}  // namespace dewdrop::trace
