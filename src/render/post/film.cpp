#include "render/post/film.hpp"

#include "accumulate.comp.hpp"
#include "image/grade.hpp"
#include "meter.comp.hpp"
#include "smooth_edges.comp.hpp"
#include "tone_map.comp.hpp"

namespace dewdrop::render {
namespace {

constexpr uint32_t kMostMeteredAcross = 256;

}  // namespace

Film::Film(gpu::Device& device) : device_(device), bloom_(device), meter_(device.allocate(2 * sizeof(uint64_t))) {}

void Film::meter(gpu::Commands& commands, const Picture& sample, const DisplayOptions& display) {
    exposure_ = {display.auto_exposure ? meter_.address() : 0, std::exp2(display.exposure)};
    if (!display.auto_exposure) return;
    commands.fill(meter_, 0);
    commands.barrier();
    const uint32_t stride = gpu::groups_for(std::max(sample.size.x, sample.size.y), kMostMeteredAcross);
    for_each_pixel(commands, {spirv::meter_comp}, MeterParameters{sample, exposure_, stride},
                   gpu::groups_for(sample.size, stride));
    commands.end_section("exposure");
}

void Film::add(gpu::Commands& commands, const Picture& sample, uint32_t number, const RenderOptions& options,
               bool are_blurred) {
    radiance_ = for_display_ = sample;
    if (options.samples == 1) return;
    radiance_.texels =
        options.read_radiance || are_blurred ? reserve_pixels<vec4>(device_, radiance_sums_, sample.size) : 0;
    for_display_.texels = reserve_pixels<vec4>(device_, display_sums_, sample.size);
    for_each_pixel(
        commands, {spirv::accumulate_comp},
        AccumulateParameters{sample, exposure_, radiance_.texels, for_display_.texels, number, options.samples},
        sample.size);
    if (are_blurred) for_display_ = radiance_;
    commands.end_section("anti_aliasing");
}

const gpu::Buffer& Film::develop(gpu::Commands& commands, const Picture& source, const RenderOptions& options,
                                 bool smooth_edges) {
    ToneMapParameters mapping{
        .source = source,
        .exposure = exposure_,
        .bytes = reserve_pixels<uint32_t>(device_, bytes_, source.size),
        .unrounded = options.display.precise ? reserve_pixels<vec4>(device_, precise_, source.size) : 0,
        .grade = image::grade_of(options.display),
        .bloom = options.bloom};
    if (options.bloom > 0) {
        mapping.glow = bloom_.glow(commands, source);
        commands.end_section("bloom");
    }
    for_each_pixel(commands, {spirv::tone_map_comp}, mapping, source.size);
    commands.end_section("tone_map");
    if (!smooth_edges) return bytes_;

    const SmoothParameters smoothing{mapping.bytes, reserve_pixels<uint32_t>(device_, smoothed_bytes_, source.size),
                                     source.size};
    for_each_pixel(commands, {spirv::smooth_edges_comp}, smoothing, source.size);
    commands.end_section("anti_aliasing");
    return smoothed_bytes_;
}

}  // namespace dewdrop::render
