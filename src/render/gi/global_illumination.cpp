#include "render/gi/global_illumination.hpp"

#include "apply_light.comp.hpp"
#include "filter_light.comp.hpp"
#include "join_probes.comp.hpp"
#include "request_air.comp.hpp"
#include "request_light.comp.hpp"
#include "share_light.comp.hpp"
#include "trace/gpu/cell_table.hpp"

namespace dewdrop::render {
namespace {

/// Enough for 1920x1080; a larger view takes several waves. Each ray needs about 450 bytes.
constexpr uint32_t kMostRaysInWave = 2'600'000;
constexpr uint32_t kMostSitesInWave = 1U << 20;  // See kSiteBits.

constexpr uint32_t kAirRays = 48;

shading::precise::CameraModel camera_of(const Lens& lens) {
    return {.axes = {lens.axes[0], -lens.axes[1], lens.forward()},
            .position = lens.position,
            .type = lens.depth_range > 0 ? shading::kParallelCamera : shading::kPinholeCamera,
            .focal_length = lens.focal_lengths(),
            .principal_point = lens.principal_point,
            .image_radius = std::numeric_limits<float>::max(),
            .near = lens.near};
}

}  // namespace

void GlobalIllumination::update(const Snapshot& snapshot, const std::optional<Sun>& sun) {
    gatherer_.update(snapshot);
    sun_ = sun;
}

void GlobalIllumination::light_opaque(gpu::Commands& commands, FrameData& frame, const GatherView& view) {
    view_ = view;
    const trace::DeviceScene& scene = gatherer_.scene();
    frame.contacts = {scene.rays().view().trees, scene.opaque_batches(), view.origin - scene.origin(),
                      scene.stack_size()};
    plan_ = plan_gathers(frame.view.size, view.samples, view.is_steady, device_.info().is_gpu);
    if (frame.gbuffer.finishes == 0 && !gatherer_.has_sharp_surfaces(plan_.sharp_roughness)) plan_.sharp_roughness = 0;
    if (faces_.size() <= view.face) faces_.resize(view.face + 1);
    Face& face = faces_[view.face];
    device_.reserve(face.radiances, sizeof(vec4) * (kAirProbes + pixel_count(frame.view.size)));
    frame.gathered = {.on_opaque = reserve_pixels<uvec2>(device_, on_opaque_, frame.view.size),
                      .radiances = face.radiances.address(),
                      .smoothing = std::min(2 / std::sqrt(float(view.samples)), 1.0f)};
    if (frame.gbuffer.finishes != 0) {
        frame.gathered.on_finish = reserve_pixels<uvec2>(device_, on_finish_, frame.view.size);
        light_sites(commands, frame, face.finishes, 0, true);
    }
    if (view.farthest_air > 0) {
        frame.gathered.farthest_air = float(std::exp2(std::ceil(std::log2(view.farthest_air))));
        frame.gathered.air_rays = kAirRays;
    }
    light_sites(commands, frame, face.opaque, 0);
}

void GlobalIllumination::light_layer(gpu::Commands& commands, FrameData& frame, const gpu::Kernel& describe) {
    const uvec2 size = frame.view.size;
    frame.gathered.on_layer = reserve_pixels<uvec2>(device_, on_layer_, size);
    frame.sites.refracts = reserve_pixels<uint32_t>(device_, refracts_, size);
    FrameData layer = frame;
    layer.gbuffer = {reserve_pixels<uvec4>(device_, layer_surfaces_, size),
                     reserve_pixels<float>(device_, layer_distances_, size)};
    layer.occlusion = {};
    layer.gathered.air_rays = 0;
    for_each_pixel(commands, describe, layer, size);
    light_sites(commands, layer, faces_[view_.face].layer, frame.sites.refracts);
}

void GlobalIllumination::light_sites(gpu::Commands& commands, FrameData& frame, SiteLight& light, gpu::Address refracts,
                                     bool is_for_finishes) {
    const bool gathers = view_.sample % plan_.samples_per_gather == 0;
    frame.sites = gathers ? make_sites(frame, light) : light.map;
    if (gathers) light.principal_point = view_.lens.principal_point;
    frame.sites.shift = light.principal_point - view_.lens.principal_point;
    frame.sites.refracts = refracts;
    frame.sites.is_for_finishes = is_for_finishes;
    frame.sites.rounds = gathers ? plan_.rounds : 0;
    if (gathers || plan_.sharp_roughness > 0) gather(commands, frame);
    if (gathers) filter(commands, frame);
    light.map = frame.sites;
    for_each_pixel(commands, {spirv::apply_light_comp, gbuffer_features(frame)}, frame, frame.view.size);
    commands.end_section("gi_filter");
}

SiteMap GlobalIllumination::make_sites(const FrameData& frame, SiteLight& light) {
    using Channels = std::array<vec4, trace::kGatherChannels>;
    const uvec2 size = gpu::groups_for(frame.view.size, 2);
    return {.sites = reserve_pixels<GatherSite>(device_, light.sites, size),
            .sources = reserve_pixels<uvec2>(device_, sources_, size),
            .channels = reserve_pixels<Channels>(device_, light.channels[0], size),
            .filtered = reserve_pixels<Channels>(device_, light.channels[1], size),
            .size = size,
            .corner = half_size_corner(frame.sample_number),
            .probe_rays = plan_.probe_rays,
            .rays_per_site = plan_.rays_per_site,
            .probe_pixels = plan_.probe_pixels,
            .sharp_roughness = plan_.sharp_roughness,
            .levels_saved = plan_.levels_saved};
}

void GlobalIllumination::gather(gpu::Commands& commands, FrameData frame) {
    SiteMap& sites = frame.sites;
    const bool is_layer = sites.refracts != 0;
    trace::GatherJob job{.camera = camera_of(view_.lens),
                         .settings = {.channels = sites.channels,
                                      .radiances = frame.gathered.radiances,
                                      .sun = sun_ ? sun_->toward : vec3(0),
                                      .sun_cosine = std::cos(kSunRadius),
                                      .sun_irradiance = sun_ ? sun_->irradiance : vec3(0),
                                      .trainer_share = plan_.trainer_share,
                                      .blur = plan_.blur},
                         .bounces = view_.bounces,
                         .seed = frame.sample_number,
                         .is_for_opaque = !is_layer};

    // A site has one specular ray, and its share of a probe or else a ray for each of its pixels.
    const uint32_t rays_per_site = 1 + std::max(sites.rays_per_site, sites.sharp_roughness > 0 ? 4U : 0U);
    const uint32_t air_rays = sites.rounds > 0 ? kAirProbes * frame.gathered.air_rays : 0;
    const uint32_t most_rows = std::min(kMostRaysInWave / rays_per_site, kMostSitesInWave) / sites.size.x;
    const uint32_t rows = gpu::groups_for(sites.size.y, gpu::groups_for(sites.size.y, most_rows));
    for (sites.first_row = 0; sites.first_row < sites.size.y; sites.first_row += rows) {
        sites.row_count = std::min(rows, sites.size.y - sites.first_row);
        const uvec3 band = groups_over({sites.size.x, sites.row_count});
        if (sites.rounds > 0) {
            sites.probes = trace::empty_cell_table(device_, commands, probes_, sites.size.x * rows, view_.origin);
            commands.barrier();
            commands.dispatch({spirv::join_probes_comp, gbuffer_features(frame)}, frame, band);
        }
        for (sites.round = 0; sites.round < std::max(sites.rounds, 1U); ++sites.round) {
            sites.queue = gatherer_.open_queue(commands, sites.size.x * rows * rays_per_site + air_rays);
            commands.barrier();
            if (air_rays > 0 && sites.first_row == 0 && sites.round == 0)
                commands.dispatch({spirv::request_air_comp}, frame, groups_over({kAirColumns, kAirRows * kAirSlices}));
            commands.dispatch({spirv::request_light_comp, gbuffer_features(frame)}, frame, band);
            job.settings.round = sites.round;
            gatherer_.gather(commands, job);
        }
    }
    commands.end_section("gi_rays");
}

void GlobalIllumination::filter(gpu::Commands& commands, FrameData& frame) {
    SiteMap& sites = frame.sites;
    const auto run = [&](gpu::Spirv code) {
        for_each_pixel(commands, {code}, frame, sites.size);
        std::swap(sites.channels, sites.filtered);
    };
    run(spirv::share_light_comp);
    for (; float(sites.level) < kMostFilterLevels - sites.levels_saved; ++sites.level) run(spirv::filter_light_comp);
}

}  // namespace dewdrop::render
