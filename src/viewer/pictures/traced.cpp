#include "viewer/pictures/traced.hpp"

#include <algorithm>

#include <dewdrop/develop.hpp>

#include "viewer/now.hpp"
#include "viewer/pictures/sameness.hpp"

namespace dewdrop::viewer {
namespace {

constexpr double kFirstBatchSeconds = 0.1;
constexpr double kLongestBatchSeconds = 8;  ///< Samples are evenly spread only within a batch.
constexpr uint32_t kPreviewShrink = 4;
constexpr double kEnoughGuideSamples = 32;

/// Moves `mean` by `share` of the way to `image`.
void blend_into(Image& mean, const Image& image, float share) {
    if (mean.values.empty()) mean = image;
    for (size_t i = 0; i < mean.values.size(); ++i) mean.values[i] += (image.values[i] - mean.values[i]) * share;
}

}  // namespace

TracedPictures::TracedPictures(TracerOptions options, std::function<void()> on_traced)
    : tracer_options_(std::move(options)),
      on_traced_(std::move(on_traced)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void TracedPictures::show(const Snapshot& snapshot, const TraceOptions& options, bool has_shaders) {
    const TraceOptions& before = asked_.options;
    if (!asked_.snapshot || !look_the_same(snapshot, *asked_.snapshot, has_shaders) || options.width != before.width ||
        options.height != before.height) {
        asked_ = {asked_.number + 1, snapshot, options};
        latest_ = {};
    } else if (options.denoise != before.denoise || options.display != before.display) {
        asked_.options = options;
    } else {
        return;
    }
    jobs_.put(asked_);
}

void TracedPictures::cancel(bool frees_tracer) {
    if (!asked_.snapshot && (asked_.frees_tracer || !frees_tracer)) return;
    asked_ = {.number = asked_.number + 1, .frees_tracer = frees_tracer};
    latest_ = {};
    jobs_.put(asked_);
}

const Traced& TracedPictures::latest() {
    if (auto result = results_.take(); result && result->first == asked_.number) latest_ = std::move(result->second);
    return latest_;
}

void TracedPictures::work(const std::stop_token& stop) {
    Job job;
    while (!stop.stop_requested()) {
        const bool is_busy = job.snapshot && samples_ < kEnoughSamples;
        try {
            if (std::optional<Job> next = is_busy ? jobs_.take() : jobs_.take(stop)) {
                if (next->number != job.number) samples_ = 0;
                job = std::move(*next);
                if (!job.snapshot) {
                    if (job.frees_tracer) tracer_.reset();
                    mean_ = {};
                    clean_ = {};
                } else if (samples_ == 0) {
                    preview(job, stop);
                } else {
                    deliver_mean(job);
                }
            } else if (is_busy) {
                add_batch(job, stop);
            }
        } catch (const std::exception& error) {
            deliver(job, {.error = error.what()});
            job.snapshot.reset();
        }
    }
}

std::optional<Frame> TracedPictures::trace(const Job& job, TraceOptions options, const std::stop_token& stop) {
    bool was_cut = false;
    options.on_progress = [&](const TraceProgress&) {
        was_cut = stop.stop_requested() || jobs_.is_full();
        return !was_cut;
    };
    if (!tracer_) tracer_.emplace(tracer_options_);
    Frame frame = tracer_->render(job.snapshot.value(), options);
    return was_cut ? std::nullopt : std::optional(std::move(frame));
}

void TracedPictures::preview(const Job& job, const std::stop_token& stop) {
    batch_seconds_ = kFirstBatchSeconds;
    TraceOptions options = job.options;
    options.width = std::max(options.width / kPreviewShrink, 1U);
    options.height = std::max(options.height / kPreviewShrink, 1U);
    options.samples = 2;
    options.denoise = denoises(job);
    if (std::optional<Frame> frame = trace(job, options, stop))
        deliver(job, {std::make_shared<const Bitmap>(std::move(frame->picture))});
}

void TracedPictures::add_batch(const Job& job, const std::stop_token& stop) {
    TraceOptions options = job.options;
    options.samples = static_cast<uint32_t>(std::ceil(kEnoughSamples - samples_));
    options.time_limit = batch_seconds_;
    options.seed = batches_++;
    options.denoise = false;
    if (samples_ < kEnoughGuideSamples && !lacks_denoiser_) options.passes = {Pass::albedo, Pass::normal};
    const double start = seconds_now();
    std::optional<Frame> frame = trace(job, options, stop);
    if (!frame) return;

    const double samples = frame->stats.counts.at("samples_per_pixel");
    if (samples_ == 0) mean_ = {};
    const auto share = static_cast<float>(samples / (samples_ + samples));
    blend_into(mean_.radiance, frame->radiance, share);
    for (const auto& [pass, image] : frame->passes) blend_into(mean_.passes[pass], image, share);
    samples_ += samples;
    clean_ = {};
    deliver_mean(job);

    // Each batch builds a crowd's tree and is denoised, which should stay the lesser part of it.
    const double overhead = seconds_now() - start - frame->stats.frame_ms / 1000;
    batch_seconds_ = std::max(std::min((seconds_now() - start) * 1.5, kLongestBatchSeconds), 3 * overhead);
}

bool TracedPictures::denoises(const Job& job) {
    if (!job.options.denoise || lacks_denoiser_) return false;
    try {
        if (!denoiser_) denoiser_.emplace();
    } catch (const Error& error) {
        lacks_denoiser_ = true;
        if (tracer_options_.on_warning) tracer_options_.on_warning(error.what());
    }
    return !lacks_denoiser_;
}

void TracedPictures::deliver_mean(const Job& job) {
    const bool is_denoised = denoises(job) && denoiser_;
    if (is_denoised && clean_.values.empty())
        clean_ = denoiser_->denoise(mean_.radiance, mean_.passes[Pass::albedo], mean_.passes[Pass::normal]);
    deliver(
        job,
        {.picture = std::make_shared<const Bitmap>(develop(is_denoised ? clean_ : mean_.radiance, job.options.display)),
         .samples = samples_,
         .is_denoised = is_denoised});
}

void TracedPictures::deliver(const Job& job, Traced traced) {
    results_.put({job.number, std::move(traced)});
    on_traced_();
}

}  // namespace dewdrop::viewer
