#include "render/post/temporal.hpp"

#include "edge_motion.comp.hpp"
#include "render/points/point_rasterizer.hpp"
#include "render/post/temporal.h"
#include "temporal.comp.hpp"

namespace dewdrop::render {

void TemporalFilter::find_motion(gpu::Commands& commands, FrameData frame, const SceneSummary& scene) {
    frame.passes[kPassMotion] = reserve_pixels<vec2>(device_, motion_, frame.picture_size);
    const KernelSource source{"post/edge_motion.comp.glsl", spirv::edge_motion_comp};
    for_each_pixel(commands, scene.kernel(source, Reads::positions, {0, 0, frame.resampling != 0}), frame,
                   frame.picture_size);
    add_points_to_edge_motion(commands, frame, scene);
    commands.end_section("anti_aliasing");
}

Picture TemporalFilter::blend(gpu::Commands& commands, const Picture& current, const Exposure& exposure,
                              const History* before, History& after) {
    const uvec2 size = current.size;
    const Picture history = before && before->size == size ? Picture{before->texels.address(), size} : Picture{};
    after = {device_.allocate((sizeof(vec4) + sizeof(vec2)) * pixel_count(size), gpu::Memory::transient), size};
    const uint64_t to_motion = sizeof(vec4) * pixel_count(size);
    const Picture result{after.texels.address(), size};
    for_each_pixel(commands, {spirv::temporal_comp},
                   TemporalParameters{current, history, exposure, motion_.address(), history.texels + to_motion,
                                      result.texels + to_motion, result.texels},
                   size);
    commands.end_section("anti_aliasing");
    return result;
}

}  // namespace dewdrop::render
