#include "render/raster/meshlet_rasterizer.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "cull_instances.comp.hpp"
#include "cull_instances_rigid.comp.hpp"
#include "cull_meshlets.comp.hpp"
#include "cull_meshlets_rigid.comp.hpp"
#include "hardware.frag.hpp"
#include "hardware.vert.hpp"
#include "hardware_indices.comp.hpp"
#include "large_triangles.comp.hpp"
#include "small_triangles.comp.hpp"
#include "small_triangles_rigid.comp.hpp"

namespace dewdrop::render {
namespace {

/// In one submission: three for shadows, two phases of two and the see-through one for a sample, and two phases of
/// three for AOVs.
constexpr size_t kMostSets = 14;
constexpr uint32_t kMostRounds = 256;
constexpr uint32_t kGroupsToFillGpu = 4224;

constexpr KernelSource kCullInstances{"raster/cull_instances.comp.glsl", spirv::cull_instances_comp,
                                      spirv::cull_instances_rigid_comp};
constexpr KernelSource kCullMeshlets{"raster/cull_meshlets.comp.glsl", spirv::cull_meshlets_comp,
                                     spirv::cull_meshlets_rigid_comp};
constexpr KernelSource kSmallTriangles{"raster/small_triangles.comp.glsl", spirv::small_triangles_comp,
                                       spirv::small_triangles_rigid_comp};
constexpr KernelSource kLargeTriangles{"raster/large_triangles.comp.glsl", spirv::large_triangles_comp};
constexpr KernelSource kHardwareIndices{"raster/hardware_indices.comp.glsl", spirv::hardware_indices_comp};
constexpr KernelSource kHardwareVertices{"raster/hardware.vert.glsl", spirv::hardware_vert};
constexpr KernelSource kHardwareFragments{"raster/hardware.frag.glsl", spirv::hardware_frag};

}  // namespace

MeshletRasterizer::MeshletRasterizer(gpu::Device& device)
    : device_(device), counters_(device.allocate(kMostSets * kMostRounds * sizeof(RasterCounters))) {
    slice_sizes_.fill(UINT32_MAX);
    queues_.emplace_back(device);
}

void MeshletRasterizer::begin(const SceneSummary& scene, const RasterSettings& settings) {
    if (settings.hardware && !device_.can_draw())
        fail("{} has no hardware rasteriser; use the compute one", device_.info().name);
    scene_ = scene;
    settings_ = settings;
    views_.clear();
    slices_.clear();
}

void MeshletRasterizer::draw(gpu::Commands& commands, const RasterPass& pass, std::span<const DrawSet> sets) {
    if (sets.empty() || pass.views.empty()) return commands.barrier();
    RasterParameters parameters{.geometry = scene_.geometry,
                                .views = views_.emplace_back(device_.upload(pass.views)).address(),
                                .visibility = pass.visibility,
                                .texels = pass.texels,
                                .old_pyramid = pass.old_pyramid,
                                .pyramid = pass.pyramid,
                                .view_count = uint32_t(pass.views.size()),
                                .culling = settings_.culling,
                                .occlusion = pass.occlusion,
                                .footprint = pass.footprint,
                                .far_depth = depth_of_distance(pass.views[0], pass.views[0].reach)};
    for (const View& view : pass.views) parameters.viewport = glm::max(parameters.viewport, view.size);
    while (queues_.size() < sets.size()) queues_.emplace_back(device_);

    for (uint32_t round = 0;; ++round) {
        const size_t first = slices_.size();
        for (size_t lane = 0; lane < sets.size(); ++lane) add_slice(pass.target, sets[lane], lane, round, parameters);
        if (slices_.size() == first) return;
        draw_slices(commands, std::span(slices_).subspan(first));
    }
}

void MeshletRasterizer::add_slice(uint32_t target, const DrawSet& set, size_t lane, uint32_t round,
                                  RasterParameters parameters) {
    // The lists of see-through layers are numbered by one counter, so they cannot be made in slices.
    const uint32_t smallest = target == kTargetLayers ? set.count : gpu::groups_for(set.count, kMostRounds);
    const uint32_t size = std::clamp(slice_sizes_.at(target), smallest, set.count);
    if (round * size >= set.count) return;
    const uint64_t counters = slices_.size() * sizeof(RasterCounters);
    queues_[lane].attach(parameters, settings_.hardware);
    parameters.counters = counters_.address() + counters;
    parameters.first_instance = set.first + round * size;
    parameters.instance_count = std::min(size, set.count - round * size);
    slices_.push_back({target, size, smallest, lane, set, counters, parameters, purpose_});
}

gpu::Kernel MeshletRasterizer::kernel(const KernelSource& source, const Slice& slice,
                                      std::optional<Reads> without_holes) const {
    const uint32_t group_size = kMeshletsPerGroup * device_.subgroup_size();
    if (!without_holes) {
        const uint32_t target = slice.target == kTargetShadow ? kTargetShadow : kTargetVisibility;
        return scene_.kernels->get(source, slice.set, Reads::nothing, {target, false, group_size});
    }
    const bool holes = (slice.set.flags & (slice.target == kTargetLayers ? kDrawCutOut : kDrawMayHaveHoles)) != 0;
    return scene_.kernels->get(source, slice.set, holes ? Reads::coverage : *without_holes,
                               {slice.target, holes, group_size});
}

void MeshletRasterizer::draw_slices(gpu::Commands& commands, std::span<const Slice> slices) {
    // An indirect dispatch stalls a GPU for longer than idle groups do. A software driver pays for each idle group, and
    // limits how long one may loop.
    const auto stage = [&](const KernelSource& source, size_t groups_offset, std::optional<Reads> without_holes = {}) {
        for (const Slice& slice : slices) {
            const gpu::Kernel code = kernel(source, slice, without_holes);
            if (device_.info().is_gpu) {
                commands.dispatch(code, slice.parameters, {kGroupsToFillGpu, 1, 1});
            } else {
                commands.dispatch_indirect(code, slice.parameters, counters_, slice.counters + groups_offset);
            }
        }
        commands.barrier();
    };

    for (const Slice& slice : slices) {
        // With enough instances to fill the device, each thread takes several views, and finds its draw only once.
        const uint32_t groups = gpu::groups_for(slice.parameters.instance_count, kCullGroupSize);
        const uint32_t layers = std::min(slice.parameters.view_count, gpu::groups_for(kGroupsToFillGpu, groups));
        commands.dispatch(kernel(kCullInstances, slice, {}), slice.parameters, gpu::in_rows(groups, layers));
    }
    commands.barrier();
    stage(kCullMeshlets, offsetof(RasterCounters, range_groups));
    if (settings_.hardware) {
        stage(kHardwareIndices, offsetof(RasterCounters, meshlet_groups));
        for (const Slice& slice : slices) draw_with_hardware(commands, slice);
        commands.barrier();
    } else {
        stage(kSmallTriangles, offsetof(RasterCounters, meshlet_groups), Reads::positions);
        stage(kLargeTriangles, offsetof(RasterCounters, large_groups), Reads::nothing);
    }
}

void MeshletRasterizer::draw_with_hardware(gpu::Commands& commands, const Slice& slice) {
    const gpu::Kernel vertices = kernel(kHardwareVertices, slice, Reads::positions);
    const gpu::Kernel fragments = kernel(kHardwareFragments, slice, Reads::nothing);
    for (const size_t list : {0, 1}) {
        commands.draw(
            {.vertex_code = vertices.code,
             .fragment_code = fragments.code,
             .constants = fragments.constants,
             .cull_back_faces = list == 0,
             .viewport = slice.parameters.viewport,
             .indices = queues_[slice.lane].hardware_indices(list),
             .arguments = counters_,
             .arguments_offset = slice.counters + offsetof(RasterCounters, draws) + list * sizeof(DrawArguments)},
            slice.parameters);
    }
}

RasterReport MeshletRasterizer::end(gpu::Commands& commands) {
    const uint64_t bytes = slices_.size() * sizeof(RasterCounters);
    std::ranges::fill(device_.stage(counters_, std::array{gpu::Range{0, bytes}}), std::byte{0});
    RasterReport report{slices_, device_.allocate(bytes, gpu::Memory::host)};
    commands.copy(counters_, report.counters, bytes);
    return report;
}

void MeshletRasterizer::make_room(const RasterReport& report) {
    for (size_t index = 0; index < report.slices.size(); ++index) {
        const RasterCounters& counters = report.counters.mapped<const RasterCounters>()[index];
        const Slice& slice = report.slices[index];
        Queues& queues = queues_[slice.lane];
        if (const double load = queues.share_of_budget(counters); load > 1 && slice.size > slice.smallest_size) {
            uint32_t& size = slice_sizes_.at(slice.target);
            size = std::min(size, uint32_t(slice.size / std::ceil(load)));
        } else {
            queues.make_room(counters);
        }
    }
}

bool RasterReport::is_complete() const {
    return std::ranges::equal(counters.mapped<const RasterCounters>(), slices, fit_in_queues, {},
                              &RasterSlice::parameters);
}

RasterTotals RasterReport::totals(RasterPurpose purpose) const {
    RasterTotals sums;
    for (size_t index = 0; index < slices.size(); ++index) {
        if (slices[index].purpose != purpose) continue;
        sums.meshlets += counters.mapped<const RasterCounters>()[index].meshlets;
        sums.triangles += counters.mapped<const RasterCounters>()[index].triangles;
    }
    return sums;
}

}  // namespace dewdrop::render
