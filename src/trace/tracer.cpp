#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include <dewdrop/crowd.hpp>
#include <dewdrop/denoise.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/tracer.hpp>

#include "core/fail.hpp"
#include "image/develop.hpp"
#include "trace/checks.hpp"
#include "trace/cpu/host_finder.hpp"
#include "trace/gpu/availability.hpp"
#include "trace/gpu/device_finder.hpp"
#include "trace/gpu/wavefront.hpp"
#include "trace/labels/labels.hpp"
#include "trace/photon/photon_mapper.hpp"
#include "trace/picture/images.hpp"
#include "trace/scene/particle_meshes.hpp"
#include "trace/scene/point_meshes.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop {
namespace {

bool has_shaders(const Snapshot& snapshot) {
    const auto is_shaded = [](const auto& part) { return part.material && part.material->shader; };
    const auto has_shaded_part = [&](const auto& crowd) { return std::ranges::any_of(crowd->model->parts, is_shaded); };
    return std::ranges::any_of(snapshot.crowds, has_shaded_part) ||
           (snapshot.drawables &&
            std::ranges::any_of(*snapshot.drawables, [&](const auto& one) { return one && is_shaded(*one); }));
}

std::shared_ptr<const DrawableList> joined(const DrawableList* first, DrawableList rest) {
    if (first) rest.insert(rest.begin(), first->begin(), first->end());
    return std::make_shared<const DrawableList>(std::move(rest));
}

bool is_guide(Pass pass) {
    return pass == Pass::albedo || pass == Pass::normal;
}

/// Those that are asked for, and those that the denoiser needs.
std::vector<Pass> guides_to_trace(const TraceOptions& options) {
    std::vector<Pass> guides;
    for (const Pass pass : {Pass::normal, Pass::albedo}) {
        if (options.denoise || std::ranges::count(options.passes, pass) > 0) guides.push_back(pass);
    }
    return guides;
}

}  // namespace

class Tracer::Implementation {
public:
    explicit Implementation(TracerOptions options) : options_(std::move(options)), device_(options_.shared_device) {}
    Implementation(const Implementation&) = delete;
    Implementation& operator=(const Implementation&) = delete;

    ~Implementation() {
        if (!device_) return;
        const auto lock = gpu_scene::DeviceAccess::scene_of(*device_)->lock();
        integrator_.reset();
        device_scene_.reset();
    }

    Frame render(const Snapshot& snapshot, const TraceOptions& options) {
        // A missing denoiser is reported before any time is spent.
        if (options.denoise && !denoiser_) denoiser_.emplace();
        const bool is_on_device = runs_on_device(snapshot, options);
        const DrawableList particles = trace::particle_meshes(snapshot, {options.width, options.height});
        Frame frame;
        const trace::ShowScene show = [&](Snapshot instant) {
            const trace::Stopwatch preparing;
            integrator_.reset();
            instant.drawables = points_.in_place_of(instant.drawables,
                                                    shading::model_of(instant.camera, {options.width, options.height}));
            if (!instant.effects.empty() && !particles.empty())
                instant.drawables = joined(instant.drawables.get(), particles);
            const glm::dvec3 origin = is_on_device ? show_on_device(instant, options, frame.stats)
                                                   : show_on_cpu(instant, options, frame.stats);
            trace::add_time(frame.stats, {"building trees", preparing.milliseconds()});
            return trace::ShownScene{integrator_.get(), origin};
        };
        trace::trace_images(snapshot, options, guides_to_trace(options), show, frame);
        integrator_.reset();
        lights_.reset();
        if (options.objects || !std::ranges::all_of(options.passes, is_guide))
            add_labels(snapshot, options, is_on_device, frame);
        finish(options, frame);
        return frame;
    }

private:
    // These two set `integrator_`, and return the origin of its positions.
    glm::dvec3 show_on_device(const Snapshot& snapshot, const TraceOptions& options, FrameStats& stats) {
        gpu_scene::GpuScene& shared = *gpu_scene::DeviceAccess::scene_of(*device_);
        {
            const auto lock = shared.lock();
            if (!device_scene_) device_scene_.emplace(shared, options_.on_warning);
            device_scene_->update(snapshot, {options.width, options.height});
        }
        double triangles = 0;
        for (const gpu_scene::RayScene::Member& member : device_scene_->rays().members())
            triangles += double(member.copies) * member.part.source.mesh->triangle_count();
        stats.counts.try_emplace("triangles", triangles);
        // The trees are still being built, and that should not count as tracing.
        device_scene_->rays().built().wait();
        integrator_ = std::make_unique<trace::WavefrontPathTracer>(shared, *device_scene_, queues_);
        return device_scene_->origin();
    }

    glm::dvec3 show_on_cpu(const Snapshot& snapshot, const TraceOptions& options, FrameStats& stats) {
        host_scene_.update(snapshot, options.accelerator, options_.on_warning);
        const trace::TraceScene& scene = host_scene_.scene();
        for (const auto& material : scene.layout.materials) warn_of_shader(*material);
        integrator_ = make_cpu_integrator(lights_.emplace(scene, snapshot.lights, snapshot.environment), options);
        const std::vector<uint32_t>& counts = scene.layout.triangle_counts;
        stats.counts.try_emplace("triangles", std::accumulate(counts.begin(), counts.end(), 0.0));
        stats.counts["triangles_built"] += double(host_scene_.triangles_built());
        return scene.layout.origin;
    }

