#pragma once

#include "batch/rays/ray_kernels.hpp"
#include "batch/tensors/exchange.hpp"

namespace dewdrop::batch {

/// Draws the views of placed worlds, a few million pixels at a time.
class ViewTracer {
public:
    /// The colour, and then the passes.
    using Targets = std::vector<std::shared_ptr<Tensor::Storage>>;

    ViewTracer(gpu::Device& device, const BatchOptions& options, const DisplayOptions& display);

    /// Throws for a pass that a batch lacks.
    static uint64_t bytes_per_pixel(std::span<const Pass> passes);
    Targets make_targets(Exchange& exchange, size_t slots, size_t cameras) const;
    BatchImages images_of(const Targets& targets) const;

    /// Submits the work. `parameters` has the scene, the fields and the placed worlds.
    void draw(BatchParameters parameters, RayKernels& kernels, const Targets& targets);

private:
    bool needs_scratch() const;
    ViewImages images_at(const Targets& targets, size_t first_view) const;
    void reserve_scratch(size_t views, bool with_first_hits);
    uint32_t filter_steps() const;
    void record_sample(gpu::Commands& commands, BatchParameters parameters, RayKernels& kernels);

    gpu::Device& device_;
    const BatchOptions& options_;
    DisplayOptions display_;
    gpu::TextureSlot albedo_table_;
    gpu::Buffer first_hits_;
    gpu::Buffer lit_;
    gpu::Buffer ray_groups_;
    gpu::Buffer radiances_;
    gpu::Buffer sums_;
    gpu::Buffer meters_;
    gpu::Buffer site_places_;
    gpu::Buffer site_responses_;
    std::array<gpu::Buffer, 2> gathered_;
};

}  // namespace dewdrop::batch
