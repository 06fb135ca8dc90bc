#include "trace/gpu/wavefront.hpp"

#include <utility>

#include "plan_step.comp.hpp"
#include "shade_hits.comp.hpp"
#include "start_paths.comp.hpp"
#include "sum_samples.comp.hpp"
#include "trace/transport/lights.h"
#include "traverse.comp.hpp"

namespace dewdrop::trace {
namespace {

constexpr uint64_t kBytesPerPath = std::tuple_size_v<WaveQueues> * sizeof(vec4);
/// Every device can dispatch this many groups along one axis.
constexpr uint32_t kMostGroups = 65535;
constexpr uint32_t kFewestStepsPerRun = 4;
constexpr uint32_t kMostStepsPerRun = 16;

}  // namespace

WavefrontPathTracer::WavefrontPathTracer(gpu::Device& device, const GpuScene& scene, const LightTables& lights,
                                         WaveQueues& queues)
    : device_(device), scene_(scene), queues_(queues), light_arrays_(device) {
    parameters_.scene = scene.view;
    parameters_.scene.lights = lights.view(light_arrays_.placer());
    parameters_.tree = scene.tree;
    // Enough to fill the largest GPUs. Each group goes on taking rays until there are none.
    constexpr uint32_t kResidentGroups = 1024;
    parameters_.most_traverse_groups = device.info().is_gpu ? kResidentGroups : kMostGroups;
}

void WavefrontPathTracer::start(const PathSettings& settings) {
    parameters_.settings = settings;
    sums_ = device_.allocate(uint64_t{settings.width} * settings.height * 2 * sizeof(vec4));
    counts_ = device_.allocate((settings.bounces + kMaxPanes + 2 * kMostStepsPerRun) * sizeof(StepCounts));
    counts_on_host_ = device_.allocate(counts_.size(), gpu::Memory::host);
    parameters_.sums = sums_.address();
    parameters_.counts = counts_.address();
    device_.run([&](gpu::Commands& commands) { commands.fill(sums_, 0); });
    milliseconds_.clear();
    ray_counts_.clear();
}

SliceLimits WavefrontPathTracer::limits() const {
    if (!device_.info().is_gpu) return {.seconds = 0.2, .first_paths = 1U << 14, .most_paths = 1U << 18};
    // Desktops reset a GPU that is busy for two seconds, and stutter long before that.
    constexpr uint64_t kMemoryShare = 16;
    constexpr uint64_t kFirstPaths = 1U << 16;
    const uint64_t fitting = device_.info().memory_bytes / kMemoryShare / kBytesPerPath;
    return {0.05, kFirstPaths, std::clamp<uint64_t>(fitting, kFirstPaths, uint64_t{kMostGroups} * kWaveGroupSize)};
}

uint32_t WavefrontPathTracer::prepare(uint32_t /*first_sample*/) {
    // One invocation sums a pixel's samples.
    constexpr uint32_t kMostSamplesPerWave = 1024;
    return kMostSamplesPerWave;
}

void WavefrontPathTracer::reserve_queues(uint64_t paths) {
    const uint64_t capacity = std::bit_ceil(std::max<uint64_t>(paths, kWaveGroupSize));
    auto next = queues_.begin();
    const auto take = [&] {
        device_.reserve(*next, capacity * sizeof(vec4));
        return next++->address();
    };
    parameters_.paths = {{take(), take(), take(), take()}, take()};
    parameters_.next_paths = {{take(), take(), take(), take()}, take()};
    parameters_.shadows = {take(), take(), take(), take()};
    parameters_.hits = take();
    parameters_.gathered = take();
    parameters_.hit_instances = take();
}

gpu::Kernel WavefrontPathTracer::traversal(uint32_t features) const {
    constexpr uint32_t kStackGranule = 16;  // Few sizes make few pipelines.
    const uint32_t stack_size = gpu::groups_for(scene_.tree_depth + 1, kStackGranule) * kStackGranule;
    constexpr uint32_t kRefillAt = 8;
    return {spirv::traverse_comp, {features, stack_size, device_.info().is_gpu ? kRefillAt : 0}};
}

void WavefrontPathTracer::record_start(gpu::Commands& commands) {
    commands.fill(counts_, 0);
    commands.barrier();
    const uint32_t paths = parameters_.pixel_count * parameters_.sample_count;
    commands.dispatch({spirv::start_paths_comp}, parameters_, {gpu::groups_for(paths, kWaveGroupSize), 1, 1});
    commands.barrier();
    commands.end_section("camera rays");
}

void WavefrontPathTracer::record_step(gpu::Commands& commands) {
    const uint32_t step = parameters_.step;
    const auto dispatch = [&](const gpu::Kernel& kernel, size_t groups_offset, std::string_view section) {
        commands.dispatch_indirect(kernel, parameters_, counts_, step * sizeof(StepCounts) + groups_offset);
        commands.barrier();
        commands.end_section(section);
    };
    std::swap(parameters_.paths, parameters_.next_paths);
    commands.dispatch({spirv::plan_step_comp}, parameters_, {1, 1, 1});
    commands.barrier();

    const bool is_guide = parameters_.settings.result != kOutputRadiance;
    if (step > 0 && !is_guide && has_lights(parameters_.scene.lights)) {
        dispatch(traversal((scene_.features & ~kWithCulling) | kForShadows), offsetof(StepCounts, shadow_groups),
                 "shadow rays");
    }
    const bool may_have_camera_rays = step == 0 || (scene_.features & kWithPanes) != 0;
    dispatch(traversal(scene_.features & ~kWithPanes & ~(may_have_camera_rays ? 0 : kWithCulling)),
             offsetof(StepCounts, traverse_groups), step == 0 ? "camera rays" : "bounce rays");
    dispatch({spirv::shade_hits_comp, {scene_.used_maps, scene_.features & kWithInstances, is_guide}},
             offsetof(StepCounts, shade_groups), "shading");
    ++parameters_.step;
}

void WavefrontPathTracer::run(const std::function<void(gpu::Commands&)>& record) {
    for (const PassTime& section : device_.run(record).sections) milliseconds_[section.name] += section.milliseconds;
}

void WavefrontPathTracer::trace(const Slice& slice) {
    reserve_queues(slice.paths());
    parameters_.first_pixel = slice.first_pixel;
    parameters_.pixel_count = slice.pixel_count;
    parameters_.first_sample = slice.first_sample;
    parameters_.sample_count = slice.sample_count;
    parameters_.step = 0;

    const std::span<const StepCounts> counts = counts_on_host_.mapped<const StepCounts>();
    const auto has_work = [&](uint32_t step) { return counts[step].paths > 0 || counts[step].shadows > 0; };
    do {
        const uint32_t expected = expected_steps_ - std::min(parameters_.step, expected_steps_);
        run([&](gpu::Commands& commands) {
            if (parameters_.step == 0) record_start(commands);
            for (uint32_t i = std::clamp(expected, kFewestStepsPerRun, kMostStepsPerRun); i > 0; --i)
                record_step(commands);
            commands.copy(counts_, counts_on_host_, counts_.size());
        });
    } while (has_work(parameters_.step));
    run([&](gpu::Commands& commands) {
        commands.dispatch({spirv::sum_samples_comp}, parameters_,
                          {gpu::groups_for(slice.pixel_count, kWaveGroupSize), 1, 1});
        commands.barrier();
        commands.end_section("summing");
    });

    for (expected_steps_ = 0; has_work(expected_steps_); ++expected_steps_) {
        const StepCounts& step = counts[expected_steps_];
        ray_counts_["rays"] += step.paths + step.shadows;
        ray_counts_["bounce_rays"] += expected_steps_ > 0 ? step.paths : 0;
    }
}

std::vector<vec4> WavefrontPathTracer::sums() {
    std::vector<vec4> sums = device_.download<vec4>(sums_);
    for (size_t pixel = 0; pixel < sums.size() / 2; ++pixel) sums[pixel] = sums[2 * pixel];
    sums.resize(sums.size() / 2);
    return sums;
}

void WavefrontPathTracer::report(FrameStats& stats) const {
    stats.device = device_.info().name;
    for (const auto& [name, milliseconds] : milliseconds_) stats.passes.push_back({name, milliseconds});
    stats.counts.insert(ray_counts_.begin(), ray_counts_.end());
}

}  // namespace dewdrop::trace
