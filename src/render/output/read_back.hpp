#pragma once

#include <dewdrop/renderer.hpp>

#include "gpu_scene/gpu_scene.hpp"

namespace dewdrop::render {

// Pieces and extents are in the order of FrameImages::wanted_by().

/// A frame with room for the images that `options` asks for. Fresh memory is slow to touch, so this is best done while
/// the device is still drawing.
Frame blank_frame(const RenderOptions& options);
void fill_images(Frame& frame, const gpu::Pieces& pieces);

struct KeptPicture {
    gpu::Buffer pixels;  ///< They are at its start.
    glm::uvec2 size{0};
};

/// Nothing unless the images have a picture, and are on that scene's device.
std::optional<KeptPicture> picture_on(const gpu_scene::GpuScene& scene, const DeviceImages* images);

/// Copies images to memory of their own on the device. Call it with the scene's lock held.
std::shared_ptr<const DeviceImages> keep_on_device(std::shared_ptr<gpu_scene::GpuScene> scene,
                                                   std::span<const gpu::Extent> images, const RenderOptions& options);

}  // namespace dewdrop::render
