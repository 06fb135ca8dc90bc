#include "render/occlusion/ambient_occlusion.hpp"

#include "occlusion_blur.comp.hpp"
#include "occlusion_horizons.comp.hpp"
#include "occlusion_points.comp.hpp"
#include "occlusion_points_rigid.comp.hpp"

namespace dewdrop::render {

void AmbientOcclusion::draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene, float radius) {
    const uvec2 size = gpu::groups_for(frame.view.size, 2);
    frame.occlusion = {.distances = reserve_pixels<float>(device_, distances_, size),
                       .normals = reserve_pixels<uint32_t>(device_, normals_, size),
                       .noisy = reserve_pixels<float>(device_, noisy_, size),
                       .access = reserve_pixels<float>(device_, access_, size),
                       .size = size,
                       .corner = half_size_corner(frame.sample_number),
                       .radius = radius};
    const KernelSource points{"occlusion/occlusion_points.comp.glsl", spirv::occlusion_points_comp,
                              spirv::occlusion_points_rigid_comp};
    for_each_pixel(commands, scene.kernel(points, Reads::positions), frame, size);
    for_each_pixel(commands, {spirv::occlusion_horizons_comp}, frame, size);
    for_each_pixel(commands, {spirv::occlusion_blur_comp}, frame, size);
    commands.end_section("ambient_occlusion");
}

}  // namespace dewdrop::render
