#pragma once

#include "gpu/sort/sorter.hpp"
#include "render/particles/emitter_list.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// What one draw counted. Any thread may read it once that has run.
struct ParticleReport {
    /// If not, the list of sorted particles overflowed.
    bool is_complete() const;
    uint64_t alive() const;

    gpu::Buffer counters;  ///< On the host; none if there was nothing to draw.
    uint32_t capacity = 0;
};

/// Draws particles over `frame.color`.
class ParticlePass {
public:
    explicit ParticlePass(gpu::Device& device);

    /// At most once in a submission.
    ParticleReport draw(gpu::Commands& commands, FrameData frame, const EmitterList& emitters,
                        const GpuHeights& ground);
    /// Enlarges the list if it overflowed.
    void make_room(const ParticleReport& report);

private:
    void splat(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group);
    void sort_and_blend(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group);

    gpu::Device& device_;
    Scanner scanner_;
    Sorter sorter_;
    gpu::Buffer sums_;
    gpu::Buffer counters_;
};

}  // namespace dewdrop::render
