#include "render/resampling/resampler.hpp"

#include "resample.comp.hpp"

namespace dewdrop::render {

Picture Resampler::add_face(gpu::Commands& commands, const FrameData& frame, uint32_t sample_count) {
    const Picture result{reserve_pixels<vec4>(device_, picture_, frame.picture_size), frame.picture_size};
    const ResampleParameters parameters{
        frame.view, frame.resampling, {frame.color, frame.view.size}, result.texels, float(sample_count)};
    for_each_pixel(commands, {spirv::resample_comp}, parameters, result.size);
    commands.end_section("resampling");
    return result;
}

}  // namespace dewdrop::render
