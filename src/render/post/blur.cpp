#include "render/post/blur.hpp"

#include "blur.comp.hpp"
#include "blur_tiles.comp.hpp"

namespace dewdrop::render {

void Blur::defocus(gpu::Commands& commands, FrameData& frame, double focus_distance, double radius) {
    run(commands, frame, {.focus_distance = float(focus_distance), .radius_at_infinity = float(radius)}, defocused_);
    commands.end_section("depth_of_field");
}

void Blur::smear(gpu::Commands& commands, FrameData& frame, gpu::Address motion) {
    run(commands, frame, {.motion = motion}, smeared_);
    commands.end_section("motion_blur");
}

void Blur::run(gpu::Commands& commands, FrameData& frame, BlurParameters parameters, gpu::Buffer& result) {
    const uvec2 size = frame.view.size, tiles = gpu::groups_for(size, kBlurTile);
    parameters.source = {frame.color, size};
    parameters.result = frame.color = reserve_pixels<vec4>(device_, result, size);
    parameters.distances = frame.gbuffer.distances;
    parameters.fronts = frame.layers.fronts;
    parameters.tiles = reserve_pixels<vec2>(device_, tiles_, tiles);
    parameters.sample_number = frame.sample_number;
    const gpu::Constants constants{parameters.motion != 0};
    for_each_pixel(commands, {spirv::blur_tiles_comp, constants}, parameters, tiles);
    for_each_pixel(commands, {spirv::blur_comp, constants}, parameters, size);
}

}  // namespace dewdrop::render
