#include "render/post/temporal.hpp"

#include "edge_motion.comp.hpp"
#include "render/post/temporal.h"
#include "temporal.comp.hpp"

namespace dewdrop::render {

Picture TemporalFilter::blend(gpu::Commands& commands, FrameData frame, const SceneSummary& scene,
                              const Exposure& exposure) {
    const uvec2 size = frame.view.size;
    if (history_.size != size) forget();
    frame.passes[kPassMotion] = reserve_pixels<vec2>(device_, motion_, size);
    for_each_pixel(commands, scene.kernel({"post/edge_motion.comp.glsl", spirv::edge_motion_comp}, Reads::positions),
                   frame, size);

    std::swap(pictures_[0], pictures_[1]);
    const Picture result{reserve_pixels<vec4>(device_, pictures_[0], size), size};
    for_each_pixel(commands, {spirv::temporal_comp},
                   TemporalParameters{{frame.color, size}, history_, exposure, motion_.address(), result.texels}, size);
    commands.end_section("anti_aliasing");
    return history_ = result;
}

}  // namespace dewdrop::render
