#pragma once

#include "accel/gpu/tlas_builder.hpp"
#include "batch/batch.h"
#include "batch/state/world_state.hpp"

namespace dewdrop::batch {

/// Makes the worlds of one call ready for rays: it places their bodies and cameras, and builds a TLAS for each.
class WorldPlacer {
public:
    /// Takes the memory for all of the worlds.
    WorldPlacer(gpu::Device& device, const BatchScene& scene, const BatchOptions& options, bool has_shaders);

    /// Submits the work. Only pictures have detail levels, and count for motion.
    PlacedWorlds place(const WorldState& state, const WorldState::Update& update, bool is_for_pictures);

    /// The most nodes on the way to a body.
    uint32_t depth() const { return forest_.depth(); }

private:
    /// Replaces a buffer with zeros, unless it has this size.
    void keep_zeroed(gpu::Buffer& buffer, uint64_t bytes);

    gpu::Device& device_;
    BatchScene scene_;
    const BatchOptions& options_;
    bool has_shaders_;
    accel::TlasBuilder forest_{device_};
    gpu::Buffer instances_;
    gpu::Buffer cameras_;
    gpu::Buffer moments_;
    gpu::Buffer drawn_instances_;
    gpu::Buffer drawn_cameras_;
    gpu::Buffer earlier_instances_;
    gpu::Buffer earlier_cameras_;
};

}  // namespace dewdrop::batch
