#pragma once

#include "trace/sample_scheduler.hpp"

namespace dewdrop::trace {

/// An instant that is ready for rays, until the next one is shown.
struct ShownScene {
    Integrator* integrator = nullptr;
    glm::dvec3 origin{0};
};

using ShowScene = std::function<ShownScene(const Snapshot&)>;

/// One image to take.
struct Plate {
    uint32_t result = kOutputRadiance;
    uint32_t layer = kWholeScene;
    SampleLimits limits;
    float noise_threshold = 0;
};

/// Takes images of a snapshot over the time that its shutter is open. Nothing else may show a scene in between them.
class Exposure {
public:
    /// All of these must outlive it. What the rays for radiance count is added to `stats`.
    Exposure(const Snapshot& snapshot, const TraceOptions& options, const ShowScene& show, FrameStats& stats)
        : snapshot_(snapshot), options_(options), show_(show), stats_(stats) {}

    SampledImage take(const Plate& plate);

private:
    class Rounds;

    /// At a share of the shutter's time, or with none at the snapshot's own.
    SampledImage take_part(const Plate& plate, const SampleLimits& limits, std::optional<double> share);

    const Snapshot& snapshot_;
    const TraceOptions& options_;
    const ShowScene& show_;
    FrameStats& stats_;
    std::optional<ShownScene> still_;  ///< Set while the snapshot's own instant is the one shown.
};

/// Adds to the time of the stage with that name.
void add_time(FrameStats& stats, const PassTime& time);

}  // namespace dewdrop::trace
