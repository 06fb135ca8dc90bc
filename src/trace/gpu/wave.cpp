#include "trace/gpu/wave.hpp"

#include <utility>

#include "plan_step.comp.hpp"
#include "shade_hits.comp.hpp"
#include "trace/transport/lights.h"
#include "traverse.comp.hpp"

namespace dewdrop::trace {

Wave::Wave(gpu::Device& device, const DeviceScene& scene, WaveQueues& queues)
    : device_(device), scene_(scene), queues_(queues) {
    parameters.scene = scene.view();
    parameters.world = scene.rays().view();
    constexpr uint32_t kResidentSubgroups = 4096;  // On the largest GPUs.
    parameters.resident_subgroups = device.info().is_gpu ? kResidentSubgroups : 0;
}

void Wave::reserve(uint64_t paths, uint64_t places, uint32_t steps) {
    auto next = queues_.begin();
    const auto take_for = [&](uint64_t count) {
        // In steps, since a tracer's waves grow little by little.
        const uint64_t step = std::max<uint64_t>(std::bit_ceil(count) / 8, kWaveGroupSize);
        device_.reserve(*next, (count / step + 1) * step * sizeof(vec4));
        return next++->address();
    };
    const auto take = [&] { return take_for(paths); };
    parameters.paths = {{take(), take(), take(), take()}, take()};
    parameters.next_paths = {{take(), take(), take(), take()}, take()};
    parameters.shadows = {take(), take(), take(), take()};
    parameters.hits = take();
    parameters.hit_instances = take();
    parameters.gathered = take_for(places);
    device_.reserve(counts_, steps * sizeof(StepCounts));
    parameters.counts = counts_.address();
}

void Wave::clear_counts(gpu::Commands& commands) {
    parameters.step = 0;
    commands.fill(counts_, 0);
    commands.barrier();
}

void Wave::start(gpu::Commands& commands, const gpu::Kernel& first_kernel, const gpu::Buffer& groups) {
    clear_counts(commands);
    commands.dispatch_indirect(first_kernel, parameters, groups, 0);
    commands.barrier();
}

void Wave::start(gpu::Commands& commands, const gpu::Kernel& first_kernel, uint32_t paths) {
    clear_counts(commands);
    commands.dispatch(first_kernel, parameters, {gpu::groups_for(paths, kWaveGroupSize), 1, 1});
    commands.barrier();
    if (times_each_kernel) commands.end_section("camera rays");
}

void Wave::step(gpu::Commands& commands, std::initializer_list<gpu::Kernel> shading, uint32_t camera_features) {
    std::swap(parameters.paths, parameters.next_paths);
    trace_shadows(commands);
    const bool is_first = parameters.step == 0;
    const bool may_have_camera_rays = is_first || (scene_.features() & kWithPanes) != 0;
    const uint32_t features = scene_.features() & ~kWithPanes & ~(may_have_camera_rays ? 0 : kWithCulling);
    dispatch(commands, traversal(features | (is_first ? camera_features : 0)), offsetof(StepCounts, traverse_groups),
             is_first ? "camera rays" : "bounce rays");
    for (const gpu::Kernel& kernel : shading) dispatch(commands, kernel, offsetof(StepCounts, shade_groups), "shading");
    ++parameters.step;
}

void Wave::finish_shadows(gpu::Commands& commands) {
    trace_shadows(commands);
    commands.barrier();
}

void Wave::trace_shadows(gpu::Commands& commands) {
    commands.dispatch({spirv::plan_step_comp}, parameters, {1, 1, 1});
    commands.barrier();
    if (parameters.step == 0 || parameters.settings.result != kOutputRadiance || !has_lights(parameters.scene.lights))
        return;
    commands.dispatch_indirect(traversal((scene_.features() & ~kWithCulling) | kForShadows), parameters, counts_,
                               parameters.step * sizeof(StepCounts) + offsetof(StepCounts, shadow_groups));
    // Otherwise the other rays start while the last few of these are still under way.
    if (!times_each_kernel) return;
    commands.barrier();
    commands.end_section("shadow rays");
}

gpu::Kernel Wave::shading(uint32_t task) const {
    return scene_.with_shaders("shade_hits.comp.glsl", {spirv::shade_hits_comp, {scene_.used_maps(), task}});
}

gpu::Kernel Wave::traversal(uint32_t features) const {
    constexpr uint32_t kRefillAt = 8;
    const uint32_t used_maps = (features & (kWithCutOuts | kWithPanes)) != 0 ? scene_.used_maps() : 0;
    return scene_.with_see_through_shaders(
        "traverse.comp.glsl",
        {spirv::traverse_comp, {features, scene_.stack_size(), device_.info().is_gpu ? kRefillAt : 0, used_maps}});
}

void Wave::dispatch(gpu::Commands& commands, const gpu::Kernel& kernel, size_t groups_offset,
                    std::string_view section) {
    commands.dispatch_indirect(kernel, parameters, counts_, parameters.step * sizeof(StepCounts) + groups_offset);
    commands.barrier();
    if (times_each_kernel) commands.end_section(section);
}

}  // namespace dewdrop::trace
