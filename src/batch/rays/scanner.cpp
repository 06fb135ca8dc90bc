#include "batch/rays/scanner.hpp"

#include <fmt/ranges.h>

#include "core/fail.hpp"

namespace dewdrop::batch {
namespace {

/// For one sensor, and for one dispatch.
constexpr size_t kMostRays = 1 << 24;
constexpr size_t kMostSensors = 1 << 16;
constexpr float kFarthestScan = 1e30f;

}  // namespace

LidarScanner::LidarScanner(const Lidar& lidar) {
    const std::vector<size_t>&rays = lidar.directions.shape, &poses = lidar.sensor_to_world.shape;
    if (rays.size() != 2 || rays[0] == 0 || rays[0] > kMostRays)
        fail("directions has the shape {}, but needs [rays, 3], with 1 to {} rays", rays, kMostRays);
    if (poses.size() != 4 || poses[1] == 0 || poses[1] > kMostSensors)
        fail("sensor_to_world has the shape {}, but needs [worlds, sensors, 4, 4], with 1 to {} sensors", poses,
             kMostSensors);
    if (!(lidar.near >= 0 && lidar.far > lidar.near))
        fail("a lidar's near is {} and its far is {}; they must rise from 0", lidar.near, lidar.far);
    images_ = {.sensor_count = uint32_t(poses[1]),
               .ray_count = uint32_t(rays[0]),
               .near = lidar.near,
               .far = std::min(lidar.far, kFarthestScan)};
}

LidarScan LidarScanner::make_targets(Exchange& exchange, size_t slots) {
    targets_ = {exchange.make_tensor(ScalarType::float32, {slots, sensor_count(), ray_count()}),
                exchange.make_tensor(ScalarType::int32, {slots, sensor_count(), ray_count()}),
                exchange.make_tensor(ScalarType::float32, {slots, sensor_count(), ray_count(), 3})};
    return {Tensor(targets_[0]), Tensor(targets_[1]), Tensor(targets_[2])};
}

void LidarScanner::scan(gpu::Device& device, BatchParameters parameters, RayKernels& kernels) {
    const uint32_t sensors = parameters.placed.slot_count * sensor_count();
    const uint32_t groups = groups_for(ray_count(), kTileSide * kTileSide);
    const uint32_t at_once = kMostRays / ray_count();
    parameters.lidar = images_;
    for (parameters.first_view = 0; parameters.first_view < sensors; parameters.first_view += at_once) {
        const uint64_t offset = sizeof(float) * parameters.first_view * ray_count();
        parameters.view_count = std::min(at_once, sensors - parameters.first_view);
        parameters.lidar.distances = targets_[0]->buffer.address() + offset;
        parameters.lidar.ids = targets_[1]->buffer.address() + offset;
        parameters.lidar.normals = targets_[2]->buffer.address() + 3 * offset;
        const auto written = device.submit([&](gpu::Commands& commands) {
            commands.dispatch(kernels.scan(), parameters, in_rows(parameters.view_count * groups));
        });
        for (const auto& target : targets_) target->written = written;
    }
}

}  // namespace dewdrop::batch
