#include "render/frames/frame_recorder.hpp"

#include <chrono>
#include <utility>

#include "core/fail.hpp"
#include "render/eyes.hpp"
#include "render/output/read_back.hpp"
#include "render/shaders/moment.hpp"
#include "render/surfaces/debug_view.hpp"
#include "scene/stage/shutter.hpp"
#include "shading/ggx_albedo.hpp"

namespace dewdrop::render {
namespace {

constexpr size_t kMostViews = 16;
constexpr uint32_t kTemporalSamples = 8;
/// Pixels. Textures are filtered more narrowly as samples get closer together, down to this.
constexpr float kNarrowestFootprint = 0.4f;

double milliseconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

FrameRecorder::FrameRecorder(std::shared_ptr<GpuScene> scene, const WarningHandler& on_warning)
    : gpu_scene_(std::move(scene)),
      device_(gpu_scene_->device()),
      on_warning_(on_warning),
      albedo_table_(shading::GgxAlbedo().upload(device_)),
      emitters_(device_, on_warning) {}

ViewState& FrameRecorder::view(uint32_t number) {
    auto found = std::ranges::find_if(views_, [&](const auto& known) { return known.first == number; });
    if (found == views_.end()) found = views_.emplace(views_.begin(), number, ViewState(device_, on_warning_));
    views_.splice(views_.begin(), views_, found);
    if (views_.size() > kMostViews) views_.pop_back();
    return found->second;
}

RecordedFrame FrameRecorder::record(const FrameJob& job, bool is_second_try) {
    const auto start = std::chrono::steady_clock::now();
    const uint64_t bytes_before = device_.bytes_uploaded();
    validate_shutter(*job.snapshot);
    whole_job_ = job_ = &job;
    is_bare_ = false;
    view_ = &view(job.options.view);
    recorded_ = {.known = {.device = device_.info().name}};
    waiting_ms_ = 0;
    prepare();
    has_catchers_ = (scene_.all().flags & kDrawShadowCatcher) != 0;
    checks_each_step_ = has_outgrown_queues() || is_second_try;
    try {
        // A queue that overflows has grown by the next try.
        while (checks_each_step_ && !submit([&](gpu::Commands& commands) { draw_shadows(commands); })) continue;
        for (size_t eye = 0; eye < lenses_.eyes.size(); ++eye) {
            while (!submit_eye(eye)) continue;
        }
        record_images();
    } catch (...) {
        view_->shadows.invalidate_all();  // Nothing will check what was drawn of them.
        throw;
    }
    view_->shadows.mark_drawn();
    shown_job_ = {};

    constexpr double bytes_per_megabyte = 1e6;
    std::map<std::string, double>& counts = recorded_.known.counts;
    counts["device_memory_mb"] = double(device_.memory_in_use()) / bytes_per_megabyte;
    counts["uploaded_mb"] = double(device_.bytes_uploaded() - bytes_before) / bytes_per_megabyte;
    counts["cpu_ms"] = milliseconds_since(start) - waiting_ms_;
    return std::exchange(recorded_, {});
}

void FrameRecorder::recover_from(const RecordedFrame& frame) {
    for (auto& [number, view] : views_) view.shadows.invalidate_all();
    for (const FrameStep& step : frame.steps) {
        rasterizer_.make_room(step.raster);
        particles_.make_room(step.particles);
    }
}

void FrameRecorder::prepare() {
    const Snapshot &snapshot = *job_->snapshot, &before = *options().motion_from;
    view_->show(gpu_scene_->world_of(snapshot, Use::raster, view_->world()), snapshot.time);
    World& world = *view_->world();
    const bool shows_motion =
        job_->is_temporal() || has_shutter() || std::ranges::count(options().passes, Pass::motion) > 0;
    const DrawTable& draws = world.draws(shows_motion ? before.drawables : nullptr);
    kernels_.set_shaders(draws.shaders);
    scene_ = {draws.summary, &kernels_};
    points_.update(draws.points_and_lines);
    environment_.update(snapshot.environment);
    if (options().global_illumination) {
        if (!illumination()) illumination().emplace(*gpu_scene_, on_warning_);
        illumination()->update(snapshot, environment_.sun());
    }

    const Camera& camera = snapshot.camera;
    Bounds bounds;
    double clearance = std::numeric_limits<double>::infinity();
    for (const Bounds& box : world.regions(snapshot.time)) {
        if (box.empty()) continue;
        bounds.include(box);
        clearance = std::min(clearance, glm::distance(camera.position, glm::clamp(camera.position, box.min, box.max)));
    }
    lenses_ = {device_, snapshot, options(), bounds};

    const Moment moment = moment_of(snapshot.time, lenses_.middle);
    gpu_scene_->resources().shaders().set_moments(moment, moment_of(before.time, lenses_.middle_before));
    view_->set_moment(moment);
    prepare_lights(bounds, clearance);
    emitters_.update(snapshot.effects, snapshot.time, lenses_.middle.position);
    for (const std::vector<EyeFace>& faces : lenses_.eyes) {
        while (view_->faces.size() < faces.size()) view_->faces.emplace_back(device_);
    }
    recorded_.known.counts = {{"particles_left_out", emitters_.left_out()},
                              {"scene_triangles", scene_.triangles},
                              {"lights", lights_.set().count},
                              {"samples", options().samples},
                              {"shadow_maps_drawn", view_->shadows.stale_count()}};
}

void FrameRecorder::prepare_lights(const Bounds& bounds, double clearance) {
    const Snapshot& snapshot = *job_->snapshot;
    const double eye_offset = options().stereo == Stereo::off ? 0 : snapshot.camera.eye_distance / 2;
    const double aperture = lenses_.aperture_radius;
    const double shear = (eye_offset > 0 ? eye_offset / snapshot.camera.convergence : 0) +
                         (aperture > 0 ? aperture / lenses_.focus_distance : 0);
    const CascadeTarget target{lenses_.middle, eye_offset + aperture,   shear, bounds,
                               clearance,      lenses_.sees_past_middle};
    lights_.update({snapshot.lights, environment_.sun()}, lenses_.all(), target, options(), view_->shadows);
    const bool only_glows =
        snapshot.lights.empty() && environment_.is_dark() && (scene_.all().flags & kDrawEmissive) != 0;
    if (only_glows && !options().global_illumination && !std::exchange(has_warned_, true)) {
        warn(on_warning_,
             "only emissive surfaces light this scene, and without global illumination they light nothing "
             "else; turn that on, or add a light or an environment");
    }
}

bool FrameRecorder::has_outgrown_queues() {
    const glm::dvec3 load(scene_.triangles, scene_.all().count, pixel_count(lenses_.size));
    const bool has_doubled = glm::any(glm::greaterThan(load, 2.0 * largest_load_));
    largest_load_ = glm::max(largest_load_, load);
    return has_doubled;
}

void FrameRecorder::record_images() {
    const std::vector<gpu::Extent> images = images_.wanted_by(options());
    if (options().keep_on_device) {
        recorded_.kept_images = keep_on_device(gpu_scene_, images, options());
    } else if (!images.empty()) {
        recorded_.images = device_.start_download(images);
    }
}

bool FrameRecorder::submit(const std::function<void(gpu::Commands&)>& record) {
    RasterReport raster;
    particle_report_ = {};
    const gpu::Submission submission = device_.submit([&](gpu::Commands& commands) {
        rasterizer_.begin(scene_, {options().rasterizer == Rasterizer::hardware, options().culling});
        record(commands);
        raster = rasterizer_.end(commands);
    });
    FrameStep step{submission, std::move(raster), std::move(particle_report_)};
    const auto start = std::chrono::steady_clock::now();
    const bool must_repeat = checks_each_step_ && !step.is_complete();
    waiting_ms_ += milliseconds_since(start);
    if (must_repeat) {
        rasterizer_.make_room(step.raster);
        particles_.make_room(step.particles);
    } else {
        recorded_.steps.push_back(std::move(step));
    }
    return !must_repeat;
}

/// It first places the crowds, which cast shadows too.
void FrameRecorder::draw_shadows(gpu::Commands& commands) {
    const Snapshot &snapshot = *job_->snapshot, &before = *options().motion_from;
    view_->world()->place_crowds(commands, snapshot.time, before.crowds.empty() ? snapshot.time : before.time);
    rasterizer_.set_purpose(RasterPurpose::shadows);
    if (view_->shadows.stale_count() > 0) view_->shadows.draw(commands, rasterizer_, scene_);
}

void FrameRecorder::show(Snapshot snapshot, std::shared_ptr<const Snapshot> motion_from, bool is_bare) {
    shown_job_ = *whole_job_;
    shown_job_.snapshot = std::make_shared<const Snapshot>(std::move(snapshot));
    shown_job_.options.motion_from = motion_from ? std::move(motion_from) : shown_job_.snapshot;
    job_ = &shown_job_;
    is_bare_ = is_bare;
    prepare();
    while (!submit([&](gpu::Commands& commands) { draw_shadows(commands); })) continue;
    view_->shadows.mark_drawn();
}

/// Sets the scene and the lenses for a sample. Returns false as submit() does.
bool FrameRecorder::show_sample(size_t eye, uint32_t number, const SamplePlace& place) {
    if (shows_others()) {
        const Snapshot& whole = *whole_job_->snapshot;
        const Snapshot instant = has_shutter() ? instant_of(whole, place.in_shutter) : whole;
        if (has_catchers_) {
            show(catchers_.bare(instant), nullptr, true);
            lenses_.look_through(place.in_aperture);
        }
        for (size_t face = 0; has_catchers_ && face < lenses_.eyes[eye].size(); ++face) {
            if (!submit([&](gpu::Commands& commands) { light_sample(commands, eye, face, number, place.in_pixel); }))
                return false;
        }
        const double start = place.in_shutter - 0.5 / options().samples;
        show(instant, has_shutter() ? std::make_shared<const Snapshot>(instant_of(whole, start))
                                    : whole_job_->options.motion_from);
    }
    lenses_.look_through(place.in_aperture);
    return true;
}

bool FrameRecorder::submit_eye(size_t eye) {
    const bool is_temporal = job_->is_temporal();
    const std::vector<SamplePlace> places =
        plan_samples(is_temporal ? kTemporalSamples : options().samples, blurs() && !is_temporal);
    for (uint32_t number = 0; number < options().samples; ++number) {
        const SamplePlace& place = places[is_temporal ? job_->number % kTemporalSamples : number];
        if (!show_sample(eye, number, place)) return false;
        const size_t faces = lenses_.eyes[eye].size();
        for (size_t face = 0; face < faces; ++face) {
            const bool is_submitted = submit([&](gpu::Commands& commands) {
                if (recorded_.steps.empty()) draw_shadows(commands);
                draw_sample(commands, eye, face, number, place.in_pixel);
                if (number + 1 < options().samples) return;
                if (face + 1 == faces) develop(commands, eye);
                lenses_.look_through({0, 0});
                if (!has_shutter()) draw_passes(commands, eye, face);
            });
            if (!is_submitted) return false;
        }
    }
    if (!has_shutter() || options().passes.empty()) return true;
    show(*whole_job_->snapshot, whole_job_->options.motion_from);
    for (size_t face = 0; face < lenses_.eyes[eye].size(); ++face) {
        const bool is_submitted = submit([&](gpu::Commands& commands) {
            lights_.cluster(commands, lenses_.eyes[eye][face].lens.view(lenses_.middle.position));
            draw_passes(commands, eye, face);
        });
        if (!is_submitted) return false;
    }
    return true;
}

/// Starts `frame_` for a face whose pixels are sampled at `offset` from their centres.
void FrameRecorder::draw_visibility(gpu::Commands& commands, size_t eye, size_t face, const glm::dvec2& offset,
                                    float footprint, float detail_error, bool with_see_through) {
    const EyeFace& seen = lenses_.eyes[eye][face];
    Lens lens = seen.lens.shifted(offset);
    lens.detail_error = detail_error;
    const glm::dvec3& origin = lenses_.middle.position;
    Visibility& visibility = view_->faces[face];
    visibility.resize(lens.size);
    visibility.draw(commands, rasterizer_, scene_, {.footprint = footprint}, with_see_through, lens, origin);
    commands.end_section("visibility");
    frame_ = {
        .view = lens.view(origin),
        .to_previous_screen = seen.lens_before.shifted(offset).to_screen(origin),
        .resampling = seen.resampling.address(),
        .picture_size = lenses_.size,
        .geometry = scene_.geometry,
        .visibility = visibility.words(),
        .color = is_bare_ ? catchers_.bare_color(face, lens.size) : reserve_pixels<vec4>(device_, color_, lens.size),
        .environment = environment_.record(),
        .lights = lights_.set(),
        .albedo_table = albedo_table_.index(),
        .footprint = footprint};
    points_.draw(commands, frame_, scene_);
}

/// Fills the G-buffer, with ambient light or with global illumination.
void FrameRecorder::light_surroundings(gpu::Commands& commands, const Lens& lens, size_t face, uint32_t sample,
                                       uint32_t samples) {
    deferred_.evaluate_materials(commands, frame_, scene_, !options().global_illumination);
    if (!options().global_illumination) return;
    const EmitterGroup& particles = emitters_.sorted();
    illumination()->light_opaque(commands, frame_,
                                 {.lens = lens,
                                  .origin = lenses_.middle.position,
                                  .bounces = options().bounces,
                                  .face = face,
                                  .sample = sample,
                                  .samples = samples,
                                  .is_steady = !has_shutter() && lenses_.aperture_radius == 0,
                                  .farthest_air = particles.has_lit ? particles.farthest : 0});
}

/// Lights the opaque surfaces.
void FrameRecorder::light_sample(gpu::Commands& commands, size_t eye, size_t face, uint32_t number,
                                 const glm::dvec2& offset) {
    const std::vector<EyeFace>& faces = lenses_.eyes[eye];
    const float footprint =
        std::max(1 / std::sqrt(job_->is_temporal() ? 2.0f : options().samples), kNarrowestFootprint);
    rasterizer_.set_purpose(RasterPurpose::picture);
    if (number == 0 || faces.size() > 1 || blurs() || shows_others())
        lights_.cluster(commands, faces[face].lens.view(lenses_.middle.position));
    draw_visibility(commands, eye, face, offset, footprint, options().detail_error, false);
    frame_.sample_number = job_->is_temporal() ? job_->number : number;
    if (options().ambient_occlusion && (options().global_illumination || !environment_.is_dark()))
        occlusion_.draw(commands, frame_, scene_, options().occlusion_radius);
    light_surroundings(commands, faces[face].lens.shifted(offset), face, number, options().samples);
    Deferred::light(commands, frame_, lights_.has_sized_lights());
}

void FrameRecorder::blur_sample(gpu::Commands& commands, size_t eye, size_t face, const glm::dvec2& offset) {
    if (has_shutter() && !lenses_.is_resampled) {
        temporal_.find_motion(commands, frame_, scene_);
        blur_.smear(commands, frame_, temporal_.motion());
    }
    if (lenses_.aperture_radius == 0) return;
    const Lens& lens = lenses_.centered_eyes[eye][face].lens;
    const double radius = lens.focal_length * lenses_.aperture_radius / lenses_.focus_distance;
    blur_.defocus(commands, frame_, lenses_.focus_distance, radius / std::sqrt(aperture_points(options().samples)));
    // The resampler finds pixels by their directions, which would undo the step across the aperture.
    if (lenses_.is_resampled) frame_.view = lens.shifted(offset).view(lenses_.middle.position);
}

void FrameRecorder::draw_sample(gpu::Commands& commands, size_t eye, size_t face, uint32_t number,
                                const glm::dvec2& offset) {
    const std::vector<EyeFace>& faces = lenses_.eyes[eye];
    light_sample(commands, eye, face, number, offset);
    if (has_catchers_) catchers_.catch_light(commands, frame_, face);
    if (scene_.see_through.count > 0) {
        see_through_.draw(commands, frame_, rasterizer_, scene_, view_->faces[face].pyramid(),
                          options().global_illumination ? &*illumination() : nullptr);
    }
    particle_report_ = particles_.draw(commands, frame_, emitters_, view_->world()->ground());

    if (job_->is_temporal()) temporal_.find_motion(commands, frame_, scene_);
    blur_sample(commands, eye, face, offset);

    // A debug view is painted to suit the exposure, so then that is metered on the first face.
    Picture sample{frame_.color, frame_.view.size};
    const bool is_first = eye == 0 && number == 0;
    const bool meters_face = options().debug_view != DebugView::off;
    if (is_first && meters_face && face == 0) film_.meter(commands, sample, options().display);
    paint_debug_view(commands, frame_, scene_, options().debug_view, film_.exposure());
    if (lenses_.is_resampled)
        sample = resampler_.add_face(commands, frame_, job_->is_temporal() ? kTemporalSamples : options().samples);
    if (face + 1 < faces.size()) return;
    if (is_first && !meters_face) film_.meter(commands, sample, options().display);
    film_.add(commands, sample, number, options(), blurs());
}

void FrameRecorder::develop(gpu::Commands& commands, size_t eye) {
    const size_t side = options().stereo == Stereo::right_eye ? 1 : eye;
    const Picture source = job_->is_temporal()
                               ? temporal_.blend(commands, film_.for_display(), film_.exposure(),
                                                 job_->histories_before[side].get(), *job_->histories_after[side])
                               : film_.for_display();
    const gpu::Buffer& bytes =
        film_.develop(commands, source, options(), options().samples == 1 && !job_->is_temporal());
    images_.picture().show(commands, bytes, eye, options());
    if (options().display.precise) images_.precise_picture().show(commands, film_.precise(), eye, options());
    if (options().read_radiance) images_.radiance().place(commands, film_.radiance().texels, eye, options());
}

/// `has_visibility` says that `frame_` shows the face as they need it.
void FrameRecorder::write_passes(gpu::Commands& commands, size_t eye, size_t face, std::span<const Pass> passes,
                                 float detail_error, bool has_visibility) {
    if (passes.empty()) return;
    if (!has_visibility) draw_visibility(commands, eye, face, {0, 0}, 1, detail_error, true);
    if (options().ambient_occlusion && needs_light(passes) && frame_.occlusion.access == 0)
        occlusion_.draw(commands, frame_, scene_, options().occlusion_radius);
    const auto is_lobe = [](Pass pass) { return pass == Pass::diffuse || pass == Pass::specular; };
    if (options().global_illumination && !has_visibility && std::ranges::any_of(passes, is_lobe))
        light_surroundings(commands, lenses_.eyes[eye][face].lens, face, 0, 1);
    passes_.draw(commands, frame_, scene_, passes);
}

/// Passes (AOVs) are sampled at the pixel's centre, and see-through surfaces count as solid in them. Those that add up
/// to the picture have its detail.
void FrameRecorder::draw_passes(gpu::Commands& commands, size_t eye, size_t face) {
    if (options().passes.empty()) return;
    rasterizer_.set_purpose(RasterPurpose::aovs);
    if (face == 0) passes_.clear(commands, lenses_.size, options().passes);
    std::vector<Pass> like_picture, of_geometry;
    for (const Pass pass : options().passes) {
        const bool is_shading = pass >= Pass::albedo && pass <= Pass::shadow;
        (is_shading || options().pass_detail_error == options().detail_error ? like_picture : of_geometry)
            .push_back(pass);
    }
    const bool has_that_sample =
        options().samples == 1 && !has_shutter() && !job_->is_temporal() && scene_.see_through.count == 0;
    write_passes(commands, eye, face, like_picture, options().detail_error, has_that_sample);
    write_passes(commands, eye, face, of_geometry, options().pass_detail_error, false);
    if (face + 1 < lenses_.eyes[eye].size()) return;
    for (const Pass pass : options().passes) images_.pass(pass).show(commands, passes_.image(pass), eye, options());
}

}  // namespace dewdrop::render
