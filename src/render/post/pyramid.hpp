#pragma once

#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Ever smaller and more blurred copies of a picture.
class Pyramid {
public:
    explicit Pyramid(gpu::Device& device) : device_(device) {}

    /// The first level is `source` itself, and there are always two more.
    PicturePyramid build(gpu::Commands& commands, const Picture& source);

    /// A mix of every width of blur, with the energy of `source` and a quarter of its size.
    Picture glow(gpu::Commands& commands, const Picture& source);

private:
    gpu::Device& device_;
    gpu::Buffer texels_;
};

}  // namespace dewdrop::render
