#pragma once

#include "batch/rays/ray_kernels.hpp"
#include "batch/tensors/exchange.hpp"

namespace dewdrop::batch {

/// One call of a lidar.
class LidarScanner {
public:
    /// Throws if the lidar is not valid.
    explicit LidarScanner(const Lidar& lidar);

    uint32_t ray_count() const { return images_.ray_count; }
    uint32_t sensor_count() const { return images_.sensor_count; }

    LidarScan make_targets(Exchange& exchange, size_t slots);
    /// Submits the work. `parameters` has the scene, the fields and the placed worlds.
    void scan(gpu::Device& device, BatchParameters parameters, RayKernels& kernels);

private:
    LidarImages images_{};
    std::array<std::shared_ptr<Tensor::Storage>, 3> targets_;
};

}  // namespace dewdrop::batch
