#include <utility>

#include <dewdrop/renderer.hpp>

#include "core/fail.hpp"
#include "render/environment/environment_light.hpp"
#include "render/eyes.hpp"
#include "render/frame_tally.hpp"
#include "render/geometry/gpu_scene.hpp"
#include "render/lighting/area_lights.hpp"
#include "render/lighting/light_list.hpp"
#include "render/occlusion/ambient_occlusion.hpp"
#include "render/options.hpp"
#include "render/output/frame_images.hpp"
#include "render/particles/particle_pass.hpp"
#include "render/post/film.hpp"
#include "render/post/temporal.hpp"
#include "render/raster/visibility.hpp"
#include "render/surfaces/debug_view.hpp"
#include "render/surfaces/deferred.hpp"
#include "render/surfaces/passes.hpp"
#include "render/surfaces/see_through.hpp"
#include "shading/ggx_albedo.hpp"

namespace dewdrop {

using namespace render;

class Renderer::Implementation {
public:
    explicit Implementation(const RendererOptions& options)
        : on_warning_(options.on_warning),
          device_({options.device, options.validate}),
          albedo_table_(shading::GgxAlbedo().upload(device_)),
          shadows_(device_, options.on_warning),
          emitters_(device_, options.on_warning) {}

    std::future<Frame> render(const Snapshot& snapshot, const RenderOptions& options) {
        tally_ = {};
        check_options(options);
        options_ = options;
        std::ranges::sort(options_.passes);
        options_.passes.erase(std::unique(options_.passes.begin(), options_.passes.end()), options_.passes.end());
        prepare(snapshot);
        if (scene_.has_unplaced_crowds())
            tally_.add(device_.run([&](gpu::Commands& commands) { scene_.place_crowds(commands); }));
        draw_shadows();
        for (size_t eye = 0; eye < eyes_.size(); ++eye) {
            // A queue that overflows has grown by the next try.
            while (!draw_samples(eye)) continue;
            develop(eye);
            while (!draw_passes(eye)) continue;
        }
        previous_camera_ = snapshot.camera;
        ++frame_number_;
        return images_.read(options_, tally_.finish(device_));
    }

    uint64_t memory_in_use() const { return device_.memory_in_use(); }

private:
    static constexpr uint32_t kTemporalSamples = 8;
    /// Pixels. Textures are filtered more narrowly as samples get closer together, down to this.
    static constexpr float kNarrowestFootprint = 0.4f;

    bool is_temporal() const { return options_.temporal && options_.samples == 1; }

    void prepare(const Snapshot& snapshot) {
        scene_.update(snapshot);
        environment_.update(snapshot.environment);

        const Camera& camera = snapshot.camera;
        const Bounds bounds = scene_.bounds();
        middle_ = camera_lens(camera, eye_size({options_.width, options_.height}, options_.stereo), bounds);
        middle_.detail_error = options_.detail_error;
        scene_.set_camera(middle_);
        shadows_.invalidate(scene_.take_changes());
        eyes_ = eye_lenses(middle_, camera, options_.stereo);
        const Camera before = previous_camera_ && (previous_camera_->ortho_height > 0) == (camera.ortho_height > 0)
                                  ? *previous_camera_
                                  : camera;
        previous_eyes_ = eye_lenses(camera_lens(before, middle_.size, bounds), before, options_.stereo);

        const double eye_offset = options_.stereo == Stereo::off ? 0 : camera.eye_distance / 2;
        const CascadeTarget target{middle_, eye_offset, eye_offset > 0 ? eye_offset / camera.convergence : 0, bounds,
                                   scene_.clearance(camera.position)};
        lights_.update({snapshot.lights, patches_for(snapshot), environment_.sun()}, eyes_, target, options_, shadows_);
        emitters_.update(snapshot.effects, snapshot.time, middle_.position);
        visibility_.resize(middle_.size);
        tally_.count("particles_left_out", emitters_.left_out());
        tally_.count("scene_triangles", scene_.summary().triangles);
        tally_.count("lights", lights_.set().count);
        tally_.count("samples", options_.samples);
    }

