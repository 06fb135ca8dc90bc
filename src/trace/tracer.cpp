#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <dewdrop/shader.hpp>
#include <dewdrop/tracer.hpp>

#include "core/fail.hpp"
#include "scene/crowd/playback.hpp"
#include "shading/develop.hpp"
#include "trace/checks.hpp"
#include "trace/exposure.hpp"
#include "trace/gpu/availability.hpp"
#include "trace/gpu/wavefront.hpp"
#include "trace/guides.hpp"
#include "trace/photon/photon_mapper.hpp"
#include "trace/scene/terrain_mesh.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop {

class Tracer::Implementation {
public:
    explicit Implementation(TracerOptions options) : options_(std::move(options)) {}

    Frame render(const Snapshot& snapshot, const TraceOptions& options) {
        Frame frame;
        const trace::Stopwatch preparing;
        update_scene(snapshot);
        if (!snapshot.effects.empty() && !std::exchange(has_warned_of_particles_, true))
            warn(options_.on_warning, "the ray tracers leave particles out");
        const trace::LightTables lights(*scene_, snapshot.lights, snapshot.environment);
        const std::unique_ptr<trace::Integrator> integrator = make_integrator(lights, options);
        frame.stats.passes.push_back({"building trees", preparing.milliseconds()});

        const trace::PathSettings settings = trace::make_settings(snapshot, options, scene_->layout.origin);
        trace::Exposure exposure =
            trace::expose(*integrator, settings, {options.samples, options.time_limit, options.on_progress});
        frame.stats.frame_ms = 1000 * exposure.seconds;
        frame.stats.counts["samples_per_pixel"] = exposure.samples;
        frame.stats.counts["samples_per_second"] = exposure.samples * options.width * options.height / exposure.seconds;
        for (const uint32_t count : scene_->layout.triangle_counts) frame.stats.counts["triangles"] += count;
        integrator->report(frame.stats);

        frame.radiance = std::move(exposure.image);
        frame.picture = shading::develop(frame.radiance, options.display);
        for (const Pass pass : options.passes)
            frame.passes[pass] = trace::trace_guide(*integrator, settings, pass, exposure.samples);
        return frame;
    }

private:
    void update_scene(const Snapshot& snapshot) {
        if (snapshot.terrain != terrain_) {
            scene_.reset();
            ground_ = snapshot.terrain ? trace::drawables_of(*snapshot.terrain, options_.on_warning) : DrawableList();
            terrain_ = snapshot.terrain;
        }
        DrawableList drawables = snapshot.drawables ? *snapshot.drawables : DrawableList();
        drawables.insert(drawables.end(), ground_.begin(), ground_.end());
        const bool is_known = scene_ && snapshot.drawables == drawables_;
        if (!is_known) trace::check_drawables(drawables);
        const Bounds bounds = is_known ? bounds_ : bounds_of(drawables);
        const glm::dvec3 origin = trace::choose_origin(bounds, snapshot.camera.position);
        if (is_known && origin == scene_->layout.origin) return;

        warn_of_shaders(drawables);
        accelerator_.reset();
        is_on_device_ = false;
        scene_.emplace(trace::lay_out(drawables, origin));
        drawables_ = snapshot.drawables;
        bounds_ = bounds;
    }

    void warn_of_shaders(const DrawableList& drawables) {
        for (const auto& drawable : drawables) {
            const Shader* shader = drawable->material ? drawable->material->shader.get() : nullptr;
            if (shader && warned_of_shaders_.insert(shader->name).second)
                warn(options_.on_warning, "{}: the tracer does not run shaders, so the base material is used",
                     shader->name);
        }
    }

    /// The device is opened when it is first needed, since photon mapping never does need it.
    bool open_device() {
        if (!has_chosen_device_ && options_.device != "cpu" && (options_.device != "auto" || trace::has_usable_gpu())) {
            device_.emplace(gpu::DeviceOptions{options_.device, options_.validate});
            materials_.emplace(*device_);
        }
        has_chosen_device_ = true;
        return device_.has_value();
    }

    std::unique_ptr<trace::Integrator> make_integrator(const trace::LightTables& lights, const TraceOptions& options) {
        const bool wants_photons = options.method == TraceMethod::photon;
        const bool wants_kd_tree = options.accelerator == AcceleratorType::kdtree;
        const bool names_device = options_.device != "auto" && options_.device != "cpu";
        if (!wants_photons && (names_device || !wants_kd_tree) && open_device()) {
            if (wants_kd_tree)
                warn(options_.on_warning, "the kd-tree is for the CPU; the GPU traces through its own BVH");
            // The old scene keeps its textures on the device until the new one has them.
            if (!is_on_device_) device_scene_ = std::make_unique<trace::GpuScene>(*device_, *materials_, *scene_);
            is_on_device_ = true;
            return std::make_unique<trace::WavefrontPathTracer>(*device_, *device_scene_, lights, queues_);
        }
        if (names_device)
            warn(options_.on_warning, "photon mapping runs on the CPU, not on device \"{}\"", options_.device);

        if (!accelerator_ || accelerator_type_ != options.accelerator) {
            accelerator_.emplace(scene_->layout.geometry,
                                 trace::AcceleratorOptions{trace::traversal_for(options.accelerator)});
            accelerator_type_ = options.accelerator;
        }
        const trace::CpuRays rays(*scene_, lights, *accelerator_);
        if (!wants_photons) return std::make_unique<trace::CpuPathTracer>(rays);
        return std::make_unique<trace::PhotonMapper>(rays, *scene_, lights,
                                                     trace::PhotonOptions{options.photons, options.progressive});
    }

    TracerOptions options_;
    std::shared_ptr<const DrawableList> drawables_;
    std::shared_ptr<const Terrain> terrain_;
    DrawableList ground_;
    bool has_warned_of_particles_ = false;
    std::set<std::string> warned_of_shaders_;
    Bounds bounds_;
    std::optional<trace::TraceScene> scene_;
    std::optional<trace::Accelerator> accelerator_;
    AcceleratorType accelerator_type_ = AcceleratorType::bvh;

    bool has_chosen_device_ = false;
    std::optional<gpu::Device> device_;
    std::optional<shading::MaterialStore> materials_;
    std::unique_ptr<trace::GpuScene> device_scene_;
    trace::WaveQueues queues_;
    bool is_on_device_ = false;
};

Tracer::Tracer(const TracerOptions& options) : implementation_(std::make_unique<Implementation>(options)) {}
Tracer::~Tracer() = default;
Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;

Frame Tracer::render(const Snapshot& snapshot, const TraceOptions& options) {
    trace::check_options(options);
    trace::check_snapshot(snapshot);
    return implementation_->render(with_crowds_expanded(snapshot), options);
}

}  // namespace dewdrop
