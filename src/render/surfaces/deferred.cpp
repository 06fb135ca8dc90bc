#include "render/surfaces/deferred.hpp"

#include "lighting.comp.hpp"
#include "lighting_contacts.comp.hpp"
#include "materials.comp.hpp"
#include "materials_rigid.comp.hpp"
#include "render/points/point_rasterizer.hpp"

namespace dewdrop::render {

void Deferred::evaluate_materials(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene,
                                  bool with_ambient_light) {
    const uvec2 size = frame.view.size;
    frame.gbuffer = {reserve_pixels<uvec4>(device_, surfaces_, size), reserve_pixels<float>(device_, distances_, size),
                     reserve_pixels<uint32_t>(device_, global_lights_, size)};
    if (((scene.all().flags | frame.points.flags) & kMaterialFinished) != 0)
        frame.gbuffer.finishes = reserve_pixels<std::array<uvec3, 2>>(device_, finishes_, size);
    const KernelSource materials{"surfaces/materials.comp.glsl", spirv::materials_comp, spirv::materials_rigid_comp};
    FrameData parameters = frame;
    parameters.builtin_ids = scene.builtin_ids;
    if (!with_ambient_light) parameters.environment.color = vec3(0);
    const auto evaluate = [&](const DrawSet& draws, uint32_t pixels) {
        commands.dispatch(scene.kernels->get(materials, draws, Reads::surfaces, {pixels, 0, 0}), parameters,
                          groups_over(size));
    };
    const DrawSet others = scene.surface_shaded + scene.masked_or_displaced;
    const bool splits = others.shaders.any() && scene.builtin.count > 0;
    if (splits) evaluate(scene.builtin, kBuiltinPixels);
    evaluate(splits ? others : scene.opaque(), splits ? kShaderPixels : kAllPixels);
    commands.barrier();
    add_points_to_gbuffer(commands, parameters, scene);
    commands.end_section("materials");
}

void Deferred::light(gpu::Commands& commands, const FrameData& frame, bool has_sized_lights) {
    gpu::Kernel kernel{spirv::lighting_comp, gbuffer_features(frame)};
    if (const ContactScene& contacts = frame.contacts; contacts.stack_size > 0)
        kernel = {spirv::lighting_contacts_comp, {kernel.constants[0], contacts.trees.tlas != 0, contacts.stack_size}};
    kernel.constants.back() = has_sized_lights;
    for_each_pixel(commands, kernel, frame, frame.view.size);
    commands.end_section("lighting");
}

}  // namespace dewdrop::render
