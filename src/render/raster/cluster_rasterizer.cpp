#include "render/raster/cluster_rasterizer.hpp"

#include "core/fail.hpp"
#include "cull_clusters.comp.hpp"
#include "cull_instances.comp.hpp"
#include "hardware.frag.hpp"
#include "hardware.vert.hpp"
#include "hardware_indices.comp.hpp"
#include "large_triangles.comp.hpp"
#include "small_triangles.comp.hpp"

namespace dewdrop::render {
namespace {

constexpr size_t kMostPasses = 8;
constexpr uint32_t kLargestSmallArea = 64;

bool may_have_holes(const SceneSummary& scene, const RasterPass& pass) {
    const bool includes_see_through = pass.instances.first + pass.instances.count > scene.opaque.count;
    return (scene.flags & kMaterialMasked) != 0 || (includes_see_through && pass.target != kTargetLayers);
}

}  // namespace

ClusterRasterizer::ClusterRasterizer(gpu::Device& device)
    : device_(device),
      queues_(device),
      counters_(device.allocate(kMostPasses * sizeof(RasterCounters))),
      counters_on_host_(device.allocate(counters_.size(), gpu::Memory::host)) {}

void ClusterRasterizer::begin(gpu::Commands& commands, const SceneSummary& scene, const RasterSettings& settings) {
    if (settings.hardware && !device_.can_draw())
        fail("{} has no hardware rasteriser; use the compute one", device_.info().name);
    scene_ = scene;
    settings_ = settings;
    views_.clear();
    commands.fill(counters_, 0);
}

void ClusterRasterizer::draw(gpu::Commands& commands, const RasterPass& pass) {
    if (pass.instances.count == 0 || pass.views.empty()) return;
    if (views_.size() == kMostPasses) fail("too many passes of the rasteriser in one run");
    const uint64_t counters = views_.size() * sizeof(RasterCounters);
    RasterParameters parameters{.geometry = scene_.geometry,
                                .views = views_.emplace_back(device_.upload(pass.views)).address(),
                                .counters = counters_.address() + counters,
                                .visibility = pass.visibility,
                                .texels = pass.texels,
                                .old_pyramid = pass.old_pyramid,
                                .pyramid = pass.pyramid,
                                .first_instance = pass.instances.first,
                                .instance_count = pass.instances.count,
                                .culling = settings_.culling,
                                .occlusion = pass.occlusion,
                                .footprint = pass.footprint};
    queues_.attach(parameters);
    for (const View& view : pass.views) parameters.viewport = glm::max(parameters.viewport, view.size);

    const gpu::Constants culling{pass.target == kTargetShadow ? kTargetShadow : kTargetVisibility};
    const gpu::Constants drawing{pass.target, may_have_holes(scene_, pass), kLargestSmallArea};
    const auto stage = [&](const gpu::Kernel& kernel, size_t groups_offset) {
        commands.dispatch_indirect(kernel, parameters, counters_, counters + groups_offset);
        commands.barrier();
    };

    const uint32_t groups = gpu::groups_for(pass.instances.count, kCullGroupSize);
    commands.dispatch({spirv::cull_instances_comp, culling}, parameters,
                      {std::min(groups, kGroupsPerRow), gpu::groups_for(groups, kGroupsPerRow), pass.views.size()});
    commands.barrier();
    stage({spirv::cull_clusters_comp, culling}, offsetof(RasterCounters, range_groups));
    if (settings_.hardware) {
        stage({spirv::hardware_indices_comp, culling}, offsetof(RasterCounters, cluster_groups));
        draw_with_hardware(commands, parameters, drawing, counters);
    } else {
        stage({spirv::small_triangles_comp, drawing}, offsetof(RasterCounters, cluster_groups));
        stage({spirv::large_triangles_comp, drawing}, offsetof(RasterCounters, large_groups));
    }
}

void ClusterRasterizer::draw_with_hardware(gpu::Commands& commands, const RasterParameters& parameters,
                                           const gpu::Constants& constants, uint64_t counters_offset) {
    for (const size_t list : {0, 1}) {
        commands.draw(
            {.vertex_code = spirv::hardware_vert,
             .fragment_code = spirv::hardware_frag,
             .constants = constants,
             .cull_back_faces = list == 0,
             .viewport = parameters.viewport,
             .indices = queues_.hardware_indices(list),
             .arguments = counters_,
             .arguments_offset = counters_offset + offsetof(RasterCounters, draws) + list * sizeof(DrawArguments)},
            parameters);
    }
    commands.barrier();
}

void ClusterRasterizer::end(gpu::Commands& commands) {
    commands.copy(counters_, counters_on_host_, views_.size() * sizeof(RasterCounters));
}

RasterTotals ClusterRasterizer::finish() {
    RasterTotals totals;
    for (const RasterCounters& counters : counters_on_host_.mapped<const RasterCounters>().first(views_.size())) {
        totals.complete = queues_.make_room(counters) && totals.complete;
        totals.clusters += counters.clusters;
        totals.triangles += counters.triangles;
    }
    return totals;
}

}  // namespace dewdrop::render
