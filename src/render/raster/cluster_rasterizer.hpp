#pragma once

#include <optional>
#include <vector>

#include "render/geometry/draw_table.hpp"
#include "render/raster/queues.hpp"

namespace dewdrop::render {

struct RasterSettings {
    bool hardware = false;
    bool culling = true;
};

/// One trip through the rasteriser, into any number of views at once.
struct RasterPass {
    uint32_t target = kTargetVisibility;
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
    /// The sets, none of them empty, go side by side, each through kernels and queues of its own.
    void draw(gpu::Commands& commands, const RasterPass& pass, std::span<const DrawSet> sets);
    void end(gpu::Commands& commands);

    /// Call once the run has finished.
    RasterTotals finish();

    const RasterSettings& settings() const { return settings_; }
    gpu::Address layers() const { return queues_.front().layers(); }

private:
    /// A pass whose queues would outgrow their budget is drawn some instances at a time.
    struct Slice {
        uint32_t target;
        uint32_t size;
        uint32_t smallest_size;
        size_t lane;  ///< An index into `queues_`.
        DrawSet set;
        uint64_t counters;  ///< Their offset in bytes.
        RasterParameters parameters;
    };

    /// Adds none once the set is done.
    void add_slice(uint32_t target, const DrawSet& set, size_t lane, uint32_t round, RasterParameters parameters);
    /// `without_holes` is what a kernel that draws reads of a set that has none; it is unset for one that culls.
    gpu::Kernel kernel(const KernelSource& source, const Slice& slice, std::optional<Reads> without_holes) const;
    void draw_slices(gpu::Commands& commands, std::span<const Slice> slices);
    void draw_with_hardware(gpu::Commands& commands, const Slice& slice);

    gpu::Device& device_;
    std::vector<Queues> queues_;
    gpu::Buffer counters_;
    gpu::Buffer counters_on_host_;
    std::vector<gpu::Buffer> views_;  ///< Of each pass so far.
    std::vector<Slice> slices_;
    std::array<uint32_t, 3> slice_sizes_{};  ///< By target.
    SceneSummary scene_;
    RasterSettings settings_;
};

}  // namespace dewdrop::render
