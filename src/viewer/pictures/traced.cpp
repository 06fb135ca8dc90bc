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

}  // namespace

TracedPictures::TracedPictures(TracerOptions options, std::function<void()> on_traced)
    : tracer_options_(std::move(options)),
      on_traced_(std::move(on_traced)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void TracedPictures::show(const Snapshot& snapshot, const TraceOptions& options) {
    const TraceOptions& before = asked_.options;
    if (!asked_.snapshot || !look_the_same(snapshot, *asked_.snapshot, false) || options.width != before.width ||
        options.height != before.height) {
        asked_ = {asked_.number + 1, snapshot, options};
        latest_ = {};
    } else if (options.display.exposure != before.display.exposure ||
               options.display.auto_exposure != before.display.auto_exposure) {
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
                } else if (samples_ == 0) {
                    preview(job, stop);
                } else {
                    deliver(job, {std::make_shared<const Bitmap>(develop(mean_, job.options.display)), samples_});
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
    if (std::optional<Frame> frame = trace(job, options, stop))
        deliver(job, {std::make_shared<const Bitmap>(std::move(frame->picture))});
}

void TracedPictures::add_batch(const Job& job, const std::stop_token& stop) {
    TraceOptions options = job.options;
    options.samples = static_cast<uint32_t>(std::ceil(kEnoughSamples - samples_));
    options.time_limit = batch_seconds_;
    options.seed = batches_++;
    const double start = seconds_now();
    std::optional<Frame> frame = trace(job, options, stop);
    if (!frame) return;

    const double samples = frame->stats.counts.at("samples_per_pixel");
    if (samples_ == 0) {
        mean_ = std::move(frame->radiance);
    } else {
        const auto share = static_cast<float>(samples / (samples_ + samples));
        for (size_t i = 0; i < mean_.values.size(); ++i)
            mean_.values[i] += (frame->radiance.values[i] - mean_.values[i]) * share;
    }
    samples_ += samples;
    deliver(job, {std::make_shared<const Bitmap>(develop(mean_, options.display)), samples_});

    // A crowd's tree is built for each batch, which should stay the lesser part of it.
    const double overhead = seconds_now() - start - frame->stats.frame_ms / 1000;
    batch_seconds_ = std::max(std::min((seconds_now() - start) * 1.5, kLongestBatchSeconds), 3 * overhead);
}

void TracedPictures::deliver(const Job& job, Traced traced) {
    results_.put({job.number, std::move(traced)});
    on_traced_();
}

}  // namespace dewdrop::viewer
