#include "render/raster/cluster_rasterizer.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "cull_clusters.comp.hpp"
#include "cull_clusters_rigid.comp.hpp"
#include "cull_instances.comp.hpp"
#include "cull_instances_rigid.comp.hpp"
#include "hardware.frag.hpp"
#include "hardware.vert.hpp"
#include "hardware_indices.comp.hpp"
#include "large_triangles.comp.hpp"
#include "small_triangles.comp.hpp"
#include "small_triangles_rigid.comp.hpp"

namespace dewdrop::render {
namespace {

constexpr size_t kMostPasses = 8;
constexpr uint32_t kMostSlices = 256;
constexpr uint32_t kGroupsToFillGpu = 4224;

constexpr KernelSource kCullInstances{"raster/cull_instances.comp.glsl", spirv::cull_instances_comp,
                                      spirv::cull_instances_rigid_comp};
constexpr KernelSource kCullClusters{"raster/cull_clusters.comp.glsl", spirv::cull_clusters_comp,
                                     spirv::cull_clusters_rigid_comp};
constexpr KernelSource kSmallTriangles{"raster/small_triangles.comp.glsl", spirv::small_triangles_comp,
                                       spirv::small_triangles_rigid_comp};
constexpr KernelSource kLargeTriangles{"raster/large_triangles.comp.glsl", spirv::large_triangles_comp};
constexpr KernelSource kHardwareIndices{"raster/hardware_indices.comp.glsl", spirv::hardware_indices_comp};
constexpr KernelSource kHardwareVertices{"raster/hardware.vert.glsl", spirv::hardware_vert};
constexpr KernelSource kHardwareFragments{"raster/hardware.frag.glsl", spirv::hardware_frag};

bool may_have_holes(const RasterPass& pass) {
    return (pass.instances.flags & (pass.target == kTargetLayers ? kDrawCutOut : kDrawMayHaveHoles)) != 0;
}

}  // namespace

ClusterRasterizer::ClusterRasterizer(gpu::Device& device)
    : device_(device),
      queues_(device),
      counters_(device.allocate(kMostPasses * kMostSlices * sizeof(RasterCounters))),
      counters_on_host_(device.allocate(counters_.size(), gpu::Memory::host)) {
    slice_sizes_.fill(UINT32_MAX);
}

void ClusterRasterizer::begin(const SceneSummary& scene, const RasterSettings& settings) {
    if (settings.hardware && !device_.can_draw())
        fail("{} has no hardware rasteriser; use the compute one", device_.info().name);
    scene_ = scene;
    settings_ = settings;
    views_.clear();
    slices_.clear();
}

void ClusterRasterizer::draw(gpu::Commands& commands, const RasterPass& pass) {
    if (pass.instances.count == 0 || pass.views.empty()) return commands.barrier();
    if (views_.size() == kMostPasses) fail("too many passes of the rasteriser in one run");
    RasterParameters parameters{.geometry = scene_.geometry,
                                .views = views_.emplace_back(device_.upload(pass.views)).address(),
                                .visibility = pass.visibility,
                                .texels = pass.texels,
                                .old_pyramid = pass.old_pyramid,
                                .pyramid = pass.pyramid,
                                .culling = settings_.culling,
                                .occlusion = pass.occlusion,
                                .footprint = pass.footprint};
    queues_.attach(parameters, settings_.hardware);
    for (const View& view : pass.views) parameters.viewport = glm::max(parameters.viewport, view.size);

    // The lists of see-through layers are numbered by one counter, so they cannot be made in slices.
    const uint32_t smallest =
        pass.target == kTargetLayers ? pass.instances.count : gpu::groups_for(pass.instances.count, kMostSlices);
    const uint32_t size = std::clamp(slice_sizes_.at(pass.target), smallest, pass.instances.count);
    for (uint32_t done = 0; done < pass.instances.count; done += size) {
        parameters.first_instance = pass.instances.first + done;
        parameters.instance_count = std::min(size, pass.instances.count - done);
        draw_slice(commands, pass, parameters);
        slices_.push_back({pass.target, size, smallest});
    }
}

void ClusterRasterizer::draw_slice(gpu::Commands& commands, const RasterPass& pass, RasterParameters parameters) {
    const uint64_t counters = slices_.size() * sizeof(RasterCounters);
    device_.write(counters_, std::array<std::byte, sizeof(RasterCounters)>{}, counters);
    parameters.counters = counters_.address() + counters;

    const uint32_t group_size = kClustersPerGroup * device_.subgroup_size();
    const bool holes = may_have_holes(pass);
    const auto culling = [&](const KernelSource& source) {
        return scene_.kernels->get(
            source, pass.instances, Reads::nothing,
            {pass.target == kTargetShadow ? kTargetShadow : kTargetVisibility, false, group_size});
    };
    const auto drawing = [&](const KernelSource& source, Reads without_holes) {
        return scene_.kernels->get(source, pass.instances, holes ? Reads::coverage : without_holes,
                                   {pass.target, holes, group_size});
    };
    // An indirect dispatch stalls a GPU for longer than idle groups do. A software driver pays for each idle group, and
    // limits how long one may loop.
    const auto stage = [&](const gpu::Kernel& kernel, size_t groups_offset) {
        if (device_.info().is_gpu) {
            commands.dispatch(kernel, parameters, {kGroupsToFillGpu, 1, 1});
        } else {
            commands.dispatch_indirect(kernel, parameters, counters_, counters + groups_offset);
        }
        commands.barrier();
    };

    commands.dispatch(culling(kCullInstances), parameters,
                      gpu::in_rows(gpu::groups_for(parameters.instance_count, kCullGroupSize), pass.views.size()));
    commands.barrier();
    stage(culling(kCullClusters), offsetof(RasterCounters, range_groups));
    if (settings_.hardware) {
        stage(culling(kHardwareIndices), offsetof(RasterCounters, cluster_groups));
        draw_with_hardware(commands, parameters, drawing(kHardwareVertices, Reads::positions).code,
                           drawing(kHardwareFragments, Reads::nothing), counters);
    } else {
        stage(drawing(kSmallTriangles, Reads::positions), offsetof(RasterCounters, cluster_groups));
        stage(drawing(kLargeTriangles, Reads::nothing), offsetof(RasterCounters, large_groups));
    }
}

void ClusterRasterizer::draw_with_hardware(gpu::Commands& commands, const RasterParameters& parameters,
                                           gpu::Spirv vertices, const gpu::Kernel& fragments,
                                           uint64_t counters_offset) {
    for (const size_t list : {0, 1}) {
        commands.draw(
            {.vertex_code = vertices,
             .fragment_code = fragments.code,
             .constants = fragments.constants,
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
    commands.copy(counters_, counters_on_host_, slices_.size() * sizeof(RasterCounters));
}

RasterTotals ClusterRasterizer::finish() {
    RasterTotals totals;
    for (size_t index = 0; index < slices_.size(); ++index) {
        const RasterCounters& counters = counters_on_host_.mapped<const RasterCounters>()[index];
        const auto [target, size, smallest] = slices_[index];
        if (const double load = queues_.share_of_budget(counters); load > 1 && size > smallest) {
            slice_sizes_.at(target) = std::min(slice_sizes_.at(target), uint32_t(size / std::ceil(load)));
            totals.complete = false;
        } else {
            totals.complete = queues_.make_room(counters) && totals.complete;
        }
        totals.clusters += counters.clusters;
        totals.triangles += counters.triangles;
    }
    return totals;
}

}  // namespace dewdrop::render
