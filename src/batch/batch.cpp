#include <algorithm>

#include <dewdrop/batch.hpp>

#include "batch/rays/scanner.hpp"
#include "batch/scene/resident_lights.hpp"
#include "batch/views/view_tracer.hpp"
#include "batch/worlds/world_placer.hpp"
#include "core/fail.hpp"

namespace dewdrop {
namespace batch {
namespace {

constexpr uint32_t kLongestSide = 4096;
constexpr uint32_t kMostSamples = 1024;
constexpr uint32_t kMostBounces = 64;
/// Each body loops over them to choose its detail.
constexpr size_t kMostCameras = 4096;
/// For its fields, its instance and its part of a TLAS.
constexpr double kBytesPerBody = 500;

BatchOptions checked(BatchOptions options) {
    const auto check = [](std::string_view name, size_t value, size_t most) {
        if (value < 1 || value > most) fail("a batch's {} must be from 1 to {}, not {}", name, most, value);
    };
    check("number of worlds", options.worlds, UINT32_MAX);
    check("width", options.width, kLongestSide);
    check("height", options.height, kLongestSide);
    check("number of cameras", options.cameras.size(), kMostCameras);
    check("samples", options.samples, kMostSamples);
    check("bounces", options.bounces, kMostBounces);
    if (!(options.detail_error >= 0 && std::isfinite(options.detail_error)))
        fail("a batch's detail_error must be 0 or more pixels, not {}", options.detail_error);
    std::ranges::sort(options.passes);
    options.passes.erase(std::ranges::unique(options.passes).begin(), options.passes.end());
    return options;
}

void check_fit(const DeviceInfo& device, const BatchOptions& options, size_t bodies, size_t cameras) {
    const double per_view = double(ViewTracer::bytes_per_pixel(options.passes)) * options.width * options.height;
    const double per_world = kBytesPerBody * double(bodies) + per_view * double(cameras);
    if (per_world * options.worlds > double(device.memory_bytes)) {
        fail("{} worlds need {:.1f} GB, but {} has {:.1f} GB; use at most {:.0f} worlds, or smaller pictures",
             options.worlds, per_world * options.worlds / 1e9, device.name, double(device.memory_bytes) / 1e9,
             std::floor(double(device.memory_bytes) / 2 / per_world));
    }
    check_total(options.worlds, bodies, "bodies");
    check_total(options.worlds, cameras, "cameras");
}

}  // namespace

/// All of a batch that is on its device. Use and destroy it with the device's lock held.
struct Residents {
    Residents(const std::shared_ptr<gpu_scene::GpuScene>& shared, const Layout& layout, const BatchOptions& options,
              const DisplayOptions& display)
        : exchange(shared),
          bodies(shared->resources(), layout, options),
          lights(shared->device(), layout, options),
          scene(lights.added_to(bodies.scene())),
          state(shared->device(), layout, options),
          placer(shared->device(), scene, options, !bodies.shaders().empty()),
          kernels(shared->device(), bodies, placer.depth()),
          tracer(shared->device(), options, display) {}

    Exchange exchange;
    ResidentBodies bodies;
    ResidentLights lights;
    BatchScene scene;
    WorldState state;
    WorldPlacer placer;
    RayKernels kernels;
    ViewTracer tracer;
};

}  // namespace batch

class Batch::Implementation {
public:
    Implementation(const Scene& scene, const BatchOptions& given)
        : options_(batch::checked(given)),
          layout_(scene, options_),
          device_(given.renderer.shared_device.has_value() ? *given.renderer.shared_device
                                                           : Device({given.renderer.device, given.renderer.validate})),
          shared_(gpu_scene::DeviceAccess::scene_of(device_)) {
        batch::check_fit(device_.info(), options_, layout_.members.size(), layout_.cameras.size());
        const auto lock = shared_->lock();
        residents_ = std::make_unique<batch::Residents>(shared_, layout_, options_,
                                                        given.display.value_or(scene.render.display));
    }
    ~Implementation() {
        const auto lock = shared_->lock();
        residents_.reset();
    }
    Implementation(const Implementation&) = delete;
    Implementation& operator=(const Implementation&) = delete;

