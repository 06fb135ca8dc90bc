#include "trace/picture/exposure.hpp"

#include <algorithm>
#include <bit>

#include "scene/stage/shutter.hpp"
#include "trace/picture/sample_sums.hpp"
#include "trace/stopwatch.hpp"
#include "trace/transport/sampling.h"

namespace dewdrop::trace {
namespace {

constexpr uint32_t kFewestSamplesInRound = 16;
/// Each instant costs an update of the trees. With few samples, pixels take different instants to make up this many.
constexpr uint32_t kFewestInstants = 64;
constexpr uint32_t kMostInstants = 128;

void add_report(const Integrator& integrator, FrameStats& stats) {
    FrameStats own;
    integrator.report(own);
    stats.device = own.device;
    for (const PassTime& time : own.passes) add_time(stats, time);
    for (const auto& [name, count] : own.counts)
        stats.counts[name] = count + (name.ends_with("rays") ? stats.counts[name] : 0);
}

}  // namespace

/// An image that is made of parts: rounds of samples for the pixels that are still noisy, each spread over instants.
class Exposure::Rounds {
public:
    Rounds(Exposure& exposure, const Plate& plate)
        : exposure_(exposure),
          plate_(plate),
          pixel_count_(exposure.options_.width * exposure.options_.height),
          sums_(exposure.options_.width, exposure.options_.height) {}

    SampledImage take() {
        const bool adapts = plate_.noise_threshold > 0;
        const uint32_t total = plate_.limits.samples;
        for (uint32_t first = 0, count = 0; first < total && !is_stopped_; first += count) {
            // Rounds grow, so that their cost and a time limit's unfinished one both stay a small share.
            count = total - first;
            if (adapts || plate_.limits.seconds > 0)
                count = std::min(count, std::max(std::bit_floor(first) / 2, kFewestSamplesInRound));
            if (adapts && first > 0) {
                pixels_ = sums_.noisy_among(pixels_, exposure_.options_.display, plate_.noise_threshold);
                if (pixels_.empty()) break;
            }
            const uint32_t first_half = adapts ? (count + 1) / 2 : count;
            take_round(first, first_half, 0);
            take_round(first + first_half, count - first_half, 1);
        }
        return {sums_.mean(), sums_.samples_per_pixel(), clock_.seconds()};
    }

private:
    void take_round(uint32_t first, uint32_t count, uint32_t half) {
        if (count == 0) return;
        if (!exposure_.snapshot_.shutter) return take_part(first, count, pixels_, std::nullopt, half);
        const uint32_t runs = std::min(count, kMostInstants);
        // Photon maps are made anew for each instant, whatever the number of pixels.
        const bool has_photons = exposure_.options_.method == TraceMethod::photon && plate_.result == kOutputRadiance;
        const uint32_t groups = has_photons ? 1 : std::max(kFewestInstants / count, 1U);
        // In this order, the first few runs already span the shutter.
        for (uint64_t turn = 0; turn < std::bit_ceil(runs) && !is_stopped_; ++turn) {
            const uint64_t run = uint64_t{reverse_bits(uint32_t(turn))} * std::bit_ceil(runs) >> 32;
            if (run >= runs) continue;
            const auto start = uint32_t(run * count / runs), end = uint32_t((run + 1) * count / runs);
            const std::vector<std::vector<uint32_t>> lists = split_pixels(groups, first + start);
            for (uint32_t group = 0; group < groups; ++group) {
                const double share = (start + (end - start) * (group + 0.5) / groups) / count;
                if (groups == 1 || !lists[group].empty())
                    take_part(first + start, end - start, lists[group], share, half);
            }
        }
    }

    std::vector<std::vector<uint32_t>> split_pixels(uint32_t groups, uint32_t sample) const {
        if (groups == 1) return {pixels_};
        std::vector<std::vector<uint32_t>> lists(groups);
        for (uint32_t index = 0; index < active_count(); ++index) {
            const uint32_t pixel = pixels_.empty() ? index : pixels_[index];
            lists[hash_pair(hash_bits(pixel), sample) % groups].push_back(pixel);
        }
        return lists;
    }

    void take_part(uint32_t first, uint32_t count, PixelList pixels, std::optional<double> share, uint32_t half) {
        if (is_stopped_) return;
        const double size = pixels.empty() ? pixel_count_ : pixels.size();
        const auto goes_on = [&](const TraceProgress& part) {
            is_stopped_ = !report(sums_.samples_per_pixel() + part.samples * size / pixel_count_,
                                  level_ + part.samples * size / active_count());
            return !is_stopped_;
        };
        const SampledImage part = exposure_.take_part(plate_, {count, 0, goes_on, first, pixels}, share);
        sums_.add(part, pixels, half);
        level_ += part.samples * size / active_count();
    }

    /// Returns whether to go on.
    bool report(double mean_samples, double level) const {
        const TraceProgress progress = progress_at(level, clock_.seconds(), plate_.limits);
        const auto& tell = plate_.limits.on_progress;
        if (tell && !tell({progress.fraction, mean_samples, progress.seconds_left})) return false;
        const bool is_late = plate_.limits.seconds > 0 && clock_.seconds() >= plate_.limits.seconds;
        return !is_late || mean_samples < 1;
    }

    uint32_t active_count() const { return pixels_.empty() ? pixel_count_ : pixels_.size(); }

    Exposure& exposure_;
    const Plate& plate_;
    uint32_t pixel_count_;
    Stopwatch clock_;
    SampleSums sums_;
    std::vector<uint32_t> pixels_;  ///< A PixelList of those that still take samples.
    double level_ = 0;              ///< How many those have.
    bool is_stopped_ = false;
};

SampledImage Exposure::take(const Plate& plate) {
    const bool blurs = snapshot_.shutter != nullptr;
    if (!blurs && !still_) still_ = show_(snapshot_);
    return blurs || plate.noise_threshold > 0 ? Rounds(*this, plate).take() : take_part(plate, plate.limits, {});
}

SampledImage Exposure::take_part(const Plate& plate, const SampleLimits& limits, std::optional<double> share) {
    const Snapshot instant = share ? instant_of(snapshot_, *share) : snapshot_;
    if (share) still_.reset();
    const ShownScene scene = still_ ? *still_ : show_(instant);
    PathSettings settings = make_settings(instant, options_, scene.origin);
    settings.result = plate.result;
    settings.layer = plate.layer;
    if (plate.layer == kCatchersOnly) {
        settings.has_backdrop = 1;
        settings.backdrop = vec3(0);
        settings.backdrop_alpha = 1;
    }
    SampledImage image = take_samples(*scene.integrator, settings, limits);
    if (plate.result == kOutputRadiance) add_report(*scene.integrator, stats_);
    return image;
}

void add_time(FrameStats& stats, const PassTime& time) {
    auto found = std::ranges::find(stats.passes, time.name, &PassTime::name);
    if (found == stats.passes.end()) found = stats.passes.insert(found, {time.name});
    found->milliseconds += time.milliseconds;
}

}  // namespace dewdrop::trace
