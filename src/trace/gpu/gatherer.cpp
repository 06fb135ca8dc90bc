#include "trace/gpu/gatherer.hpp"

#include "choose_trainers.comp.hpp"
#include "collect_gather.comp.hpp"
#include "link_hits.comp.hpp"
#include "start_gather.comp.hpp"
#include "start_rays.comp.hpp"
#include "trace/gpu/cell_table.hpp"
#include "train_cache.comp.hpp"

namespace dewdrop::trace {
namespace {

constexpr float kLeastRoughness = 0.7f;
/// Crossing a pane takes a step, but is no bounce.
constexpr uint32_t kStepsForPanes = 2;
/// Enough to leave the cache until a ray is through both walls of a cup.
constexpr uint32_t kCachedStepsWithGlass = 4;

}  // namespace

RequestQueue Gatherer::open_queue(gpu::Commands& commands, uint32_t most_rays) {
    most_rays_ = most_rays;
    device_.reserve(requests_, most_rays * sizeof(GatherRequest));
    device_.reserve(counts_, sizeof(GatherCounts));
    commands.fill(counts_, 0);
    return {requests_.address(), counts_.address()};
}

void Gatherer::gather(gpu::Commands& commands, const GatherJob& job) {
    const auto reserve = [&](gpu::Buffer& buffer, uint64_t bytes) {
        device_.reserve(buffer, bytes);
        return buffer.address();
    };
    Wave wave(device_, scene_, queues_);
    wave.times_each_kernel = false;
    WaveParameters& parameters = wave.parameters;
    parameters.settings = {.camera = shading::relative_to(job.camera, scene_.origin()),
                           .bounces = job.bounces,
                           .seed = job.seed,
                           .least_roughness = kLeastRoughness * job.settings.blur};
    // The caller draws the highlights of balls and suns.
    parameters.scene.lights.hittable_shapes = parameters.scene.lights.hittable_panels;
    parameters.scene.lights.hittable_suns = 0;
    const CellTable cache = empty_cell_table(device_, commands, cache_, most_rays_, scene_.origin());
    const uint32_t cached_steps = scene_.has_see_through() ? kCachedStepsWithGlass : 1;
    parameters.gather = {.settings = job.settings,
                         .queue = {requests_.address(), counts_.address()},
                         .rays = reserve(rays_, most_rays_ * sizeof(GatherRay)),
                         .cache = cache,
                         .cache_sums = reserve(cache_sums_, cache.capacity * sizeof(uvec4)),
                         .trainers = reserve(trainers_, most_rays_ * sizeof(uint32_t)),
                         .going_on = reserve(going_on_, most_rays_ * sizeof(uint32_t)),
                         .last_cached_step = job.bounces > 1 ? cached_steps : 0};
    trace(commands, wave, job);

    for (const uint32_t adds : {0, 1}) {
        commands.dispatch_indirect({spirv::train_cache_comp, {adds}}, parameters, counts_,
                                   offsetof(GatherCounts, trainer_groups));
        commands.barrier();
    }
    commands.dispatch_indirect({spirv::collect_gather_comp}, parameters, counts_,
                               offsetof(GatherCounts, request_groups));
    commands.barrier();
}

void Gatherer::trace(gpu::Commands& commands, Wave& wave, const GatherJob& job) const {
    const bool has_panes = (scene_.features() & kWithPanes) != 0;
    const uint32_t steps = 1 + job.bounces + (has_panes ? kStepsForPanes : 0);
    wave.reserve(most_rays_, uint64_t{kPlacesPerRay} * most_rays_, steps + 2);
    wave.start(commands, {spirv::start_gather_comp}, counts_);
    const uint32_t maps = scene_.used_maps();
    const gpu::Kernel start{spirv::start_rays_comp, {maps, scene_.has_solid_glass()}};
    wave.step(commands, {scene_.with_shaders("start_rays.comp.glsl", start)},
              job.is_for_opaque && scene_.has_see_through() ? kPastSeeThrough : 0);

    const gpu::Kernel link = scene_.with_shaders("link_hits.comp.glsl", {spirv::link_hits_comp, {maps}});
    const gpu::Kernel shade = wave.shading(kShadeGather);
    for (uint32_t step = 1; step < steps; ++step) {
        if (step <= wave.parameters.gather.last_cached_step) {
            wave.step(commands, {link, {spirv::choose_trainers_comp}, shade});
        } else {
            wave.step(commands, {shade});
        }
    }
    if (has_panes) wave.finish_shadows(commands);
}

}  // namespace dewdrop::trace