    const batch::Layout& layout() const { return layout_; }
    const Device& device() const { return device_; }
    std::optional<int> cuda_device() const { return residents_->exchange.cuda_device(); }

    BatchImages render(const BatchState& given) {
        batch::Residents& own = *residents_;
        auto lock = shared_->lock();
        batch::WorldState state = with_cameras_of(given);
        auto update = state.receive(batch::arrays_of(given), given, own.exchange);
        const auto targets = own.tracer.make_targets(own.exchange, update.slots, state.camera_count());
        if (update.slots > 0) own.tracer.draw(place(state, update, true), own.kernels, targets);
        lock.unlock();
        update.finish();
        own.state = state;
        return own.tracer.images_of(targets);
    }

    LidarScan scan(const Lidar& lidar, const BatchState& given) {
        batch::Residents& own = *residents_;
        batch::LidarScanner scanner(lidar);
        std::vector<batch::GivenArray> arrays = batch::arrays_of(given);
        std::ranges::move(batch::arrays_of(lidar), std::back_inserter(arrays));
        auto lock = shared_->lock();
        batch::WorldState state = with_cameras_of(given);
        state.resize(batch::kLidarDirections, scanner.ray_count());
        state.resize(batch::kLidarPoses, scanner.sensor_count());
        auto update = state.receive(arrays, given, own.exchange);
        LidarScan result = scanner.make_targets(own.exchange, update.slots);
        if (update.slots > 0) scanner.scan(shared_->device(), place(state, update, false), own.kernels);
        lock.unlock();
        update.finish();
        own.state = state;
        return result;
    }

private:
    /// A call works on this copy of the state, which is kept only if the call succeeds.
    batch::WorldState with_cameras_of(const BatchState& given) const {
        batch::WorldState state = residents_->state;
        const bool is_free = options_.cameras == BatchOptions().cameras;
        if (!is_free || !given.camera_to_world || given.camera_to_world->shape.size() != 4) return state;
        const size_t count = given.camera_to_world->shape[1];
        if (count == state.camera_count() || count == 0 || count > batch::kMostCameras) return state;
        batch::check_fit(device_.info(), options_, layout_.members.size(), count);
        state.repeat_camera(count);
        return state;
    }

    batch::BatchParameters place(batch::WorldState& state, batch::WorldState::Update& update, bool is_for_pictures) {
        residents_->exchange.hand_over();
        state.submit(update);
        batch::BatchParameters parameters{.scene = residents_->scene,
                                          .placed = residents_->placer.place(state, update, is_for_pictures)};
        state.describe(parameters.fields);
        return parameters;
    }

    BatchOptions options_;
    batch::Layout layout_;
    Device device_;
    std::shared_ptr<gpu_scene::GpuScene> shared_;
    std::unique_ptr<batch::Residents> residents_;
};

Batch::Batch(const Scene& scene, const BatchOptions& options)
    : implementation_(std::make_unique<Implementation>(scene, options)) {}
Batch::~Batch() = default;
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;

const std::vector<std::string>& Batch::bodies() const {
    return implementation_->layout().body_names;
}

const std::vector<Transform>& Batch::rest_poses() const {
    return implementation_->layout().rest_poses;
}

const std::vector<std::string>& Batch::materials() const {
    return implementation_->layout().material_names;
}

const std::vector<Light>& Batch::lights() const {
    return implementation_->layout().lights;
}

const std::vector<Camera>& Batch::cameras() const {
    return implementation_->layout().cameras;
}

std::optional<int> Batch::cuda_device() const {
    return implementation_->cuda_device();
}

uint64_t Batch::memory_in_use() const {
    return implementation_->device().memory_in_use();
}

BatchImages Batch::render(const BatchState& state) {
    return implementation_->render(state);
}

LidarScan Batch::scan(const Lidar& lidar, const BatchState& state) {
    return implementation_->scan(lidar, state);
}

}  // namespace dewdrop
