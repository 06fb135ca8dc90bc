#pragma once

#include <array>
#include <span>

#include "gpu/device.hpp"
#include "render/raster/raster.h"

namespace dewdrop::render {

/// The buffers between the rasteriser's stages. They start small, and grow to what a frame turns out to need.
class Queues {
public:
    explicit Queues(gpu::Device& device);

    /// Fills in the addresses and capacities.
    void attach(RasterParameters& parameters, bool for_hardware);
    const gpu::Buffer& hardware_indices(size_t list) const { return hardware_[list].entries; }
    gpu::Address layers() const { return layers_.entries.address(); }

    /// How much of its budget the fullest queue needed in a pass. It is over 1 only if one overflowed.
    double share_of_budget(const RasterCounters& counters) const;
    /// Enlarges any queue that overflowed in a pass.
    void make_room(const RasterCounters& counters);

private:
    struct Queue {
        const char* contents;
        uint32_t entry_bytes;
        uint32_t most_entries;
        bool has_starts = false;
        uint32_t capacity = 0;
        gpu::Buffer entries;
        gpu::Buffer starts;
    };

    void fit(Queue& queue, uint64_t entries);

    gpu::Device& device_;
    Queue ranges_;
    Queue meshlets_;
    Queue large_triangles_;
    Queue layers_;
    std::array<Queue, 2> hardware_;
    gpu::Buffer hardware_starts_;
};

/// Whether a pass with these parameters had room for all that it counted.
bool fit_in_queues(const RasterCounters& counters, const RasterParameters& parameters);

}  // namespace dewdrop::render
