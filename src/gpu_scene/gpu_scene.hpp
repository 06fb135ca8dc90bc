#pragma once

#include <list>
#include <mutex>

#include <dewdrop/device.hpp>

#include "gpu_scene/world/world.hpp"

namespace dewdrop::gpu_scene {

/// A device with the resources and the worlds that its renderers and tracers share.
class GpuScene {
public:
    explicit GpuScene(const gpu::DeviceOptions& options) : device_(options) {}

    /// Hold this to use the device or anything on it. Waiting for a submission, or dropping a handle, needs no lock.
    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    gpu::Device& device() { return device_; }
    Resources& resources() { return resources_; }

    /// The world of a snapshot. `last` is the one that the caller used before, or null. If no world has the snapshot
    /// already, that one is updated, so a sequence costs only what moves in it. But contents that come back after they
    /// were replaced get a world that is kept as it is, for as long as the program holds their list.
    std::shared_ptr<World> world_of(const Snapshot& snapshot, Use use, const std::shared_ptr<World>& last);

private:
    std::shared_ptr<World> find_or_make(const Contents& contents, Use use, const std::shared_ptr<World>& last);
    bool was_replaced(const Contents& contents) const;

    std::mutex mutex_;
    gpu::Device device_;
    Resources resources_{device_};
    std::vector<std::weak_ptr<World>> worlds_;
    std::list<std::shared_ptr<World>> kept_;                  ///< The one used last first.
    std::deque<std::weak_ptr<const DrawableList>> replaced_;  ///< The latest first.
};

/// What the library's own code knows of a public Device.
struct DeviceAccess {
    static const std::shared_ptr<GpuScene>& scene_of(const dewdrop::Device& device) { return device.scene_; }
};

}  // namespace dewdrop::gpu_scene