    /// Beside other lights, emissive surfaces are taken for their bulbs or for details, and light nothing.
    std::span<const Light> patches_for(const Snapshot& snapshot) {
        if (!snapshot.lights.empty() || !environment_.is_dark() || !(scene_.summary().all().flags & kDrawEmissive)) {
            area_lights_ = {};
            return {};
        }
        const std::span<const Light> patches = area_lights_.lights_for(snapshot.drawables);
        if (patches.empty() && !std::exchange(has_warned_, true)) {
            warn(on_warning_,
                 "only emissive surfaces light this scene, and in real time crowds or more than {} of them light "
                 "nothing else; add a light or an environment, or path trace it",
                 AreaLights::kMostSurfaces);
        }
        return patches;
    }

    /// Runs commands that use the rasteriser.
    template <typename Record>
    RasterTotals run(const Record& record) {
        const RasterSettings settings{options_.rasterizer == Rasterizer::hardware, options_.culling};
        tally_.add(device_.run([&](gpu::Commands& commands) {
            rasterizer_.begin(scene_.summary(), settings);
            record(commands);
            rasterizer_.end(commands);
        }));
        return rasterizer_.finish();
    }

    void draw_shadows() {
        RasterTotals totals{.complete = shadows_.stale_count() == 0};
        while (!totals.complete)
            totals = run([&](gpu::Commands& commands) { shadows_.draw(commands, rasterizer_, scene_.summary()); });
        tally_.count("shadow_maps_drawn", shadows_.stale_count());
        tally_.count("shadow_triangles", totals.triangles);
        shadows_.mark_drawn();
    }

    /// Starts `frame_` for an eye whose pixels are sampled at `offset` from their centres.
    void draw_visibility(gpu::Commands& commands, size_t eye, const glm::dvec2& offset, float footprint,
                         bool with_see_through) {
        const Lens lens = eyes_[eye].shifted(offset);
        visibility_.draw(commands, rasterizer_, scene_.summary(), {.footprint = footprint}, with_see_through, lens,
                         middle_.position);
        commands.end_section("visibility");
        frame_ = {.view = lens.view(middle_.position),
                  .to_previous_screen = previous_eyes_[eye].shifted(offset).to_screen(middle_.position),
                  .geometry = scene_.summary().geometry,
                  .visibility = visibility_.words(),
                  .color = reserve_pixels<vec4>(device_, color_, lens.size),
                  .environment = environment_.record(),
                  .lights = lights_.set(),
                  .albedo_table = albedo_table_.index(),
                  .footprint = footprint};
    }

    void draw_sample(gpu::Commands& commands, size_t eye, uint32_t number, const glm::dvec2& offset) {
        const SceneSummary& scene = scene_.summary();
        const float footprint = std::max(1 / std::sqrt(is_temporal() ? 2.0f : options_.samples), kNarrowestFootprint);
        if (number == 0) lights_.cluster(commands, eyes_[eye].view(middle_.position));
        draw_visibility(commands, eye, offset, footprint, false);
        frame_.sample_number = is_temporal() ? frame_number_ : number;
        if (options_.ambient_occlusion && !environment_.is_dark())
            occlusion_.draw(commands, frame_, scene, options_.occlusion_radius);
        deferred_.draw(commands, frame_, scene);
        if (scene.see_through.count > 0) see_through_.draw(commands, frame_, rasterizer_, scene, visibility_.pyramid());
        particles_.draw(commands, frame_, emitters_, scene_.ground());

        const Picture sample{frame_.color, frame_.view.size};
        if (eye == 0 && number == 0) film_.meter(commands, sample, options_.display);
        paint_debug_view(commands, frame_, scene, options_.debug_view, film_.exposure());
        film_.add(commands, sample, number, options_);
    }

