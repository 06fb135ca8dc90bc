#pragma once

#include <optional>
#include <vector>

#include "render/raster/queues.hpp"
#include "render/scene_summary.hpp"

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

/// What passes are for. Each has totals of its own.
enum class RasterPurpose : uint8_t { shadows, picture, aovs };

struct RasterTotals {
    uint64_t meshlets = 0;
    uint64_t triangles = 0;
};

/// Some of a pass's instances. A pass is drawn in several if its queues would outgrow their budget.
struct RasterSlice {
    uint32_t target;
    uint32_t size;
    uint32_t smallest_size;
    size_t lane;  ///< Which queues it uses.
    DrawSet set;
    uint64_t counters;  ///< Their offset in bytes.
    RasterParameters parameters;
    RasterPurpose purpose;
};

/// What the passes of one submission counted. Any thread may read it once that has run.
struct RasterReport {
    /// If not, a queue overflowed and geometry is missing.
    bool is_complete() const;
    RasterTotals totals(RasterPurpose purpose) const;

    std::vector<RasterSlice> slices;
    gpu::Buffer counters;  ///< On the host, for each slice.
};

/// Culls and draws the meshlets of a scene. All passes of one submission go between begin() and end().
class MeshletRasterizer {
public:
    explicit MeshletRasterizer(gpu::Device& device);

    void begin(const SceneSummary& scene, const RasterSettings& settings);
    /// It has a barrier before it touches the target, and one at its end.
    /// The sets, none of them empty, go side by side, each through kernels and queues of its own.
    void draw(gpu::Commands& commands, const RasterPass& pass, std::span<const DrawSet> sets);
    void set_purpose(RasterPurpose purpose) { purpose_ = purpose; }
    RasterReport end(gpu::Commands& commands);

    /// Enlarges the queues that overflowed, or has later passes drawn in smaller slices.
    void make_room(const RasterReport& report);

    const RasterSettings& settings() const { return settings_; }
    gpu::Address layers() const { return queues_.front().layers(); }

private:
    using Slice = RasterSlice;

    /// Adds none once the set is done.
    void add_slice(uint32_t target, const DrawSet& set, size_t lane, uint32_t round, RasterParameters parameters);
    /// `without_holes` is what a kernel that draws reads of a set that has none; it is unset for one that culls.
    gpu::Kernel kernel(const KernelSource& source, const Slice& slice, std::optional<Reads> without_holes) const;
    void draw_slices(gpu::Commands& commands, std::span<const Slice> slices);
    void draw_with_hardware(gpu::Commands& commands, const Slice& slice);

    gpu::Device& device_;
    std::vector<Queues> queues_;
    gpu::Buffer counters_;
    std::vector<gpu::Buffer> views_;  ///< Of each pass so far.
    std::vector<Slice> slices_;
    std::array<uint32_t, 3> slice_sizes_{};  ///< By target.
    SceneSummary scene_;
    RasterSettings settings_;
    RasterPurpose purpose_ = RasterPurpose::picture;
};

}  // namespace dewdrop::render
