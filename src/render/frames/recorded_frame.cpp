#include "render/frames/recorded_frame.hpp"

#include <algorithm>

namespace dewdrop::render {

bool FrameStep::is_complete() const {
    submission.wait();
    return raster.is_complete() && particles.is_complete();
}

bool RecordedFrame::is_complete() const {
    steps.back().submission.wait();
    return std::ranges::all_of(steps, &FrameStep::is_complete);
}

FrameStats RecordedFrame::statistics() const {
    FrameStats stats = known;
    double& shadow_triangles = stats.counts["shadow_triangles"];
    for (const FrameStep& step : steps) {
        for (const PassTime& section : step.submission.wait()) {
            auto pass = std::ranges::find(stats.passes, section.name, &PassTime::name);
            if (pass == stats.passes.end()) pass = stats.passes.insert(pass, {section.name});
            pass->milliseconds += section.milliseconds;
            stats.frame_ms += section.milliseconds;
        }
        shadow_triangles += double(step.raster.totals(RasterPurpose::shadows).triangles);
    }
    // Passes may come after it, in steps of their own.
    const auto drawn = std::find_if(steps.rbegin(), steps.rend(), [](const FrameStep& step) {
        return step.particles.counters || step.raster.totals(RasterPurpose::picture).triangles > 0;
    });
    const FrameStep& last = drawn == steps.rend() ? steps.back() : *drawn;
    const RasterTotals last_sample = last.raster.totals(RasterPurpose::picture);
    stats.counts["triangles"] = double(last_sample.triangles);
    stats.counts["clusters"] = double(last_sample.meshlets);
    stats.counts["particles"] = double(last.particles.alive());
    return stats;
}

}  // namespace dewdrop::render
