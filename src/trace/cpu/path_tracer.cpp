#include "trace/cpu/path_tracer.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace dewdrop::trace {

void CpuPathTracer::start(const PathSettings& settings) {
    settings_ = settings;
    sums_.assign(size_t{settings.width} * settings.height, glm::dvec4(0));
    ray_count_ = 0;
}

SliceLimits CpuPathTracer::limits() const {
    constexpr uint64_t kFirstPathsPerThread = 4096;
    return {.seconds = 0.1,
            .first_paths = kFirstPathsPerThread * tbb::this_task_arena::max_concurrency(),
            .most_paths = kNone};
}

void CpuPathTracer::trace(const Slice& slice) {
    constexpr uint32_t kPathsPerTask = 512;
    const uint32_t grain = std::max(kPathsPerTask / slice.sample_count, 1U);
    const tbb::blocked_range<uint32_t> pixels(slice.first_pixel, slice.first_pixel + slice.pixel_count, grain);
    tbb::parallel_for(
        pixels,
        [&](const tbb::blocked_range<uint32_t>& run) {
            trace_run({run.begin(), static_cast<uint32_t>(run.size()), slice.first_sample, slice.sample_count});
        },
        tbb::simple_partitioner());
}

void CpuPathTracer::trace_run(const Slice& slice) {
    CpuRays rays = rays_;
    const auto total = static_cast<uint32_t>(slice.paths());
    for (uint32_t first = 0; first < total; first += kPacketSize) {
        const uint32_t count = std::min(kPacketSize, total - first);
        std::array<Path, kPacketSize> paths;
        std::array<uint32_t, kPacketSize> pixels;
        for (uint32_t i = 0; i < count; ++i) {
            pixels[i] = slice.first_pixel + (first + i) / slice.sample_count;
            paths[i] =
                camera_path(rays.view(), settings_, pixels[i], slice.first_sample + (first + i) % slice.sample_count);
        }
        std::array<Intersection, kPacketSize> hits;
        if (uses_packets_ && count == kPacketSize) {
            rays.closest(paths, hits);
        } else {
            for (uint32_t i = 0; i < count; ++i) hits[i] = rays.closest(paths[i]);
        }
        for (uint32_t i = 0; i < count; ++i) {
            if (settings_.result == kOutputRadiance) {
                finish_path(rays, hits[i], paths[i]);
            } else {
                finish_guide(rays, hits[i], paths[i]);
            }
            sums_[pixels[i]] += finite_or_black(paths[i].gathered);
        }
    }
    ray_count_ += rays.count();
}

[[gnu::flatten]] void CpuPathTracer::finish_path(CpuRays& rays, Intersection hit, Path& path) const {
    while (true) {
        const uint32_t key = coverage_key(path);
        const ShadowRay shadow = advance_path(rays.view(), settings_, hit, path);
        gather(path, rays.arriving(shadow, hit, key));
        if (!is_alive(path)) return;
        hit = rays.closest(path);
    }
}

void CpuPathTracer::finish_guide(CpuRays& rays, Intersection hit, Path& path) const {
    for (advance_guide(rays.view(), settings_, hit, path); is_alive(path);
         advance_guide(rays.view(), settings_, hit, path)) {
        hit = rays.closest(path);
    }
}

void CpuPathTracer::report(FrameStats& stats) const {
    stats.device = "CPU";
    stats.counts["rays"] = static_cast<double>(ray_count_);
}

}  // namespace dewdrop::trace
