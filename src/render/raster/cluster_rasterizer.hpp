#pragma once

#include <vector>

#include "render/geometry/draw_table.hpp"
#include "render/raster/queues.hpp"

namespace dewdrop::render {

struct RasterSettings {
    bool hardware = false;
    bool culling = true;
};

/// One trip of some instances through the rasteriser, into any number of views at once.
struct RasterPass {
    uint32_t target = kTargetVisibility;
    DrawSet instances;
    std::span<const View> views;
    gpu::Address visibility = 0;
    gpu::Address texels = 0;
    uint32_t occlusion = kOcclusionNone;  ///< Any other needs a single view.
    gpu::Address old_pyramid = 0;
    gpu::Address pyramid = 0;
    float footprint = 1;
};

struct RasterTotals {
    bool complete = true;  ///< If not, a queue overflowed and room has been made: draw again.
    uint64_t clusters = 0;
    uint64_t triangles = 0;
};

/// Culls and draws the clusters of a scene. All passes of one run of the device go between begin() and end().
class ClusterRasterizer {
public:
    explicit ClusterRasterizer(gpu::Device& device);

    void begin(const SceneSummary& scene, const RasterSettings& settings);
    /// It has a barrier before it touches the target, and one at its end.
    void draw(gpu::Commands& commands, const RasterPass& pass);
    void end(gpu::Commands& commands);

    /// Call once the run has finished.
    RasterTotals finish();

    const RasterSettings& settings() const { return settings_; }
    gpu::Address layers() const { return queues_.layers(); }

private:
    /// A pass whose queues would outgrow their budget is drawn some instances at a time.
    struct Slice {
        uint32_t target;
        uint32_t size;
        uint32_t smallest_size;
    };

    void draw_slice(gpu::Commands& commands, const RasterPass& pass, RasterParameters parameters);
    void draw_with_hardware(gpu::Commands& commands, const RasterParameters& parameters, gpu::Spirv vertices,
                            const gpu::Kernel& fragments, uint64_t counters_offset);

    gpu::Device& device_;
    Queues queues_;
    gpu::Buffer counters_;
    gpu::Buffer counters_on_host_;
    std::vector<gpu::Buffer> views_;  ///< Of each pass so far.
    std::vector<Slice> slices_;
    std::array<uint32_t, 3> slice_sizes_{};  ///< By target.
    SceneSummary scene_;
    RasterSettings settings_;
};

}  // namespace dewdrop::render
