#pragma once

#include <dewdrop/renderer.hpp>

#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// What an image's pixels hold, which decides how an anaglyph treats them.
enum class Contents : uint8_t {
    bytes,
    radiance,
    data,  ///< An anaglyph keeps the left eye's.
};

/// One image of a frame: where the eyes come together, and from where it is read back.
class Canvas {
public:
    Canvas(gpu::Device& device, Contents contents, uint32_t words_per_pixel)
        : device_(device), contents_(contents), words_per_pixel_(words_per_pixel) {}

    /// `eye` counts from 0 in the order of eye_models().
    void place(gpu::Commands& commands, gpu::Address image, size_t eye, const RenderOptions& options);

    /// As place(), but a lone eye is not copied, so `image` must stay as it is until it has been read.
    void show(gpu::Commands& commands, const gpu::Buffer& image, size_t eye, const RenderOptions& options);

    gpu::Extent shown() const { return {shown_, bytes_}; }

private:
    gpu::Device& device_;
    Contents contents_;
    uint32_t words_per_pixel_;
    uint64_t bytes_ = 0;
    gpu::Buffer pixels_;
    gpu::Buffer shown_;
};

}  // namespace dewdrop::render