    bool draw_samples(size_t eye) {
        const std::vector<glm::dvec2> offsets = sample_offsets(is_temporal() ? kTemporalSamples : options_.samples);
        for (uint32_t number = 0; number < options_.samples; ++number) {
            const glm::dvec2& offset = offsets[is_temporal() ? frame_number_ % kTemporalSamples : number];
            const RasterTotals totals =
                run([&](gpu::Commands& commands) { draw_sample(commands, eye, number, offset); });
            const ParticleTotals particles = particles_.finish();
            if (!totals.complete || !particles.complete) return false;
            tally_.count("particles", particles.alive);
            tally_.count("triangles", totals.triangles);
            tally_.count("clusters", totals.clusters);
        }
        return true;
    }

    void develop(size_t eye) {
        TemporalFilter& history = histories_[options_.stereo == Stereo::right_eye ? 1 : eye];
        if (!is_temporal()) history.forget();
        tally_.add(device_.run([&](gpu::Commands& commands) {
            const Picture source = is_temporal() ? history.blend(commands, frame_, scene_.summary(), film_.exposure())
                                                 : film_.for_display();
            const gpu::Buffer& bytes =
                film_.develop(commands, source, options_.bloom, options_.samples == 1 && !is_temporal());
            images_.picture().show(commands, bytes, eye, options_);
            if (options_.read_radiance) images_.radiance().place(commands, film_.radiance().texels, eye, options_);
        }));
    }

    /// Passes have their own sample, at the pixel's centre, in which see-through surfaces count as solid.
    bool draw_passes(size_t eye) {
        if (options_.passes.empty()) return true;
        return run([&](gpu::Commands& commands) {
                   draw_visibility(commands, eye, {0, 0}, 1, true);
                   if (options_.ambient_occlusion && needs_light(options_.passes))
                       occlusion_.draw(commands, frame_, scene_.summary(), options_.occlusion_radius);
                   passes_.draw(commands, frame_, scene_.summary(), options_.passes);
                   for (const Pass pass : options_.passes)
                       images_.pass(pass).show(commands, passes_.image(pass), eye, options_);
               })
            .complete;
    }

    WarningHandler on_warning_;
    bool has_warned_ = false;
    gpu::Device device_;
    gpu::TextureSlot albedo_table_;
    GpuScene scene_{device_};
    EnvironmentLight environment_{device_};
    ShadowAtlas shadows_;
    EmitterList emitters_;
    AreaLights area_lights_;
    LightList lights_{device_};
    ClusterRasterizer rasterizer_{device_};
    Visibility visibility_{device_};
    AmbientOcclusion occlusion_{device_};
    Deferred deferred_{device_};
    SeeThrough see_through_{device_};
    ParticlePass particles_{device_};
    Passes passes_{device_};
    Film film_{device_};
    std::array<TemporalFilter, 2> histories_{TemporalFilter(device_), TemporalFilter(device_)};
    FrameImages images_{device_};
    gpu::Buffer color_;

    std::optional<Camera> previous_camera_;
    uint32_t frame_number_ = 0;

    // Of the frame being drawn.
    RenderOptions options_;
    Lens middle_;  ///< Between the eyes. Its position is the origin of every point that shaders see.
    std::vector<Lens> eyes_;
    std::vector<Lens> previous_eyes_;
    FrameData frame_{};
    FrameTally tally_;
};

Renderer::Renderer(const RendererOptions& options) : implementation_(std::make_unique<Implementation>(options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Frame Renderer::render(const Snapshot& snapshot, const RenderOptions& options) {
    return render_async(snapshot, options).get();
}

std::future<Frame> Renderer::render_async(const Snapshot& snapshot, const RenderOptions& options) {
    return implementation_->render(snapshot, options);
}

uint64_t Renderer::memory_in_use() const {
    return implementation_->memory_in_use();
}

}  // namespace dewdrop
