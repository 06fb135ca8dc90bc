// Batches and their tensors.

#include <bit>

#include "binder.hpp"

namespace dewdrop::python {

void bind_batch(Binder& bind) {
    bind("make_batch", [](const Scene& scene, BatchOptions& options, const std::string& device, bool validate,
                          const WarningHandler& warn, const std::optional<Device>& shared) {
        options.renderer = {device, validate, warn, shared};
        return Batch(scene, options);
    });
    bind("batch_bodies", &Batch::bodies);
    bind("batch_rest_poses", &Batch::rest_poses);
    bind("batch_materials", &Batch::materials);
    bind("batch_lights", &Batch::lights);
    bind("batch_cameras", &Batch::cameras);
    bind("batch_cuda_device", &Batch::cuda_device);
    bind("batch_memory", &Batch::memory_in_use);
    bind("batch_render", [](Batch& batch, const BatchState& state) {
        const BatchImages images = batch.render(state);
        return std::tuple(images.color, images.passes);
    });
    bind("batch_scan", [](Batch& batch, const Lidar& lidar, const BatchState& state) {
        const LidarScan scan = batch.scan(lidar, state);
        return std::tuple(scan.distance, scan.id, scan.normal);
    });

    bind("tensor_form",
         [](const Tensor& tensor) { return std::tuple(tensor.type(), tensor.shape(), tensor.cuda_device()); });
    bind("tensor_address", [](const Tensor& tensor) { return std::bit_cast<uintptr_t>(tensor.data()); });
    bind("tensor_read", [](const Tensor& tensor, uintptr_t address) { tensor.read(std::bit_cast<void*>(address)); });
}

}  // namespace dewdrop::python
