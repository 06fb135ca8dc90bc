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
    for_each_pixel(commands, scene.kernel(materials, Reads::surfaces), frame, size);
    commands.end_section("materials");
    for_each_pixel(commands, {spirv::lighting_comp}, frame, size);
    commands.end_section("lighting");
}

}  // namespace dewdrop::render
