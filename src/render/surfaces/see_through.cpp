#include "render/surfaces/see_through.hpp"

#include "nearest_layer.comp.hpp"
#include "render/points/point_rasterizer.hpp"
#include "see_through.comp.hpp"

namespace dewdrop::render {

void SeeThrough::draw(gpu::Commands& commands, FrameData& frame, MeshletRasterizer& rasterizer,
                      const SceneSummary& scene, gpu::Address depth_pyramid, GlobalIllumination* illumination) {
    const uvec2 size = frame.view.size;
    const gpu::Address heads = reserve_pixels<uint32_t>(device_, heads_, size);
    commands.fill(heads_, 0, 0, sizeof(uint32_t) * pixel_count(size));
    rasterizer.draw(commands,
                    {.target = kTargetLayers,
                     .views = {&frame.view, 1},
                     .visibility = nearest_words(frame),
                     .texels = heads,
                     .occlusion = depth_pyramid != 0 ? kOcclusionCurrent : kOcclusionNone,
                     .pyramid = depth_pyramid,
                     .footprint = frame.footprint},
                    {&scene.see_through, 1});

    const Picture opaque{frame.color, size};
    const bool blurs = (scene.see_through.flags & kDrawTransmissive) != 0;
    frame.layers = {heads, rasterizer.layers(), reserve_pixels<vec2>(device_, fronts_, size),
                    blurs ? behind_.build(commands, opaque) : PicturePyramid{{opaque}, 1}};
    if (illumination) {
        commands.end_section("see_through");
        const KernelSource nearest{"surfaces/nearest_layer.comp.glsl", spirv::nearest_layer_comp};
        illumination->light_layer(commands, frame, scene.kernels->get(nearest, scene.see_through, Reads::surfaces));
    }
    frame.color = reserve_pixels<vec4>(device_, color_, size);
    for_each_pixel(commands,
                   scene.kernels->get({"surfaces/see_through.comp.glsl", spirv::see_through_comp}, scene.see_through,
                                      Reads::surfaces),
                   frame, size);
    commands.end_section("see_through");
}

}  // namespace dewdrop::render
