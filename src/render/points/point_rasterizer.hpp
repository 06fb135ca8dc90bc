#pragma once

#include <span>

#include "core/source_cache.hpp"
#include "render/scene_summary.hpp"
#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Draws meshes of points and lines into a visibility buffer of their own, which starts from the triangles' depths.
/// There is no hierarchy: to skip a point costs about as much as to read it.
class PointRasterizer {
public:
    explicit PointRasterizer(gpu::Device& device) : device_(device) {}

    /// Call once a frame. Throws if there are too many to number.
    void update(std::span<const Batch* const> batches);

    /// Call once the triangles are in `frame.visibility`. It sets `frame.points`.
    void draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene);

private:
    gpu::Device& device_;
    SourceCache<const Mesh*, gpu::Buffer> influences_;
    gpu::Buffer draws_;
    gpu::Buffer words_;
    gpu::Buffer queue_;
    PointSet set_{};
};

/// For each pixel, a word with the depth of the nearest triangle, point or line.
inline gpu::Address nearest_words(const FrameData& frame) {
    return frame.points.words != 0 ? frame.points.words : frame.visibility;
}

// Each of these follows the same step for triangles, and does nothing in a frame without points or lines.
void add_points_to_gbuffer(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene);
void add_points_to_passes(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene, bool needs_light);
void add_points_to_edge_motion(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene);

}  // namespace dewdrop::render
