#include "batch/views/view_tracer.hpp"

#include <algorithm>
#include <bit>

#include "cast_shadows.comp.hpp"
#include "core/fail.hpp"
#include "develop_views.comp.hpp"
#include "filter_gathered.comp.hpp"
#include "image/grade.hpp"
#include "meter_views.comp.hpp"
#include "rasterize_views.comp.hpp"
#include "shading/ggx_albedo.hpp"
#include "trace_first_hits.comp.hpp"

namespace dewdrop::batch {
namespace {

static_assert(sizeof(BatchParameters) <= gpu::Parameters::kMaxBytes);

/// In one dispatch. Each takes up to 108 bytes of scratch images, so a small device has fewer.
constexpr size_t kMostPixels = 1 << 24;
constexpr size_t kDeviceBytesPerPixel = 4096;
/// On a GPU, so that each thread has several paths. A software driver would cut such long loops off.
constexpr uint32_t kGatherSide = 32;
constexpr float kNarrowestFootprint = 0.25f;

/// In the order of ViewImages::ids.
constexpr std::array<Pass, kIdPasses> kPassesOfIds{Pass::id, Pass::instance, Pass::part, Pass::class_id};

struct PassForm {
    ScalarType type;
    size_t channels;
};

PassForm form_of(Pass pass) {
    if (std::ranges::count(kPassesOfIds, pass) > 0) return {ScalarType::int32, 1};
    if (pass == Pass::depth) return {ScalarType::float32, 1};
    if (pass == Pass::motion) return {ScalarType::float32, 2};
    if (pass == Pass::normal || pass == Pass::albedo || pass == Pass::position) return {ScalarType::float32, 3};
    fail("a batch's passes are depth, normal, albedo, position, motion, id, instance, part and class, and no others");
}

uvec3 groups_over(const BatchParameters& parameters, uint32_t tile_side) {
    const uvec2 tiles = groups_for(parameters.size, tile_side);
    return in_rows(parameters.view_count * tiles.x * tiles.y);
}

}  // namespace

ViewTracer::ViewTracer(gpu::Device& device, const BatchOptions& options, const DisplayOptions& display)
    : device_(device), options_(options), display_(display), albedo_table_(shading::GgxAlbedo().upload(device)) {
    image::check(display);
}

uint64_t ViewTracer::bytes_per_pixel(std::span<const Pass> passes) {
    uint64_t words = 1;
    for (const Pass pass : passes) words += form_of(pass).channels;
    return words * sizeof(uint32_t);
}

ViewTracer::Targets ViewTracer::make_targets(Exchange& exchange, size_t slots, size_t cameras) const {
    const auto make = [&](ScalarType type, size_t channels) {
        std::vector<size_t> shape{slots, cameras, options_.height, options_.width};
        if (channels > 1) shape.push_back(channels);
        return exchange.make_tensor(type, std::move(shape));
    };
    Targets targets{make(ScalarType::uint8, 4)};
    for (const Pass pass : options_.passes) targets.push_back(make(form_of(pass).type, form_of(pass).channels));
    return targets;
}

BatchImages ViewTracer::images_of(const Targets& targets) const {
    BatchImages images{Tensor(targets[0])};
    for (size_t index = 1; index < targets.size(); ++index)
        images.passes.emplace(options_.passes[index - 1], targets[index]);
    return images;
}

bool ViewTracer::needs_scratch() const {
    return options_.samples > 1 || options_.global_illumination || display_.auto_exposure;
}

void ViewTracer::reserve_scratch(size_t views, bool with_first_hits) {
    const size_t pixels = views * options_.width * options_.height;
    if (with_first_hits) {
        device_.reserve(first_hits_, sizeof(uint64_t) * pixels);
        device_.reserve(ray_groups_, sizeof(uvec3));
        device_.reserve(lit_, sizeof(uint32_t) * pixels);
    }
    if (needs_scratch()) device_.reserve(radiances_, sizeof(vec4) * pixels);
    if (options_.samples > 1) device_.reserve(sums_, sizeof(vec4) * pixels);
    if (display_.auto_exposure) device_.reserve(meters_, 2 * sizeof(uint64_t) * views);
    if (!options_.global_illumination) return;
    for (gpu::Buffer* sites : {&site_places_, &site_responses_}) device_.reserve(*sites, sizeof(uvec4) * pixels);
    for (gpu::Buffer& light : gathered_) device_.reserve(light, sizeof(uvec4) * pixels);
}

ViewImages ViewTracer::images_at(const Targets& targets, size_t first_view) const {
    const auto address_in = [&](const Tensor::Storage& target) {
        return target.buffer.address() + first_view * bytes_of(target.type, std::span(target.shape).subspan(2));
    };
    const auto address_of = [&](Pass pass) -> gpu::Address {
        const auto found = std::ranges::find(options_.passes, pass);
        return found == options_.passes.end() ? 0 : address_in(*targets[1 + (found - options_.passes.begin())]);
    };
    ViewImages images{.colors = address_in(*targets[0]),
                      .depths = address_of(Pass::depth),
                      .normals = address_of(Pass::normal),
                      .albedos = address_of(Pass::albedo),
                      .positions = address_of(Pass::position),
                      .motions = address_of(Pass::motion),
                      .first_hits = first_hits_.address(),
                      .lit = lit_.address(),
                      .ray_groups = ray_groups_.address(),
                      .radiances = radiances_.address(),
                      .sums = sums_.address(),
                      .meters = meters_.address(),
                      .site_places = site_places_.address(),
                      .site_responses = site_responses_.address(),
                      .gathered = gathered_[0].address(),
                      .filtered = gathered_[1].address()};
    for (size_t index = 0; index < kIdPasses; ++index) images.ids[index] = address_of(kPassesOfIds.at(index));
    return images;
}

/// Each doubles the filter's width. It narrows as samples are added.
uint32_t ViewTracer::filter_steps() const {
    constexpr uint32_t small_side = 128;
    const int at_one_sample = std::min(options_.width, options_.height) < small_side ? 3 : 4;
    constexpr int doublings_per_step = 3;
    return std::max(at_one_sample - (int(std::bit_width(options_.samples)) - 1) / doublings_per_step, 0);
}

void ViewTracer::record_sample(gpu::Commands& commands, BatchParameters parameters, RayKernels& kernels) {
    const auto run = [&](const gpu::Kernel& kernel, uint32_t tile_side = kTileSide) {
        commands.dispatch(kernel, parameters, groups_over(parameters, tile_side));
        commands.barrier();
    };
    // Noise would mislead the meter, and only samples without it need the exposure before they are all in.
    const bool meters =
        meters_ && parameters.sample_number == (options_.global_illumination ? options_.samples - 1 : 0);
    if (meters) commands.fill(meters_, 0);
    if (first_hits_) {
        commands.fill(ray_groups_, 0);
        commands.barrier();
        run({spirv::rasterize_views_comp}, kRasterSide);
        commands.dispatch_indirect(kernels.for_opaque(spirv::trace_first_hits_comp), parameters, ray_groups_, 0);
        commands.barrier();
        run(kernels.for_opaque(spirv::cast_shadows_comp));
    }
    run(kernels.trace_views(options_.global_illumination, bool(first_hits_)));
    if (options_.global_illumination) {
        const uint32_t side = device_.info().is_gpu ? kGatherSide : kTileSide;
        run(kernels.gather_light(side), side);
        for (uint32_t step = 0; step < filter_steps(); ++step) {
            parameters.filter_step = 1 << step;
            run({spirv::filter_gathered_comp});
            std::swap(parameters.images.gathered, parameters.images.filtered);
        }
    }
    if (meters) run({spirv::meter_views_comp});
    if (needs_scratch()) run({spirv::develop_views_comp});
}

void ViewTracer::draw(BatchParameters parameters, RayKernels& kernels, const Targets& targets) {
    parameters.grade = image::grade_of(display_);
    parameters.size = {options_.width, options_.height};
    parameters.sample_count = options_.samples;
    parameters.bounces = options_.bounces;
    parameters.albedo_table = albedo_table_.index();
    parameters.gain = std::exp2(display_.exposure);
    parameters.footprint = std::max(1 / std::sqrt(float(options_.samples)), kNarrowestFootprint);

    const uint32_t views = parameters.placed.slot_count * parameters.placed.camera_count;
    const size_t most_pixels = std::min<size_t>(device_.info().memory_bytes / kDeviceBytesPerPixel, kMostPixels);
    const auto at_once =
        uint32_t(std::clamp<size_t>(most_pixels / (size_t{options_.width} * options_.height), 1, views));
    reserve_scratch(at_once, kernels.can_find_first_hits(parameters.scene));
    for (parameters.first_view = 0; parameters.first_view < views; parameters.first_view += at_once) {
        parameters.view_count = std::min(at_once, views - parameters.first_view);
        parameters.pixel_groups = groups_over(parameters, kTileSide);
        parameters.images = images_at(targets, parameters.first_view);
        for (parameters.sample_number = 0; parameters.sample_number < options_.samples; ++parameters.sample_number) {
            const auto written =
                device_.submit([&](gpu::Commands& commands) { record_sample(commands, parameters, kernels); });
            for (const auto& target : targets) target->written = written;
        }
    }
}

}  // namespace dewdrop::batch
