#pragma once

#include "render/particles/emitter_list.hpp"
#include "render/screen_pass.hpp"
#include "render/sort/sorter.hpp"

namespace dewdrop::render {

struct ParticleTotals {
    bool complete = true;  ///< If not, the list of sorted particles overflowed and has been enlarged: draw again.
    uint64_t alive = 0;
};

/// Draws particles over `frame.color`.
class ParticlePass {
public:
    explicit ParticlePass(gpu::Device& device);

    void draw(gpu::Commands& commands, FrameData frame, const EmitterList& emitters, const GpuHeights& ground);
    /// Call once the run has finished, whether or not anything was drawn in it.
    ParticleTotals finish();

private:
    void splat(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group);
    void sort_and_blend(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group);

    gpu::Device& device_;
    Scanner scanner_;
    Sorter sorter_;
    gpu::Buffer sums_;
    gpu::Buffer counters_;
    gpu::Buffer counters_on_host_;
    bool has_drawn_ = false;
};

}  // namespace dewdrop::render
