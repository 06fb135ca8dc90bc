#pragma once

#include "render/gi/global_illumination.hpp"
#include "render/post/pyramid.hpp"
#include "render/raster/meshlet_rasterizer.hpp"

namespace dewdrop::render {

/// Blended and transmissive surfaces, sorted pixel by pixel.
class SeeThrough {
public:
    explicit SeeThrough(gpu::Device& device) : device_(device), behind_(device) {}

    /// Draws them over `frame.color`, which then points to the result. `depth_pyramid` may be 0.
    void draw(gpu::Commands& commands, FrameData& frame, MeshletRasterizer& rasterizer, const SceneSummary& scene,
              gpu::Address depth_pyramid, GlobalIllumination* illumination);

private:
    gpu::Device& device_;
    Pyramid behind_;
    gpu::Buffer heads_;
    gpu::Buffer fronts_;
    gpu::Buffer color_;
};

}  // namespace dewdrop::render
