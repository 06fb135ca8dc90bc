#include "trace/gpu/wavefront.hpp"

#include "core/parallel.hpp"
#include "resolve_image.comp.hpp"
#include "start_paths.comp.hpp"
#include "sum_samples.comp.hpp"

namespace dewdrop::trace {
namespace {

constexpr uint64_t kBytesPerPath = std::tuple_size_v<WaveQueues> * sizeof(vec4);
constexpr uint32_t kFewestStepsPerRun = 4;
constexpr uint32_t kMostStepsPerRun = 16;

}  // namespace

WavefrontPathTracer::WavefrontPathTracer(gpu_scene::GpuScene& shared, const DeviceScene& scene, WaveQueues& queues)
    : shared_(shared), device_(shared.device()), wave_(device_, scene, queues) {}

void WavefrontPathTracer::start(const PathSettings& settings, PixelList pixels) {
    const auto lock = shared_.lock();
    wave_.parameters.settings = settings;
    pixels_ = pixels.empty() ? gpu::Buffer() : device_.upload(pixels);
    wave_.parameters.pixels = pixels_.address();
    const uint64_t count = pixels.empty() ? uint64_t{settings.width} * settings.height : pixels.size();
    sums_ = device_.allocate(count * 2 * sizeof(vec4), gpu::Memory::transient);
    counts_on_host_ =
        device_.allocate((settings.bounces + kMaxPanes + 2 * kMostStepsPerRun) * sizeof(StepCounts), gpu::Memory::host);
    wave_.parameters.sums = sums_.address();
    device_.submit([&](gpu::Commands& commands) { commands.fill(sums_, 0); });
    milliseconds_.clear();
    ray_counts_.clear();
}

SliceLimits WavefrontPathTracer::limits() const {
    if (!device_.info().is_gpu) return {.seconds = 0.2, .first_paths = 1U << 14, .most_paths = 1U << 18};
    // Desktops reset a GPU that is busy for two seconds, and stutter long before that.
    constexpr uint64_t kMemoryShare = 16;
    constexpr uint64_t kFirstPaths = 1U << 16;
    const uint64_t fitting = device_.info().memory_bytes / kMemoryShare / kBytesPerPath;
    return {0.05, kFirstPaths,
            std::clamp<uint64_t>(fitting, kFirstPaths, uint64_t{Wave::kMostGroups} * kWaveGroupSize)};
}

uint32_t WavefrontPathTracer::prepare(uint32_t /*first_sample*/) {
    // One invocation sums a pixel's samples.
    constexpr uint32_t kMostSamplesPerWave = 1024;
    return kMostSamplesPerWave;
}

void WavefrontPathTracer::run(const std::function<void(gpu::Commands&)>& record) {
    auto lock = shared_.lock();
    const gpu::Submission submission = device_.submit(record);
    lock.unlock();
    for (const PassTime& section : submission.wait()) milliseconds_[section.name] += section.milliseconds;
}

void WavefrontPathTracer::trace(const Slice& slice) {
    const std::span<const StepCounts> counts = counts_on_host_.mapped<const StepCounts>();
    {
        const auto lock = shared_.lock();
        wave_.reserve(slice.paths(), slice.paths(), counts.size());
    }
    wave_.parameters.first_pixel = slice.first_pixel;
    wave_.parameters.pixel_count = slice.pixel_count;
    wave_.parameters.first_sample = slice.first_sample;
    wave_.parameters.sample_count = slice.sample_count;
    wave_.parameters.step = 0;

    const uint32_t task = wave_.parameters.settings.result == kOutputRadiance ? kShadePaths : kShadeGuides;
    const auto has_work = [&](uint32_t step) { return counts[step].paths > 0 || counts[step].shadows > 0; };
    do {
        const uint32_t expected = expected_steps_ - std::min(wave_.parameters.step, expected_steps_);
        run([&](gpu::Commands& commands) {
            if (wave_.parameters.step == 0) wave_.start(commands, {spirv::start_paths_comp}, slice.paths());
            for (uint32_t i = std::clamp(expected, kFewestStepsPerRun, kMostStepsPerRun); i > 0; --i)
                wave_.step(commands, {wave_.shading(task)});
            commands.copy(wave_.counts(), counts_on_host_, counts_on_host_.size());
        });
    } while (has_work(wave_.parameters.step));
    run([&](gpu::Commands& commands) {
        commands.dispatch({spirv::sum_samples_comp}, wave_.parameters,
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

void WavefrontPathTracer::resolve(const Frontier& done, Image& image) {
    const uint32_t pixels = image.width * image.height;
    auto lock = shared_.lock();
    const gpu::Buffer means = device_.allocate(sizeof(vec4) * pixels, gpu::Memory::transient);
    device_.submit([&](gpu::Commands& commands) {
        commands.dispatch({spirv::resolve_image_comp},
                          ResolveParameters{sums_.address(), means.address(), wave_.parameters.settings, pixels,
                                            wave_.parameters.pixels != 0, done.sample, done.pixel},
                          gpu::in_rows(gpu::groups_for(pixels, kWaveGroupSize)));
    });
    const gpu::Download download = device_.start_download(std::array{gpu::Extent{means, means.size()}});
    lock.unlock();
    copy_in_parallel(download.wait()[0], image.values.data());
}

void WavefrontPathTracer::report(FrameStats& stats) const {
    stats.device = device_.info().name;
    for (const auto& [name, milliseconds] : milliseconds_) stats.passes.push_back({name, milliseconds});
    stats.counts.insert(ray_counts_.begin(), ray_counts_.end());
}

}  // namespace dewdrop::trace