    void add_labels(const Snapshot& snapshot, const TraceOptions& options, bool is_on_device, Frame& frame) {
        const glm::uvec2 size(options.width, options.height);
        const auto instant = [&](const Snapshot* other) {
            if (other) trace::check_snapshot(*other);
            const Snapshot& shown = other ? *other : snapshot;
            return trace::LabelledInstant{shown, shading::model_of(shown.camera, size)};
        };
        const trace::LabelRequest request{size,
                                          options.passes,
                                          options.objects,
                                          instant(nullptr),
                                          instant(options.motion_from.get()),
                                          instant(options.motion_to.get())};
        std::unique_ptr<trace::SurfaceFinder> finder;
        if (is_on_device) {
            finder =
                std::make_unique<trace::DeviceFinder>(*gpu_scene::DeviceAccess::scene_of(*device_), *device_scene_);
        } else {
            finder = std::make_unique<trace::HostFinder>(host_scene_, options.accelerator, options_.on_warning);
        }
        Frame labels = trace::find_labels(request, *finder, points_);
        frame.passes.merge(labels.passes);
        frame.objects = std::move(labels.objects);
    }

    void finish(const TraceOptions& options, Frame& frame) {
        const auto is_wanted = [&](Pass pass) { return std::ranges::count(options.passes, pass) > 0; };
        if (options.denoise) {
            const trace::Stopwatch denoising;
            frame.radiance = denoiser_->denoise(frame.radiance, frame.passes[Pass::albedo], frame.passes[Pass::normal]);
            frame.stats.passes.push_back({"denoising", denoising.milliseconds()});
        }
        std::erase_if(frame.passes, [&](const auto& entry) { return !is_wanted(entry.first); });
        image::develop(frame, options.display);
    }

    void warn_of_shader(const Material& material) {
        if (material.shader && warned_of_shaders_.insert(material.shader->name).second)
            warn(options_.on_warning,
                 "{}: the CPU's tracers do not run shaders, so the base material is used; path trace on a Vulkan "
                 "device to run them",
                 material.shader->name);
    }

    /// The device is opened when it is first needed, since photon mapping never does need it.
    bool open_device(const Snapshot& snapshot) {
        if (options_.shared_device) return true;
        if (options_.device == "cpu") return false;
        if (options_.device == "auto") {
            if (!has_gpu_) has_gpu_ = trace::has_usable_device(false);
            if (!*has_gpu_ && !(has_shaders(snapshot) && (device_ || trace::has_usable_device(true)))) return false;
        }
        if (!device_) device_.emplace(DeviceOptions{options_.device, options_.validate});
        return true;
    }

    bool runs_on_device(const Snapshot& snapshot, const TraceOptions& options) {
        const bool wants_kd_tree = options.accelerator == AcceleratorType::kdtree;
        const bool names_device = options_.device != "auto" && options_.device != "cpu";
        if (options.method != TraceMethod::photon && (names_device || options_.shared_device || !wants_kd_tree) &&
            open_device(snapshot)) {
            if (wants_kd_tree)
                warn(options_.on_warning, "the kd-tree is for the CPU; the GPU traces through its own BVH");
            return true;
        }
        if (names_device)
            warn(options_.on_warning, "photon mapping runs on the CPU, not on device \"{}\"", options_.device);
        return false;
    }

    std::unique_ptr<trace::Integrator> make_cpu_integrator(const trace::LightTables& lights,
                                                           const TraceOptions& options) {
        const trace::CpuRays rays(host_scene_.scene(), lights, host_scene_.accelerator());
        if (options.method != TraceMethod::photon) return std::make_unique<trace::CpuPathTracer>(rays);
        return std::make_unique<trace::PhotonMapper>(rays, host_scene_.scene(), lights,
                                                     trace::PhotonOptions{options.photons, options.progressive});
    }

    TracerOptions options_;
    trace::PointMeshes points_;
    std::set<std::string> warned_of_shaders_;
    trace::HostScene host_scene_;

    std::optional<bool> has_gpu_;
    std::optional<Device> device_;
    std::optional<trace::DeviceScene> device_scene_;
    trace::WaveQueues queues_;

    // Of the instant that is being traced.
    std::optional<trace::LightTables> lights_;
    std::unique_ptr<trace::Integrator> integrator_;

    std::optional<Denoiser> denoiser_;
};

Tracer::Tracer(const TracerOptions& options) : implementation_(std::make_unique<Implementation>(options)) {}
Tracer::~Tracer() = default;
Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;

Frame Tracer::render(const Snapshot& snapshot, const TraceOptions& options) {
    trace::check_options(options);
    trace::check_snapshot(snapshot);
    return implementation_->render(snapshot, options);
}

}  // namespace dewdrop
