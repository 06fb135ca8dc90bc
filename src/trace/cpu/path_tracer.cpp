#include "trace/cpu/path_tracer.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "accel/in_place.hpp"
#include "trace/cpu/shade_batch.hpp"

namespace dewdrop::trace {

void CpuPathTracer::start(const PathSettings& settings, PixelList pixels) {
    settings_ = settings;
    pixels_ = pixels;
    sums_.assign(pixels.empty() ? size_t{settings.width} * settings.height : pixels.size(), glm::dvec4(0));
    ray_count_ = 0;
}

SliceLimits CpuPathTracer::limits() const {
    constexpr uint64_t kFirstPathsPerThread = 4096;
    return {.seconds = 0.1,
            .first_paths = kFirstPathsPerThread * tbb::this_task_arena::max_concurrency(),
            .most_paths = kNone};
}

void CpuPathTracer::trace(const Slice& slice) {
    const uint32_t pixels_per_run = std::max(PathBatch::kCapacity / slice.sample_count, 1U);
    const auto trace_one = [&](uint32_t run) {
        const uint32_t skipped = run * pixels_per_run;
        trace_run({slice.first_pixel + skipped, std::min(pixels_per_run, slice.pixel_count - skipped),
                   slice.first_sample, slice.sample_count});
    };
    tbb::parallel_for(0U, (slice.pixel_count - 1) / pixels_per_run + 1, trace_one, tbb::simple_partitioner());
}

void CpuPathTracer::trace_run(const Slice& slice) {
    CpuRays rays = rays_;
    PathBatch batch;
    const auto total = static_cast<uint32_t>(slice.paths());
    for (uint32_t first = 0; first < total; first += PathBatch::kCapacity) {
        const uint32_t count = std::min(PathBatch::kCapacity, total - first);
        const auto pixel_of = [&](uint32_t i) { return slice.first_pixel + (first + i) / slice.sample_count; };
        for (uint32_t i = 0; i < count; ++i) {
            const uint32_t pixel = pixels_.empty() ? pixel_of(i) : pixels_[pixel_of(i)];
            SET_IN_PLACE(batch.paths[i], camera_path(rays.view(), settings_, pixel,
                                                     slice.first_sample + (first + i) % slice.sample_count));
        }
        batch.start(count, settings_.most_indirect);
        if (settings_.result == kOutputRadiance) {
            finish_paths(rays, batch);
        } else {
            finish_guides(rays, batch);
        }
        for (uint32_t i = 0; i < count; ++i) sums_[pixel_of(i)] += finite_or_black(batch.paths[i].gathered);
    }
    ray_count_ += rays.count();
}

void CpuPathTracer::finish_paths(CpuRays& rays, PathBatch& batch) const {
    for (; batch.size() > 0; batch.finish_step(rays)) {
        batch.find_hits(rays);
        shade_batch(rays.view(), settings_, batch);
    }
}

void CpuPathTracer::finish_guides(CpuRays& rays, PathBatch& batch) const {
    for (; batch.size() > 0; batch.finish_step(rays)) {
        batch.find_hits(rays);
        for (uint32_t i = 0; i < batch.size(); ++i) advance_guide(rays.view(), settings_, batch.hits[i], batch.path(i));
    }
}

void CpuPathTracer::resolve(const Frontier& done, Image& image) {
    tbb::parallel_for(0U, static_cast<uint32_t>(sums_.size()), [&](uint32_t index) {
        const uvec2 pixel = pixels_.empty() ? pixel_at(settings_, index) : uvec2(index, 0);
        const uint32_t samples = std::max(done.sample + (index < done.pixel ? 1 : 0), 1U);
        const vec4 mean = vec4(sums_[index]) / static_cast<float>(samples);
        for (int channel = 0; channel < 4; ++channel) image.at(pixel.x, pixel.y)[channel] = mean[channel];
    });
}

void CpuPathTracer::report(FrameStats& stats) const {
    stats.device = "CPU";
    stats.counts["rays"] = static_cast<double>(ray_count_);
}

}  // namespace dewdrop::trace
