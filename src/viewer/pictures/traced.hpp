#pragma once

#include <functional>
#include <thread>

#include <dewdrop/denoise.hpp>
#include <dewdrop/tracer.hpp>

#include "viewer/mailbox.hpp"

namespace dewdrop::viewer {

struct Traced {
    std::shared_ptr<const Bitmap> picture;
    double samples = 0;  ///< Per pixel; 0 for the small picture that comes first.
    std::string error;
    bool is_denoised = false;
};

/// Path traces on a thread of its own, in ever longer batches whose samples add up.
class TracedPictures {
public:
    static constexpr double kEnoughSamples = 16384;

    /// `on_traced` is called on that thread.
    TracedPictures(TracerOptions options, std::function<void()> on_traced);

    /// Starts afresh if the picture would differ by more than its exposure. Only the size, the display and
    /// `denoise` are used. Without a denoiser it warns once, and shows the noise.
    void show(const Snapshot& snapshot, const TraceOptions& options, bool has_shaders = false);
    /// Drops the picture so far.
    void interrupt() { cancel(false); }
    /// Also frees the tracer's trees.
    void stop() { cancel(true); }
    /// The latest of the last `show`; without a picture until there is one.
    const Traced& latest();

private:
    struct Job {
        uint64_t number = 0;
        std::optional<Snapshot> snapshot;  ///< Unset is to stop.
        TraceOptions options;
        bool frees_tracer = false;
    };

    void cancel(bool frees_tracer);
    void work(const std::stop_token& stop);
    void preview(const Job& job, const std::stop_token& stop);
    void add_batch(const Job& job, const std::stop_token& stop);
    std::optional<Frame> trace(const Job& job, TraceOptions options, const std::stop_token& stop);
    bool denoises(const Job& job);
    void deliver_mean(const Job& job);
    void deliver(const Job& job, Traced traced);

    TracerOptions tracer_options_;
    std::function<void()> on_traced_;
    Mailbox<Job> jobs_;
    Mailbox<std::pair<uint64_t, Traced>> results_;

    // The caller's.
    Job asked_{.frees_tracer = true};
    Traced latest_;

    // The thread's.
    std::optional<Tracer> tracer_;
    std::optional<Denoiser> denoiser_;
    bool lacks_denoiser_ = false;
    Frame mean_;   ///< The radiance, and the guides of the first few batches.
    Image clean_;  ///< Empty until that radiance has been denoised.
    double samples_ = 0;
    uint64_t batches_ = 0;
    double batch_seconds_ = 0;
    std::jthread thread_;
};

}  // namespace dewdrop::viewer
