#include "render/surfaces/deferred.hpp"

#include "lighting.comp.hpp"
#include "materials.comp.hpp"
#include "materials_rigid.comp.hpp"

namespace dewdrop::render {

void Deferred::draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene) {
    const uvec2 size = frame.view.size;
    frame.gbuffer = {reserve_pixels<uvec4>(device_, surfaces_, size), reserve_pixels<float>(device_, distances_, size),
                     reserve_pixels<uint32_t>(device_, global_lights_, size)};
    const KernelSource materials{"surfaces/materials.comp.glsl", spirv::materials_comp, spirv::materials_rigid_comp};
    const auto evaluate = [&](const DrawSet& draws, uint32_t pixels) {
        commands.dispatch(scene.kernels->get(materials, draws, Reads::surfaces, {pixels, 0, 0}), frame,
                          groups_over(size));
    };
    const DrawSet others = scene.painted + scene.altered;
    const bool splits = others.shaders.any() && scene.plain.count > 0;
    frame.plain_ids = scene.plain_ids;
    if (splits) evaluate(scene.plain, kPlainPixels);
    evaluate(splits ? others : scene.opaque(), splits ? kOtherPixels : kAllPixels);
    commands.barrier();
    commands.end_section("materials");
    for_each_pixel(commands, {spirv::lighting_comp}, frame, size);
    commands.end_section("lighting");
}

}  // namespace dewdrop::render
