#pragma once

#include "batch/tensors/tensor_storage.hpp"

namespace dewdrop::batch {

/// The memory through which arrays come from the program and go to it: CUDA's if it knows the device, or else the
/// host's. The two take turns by waiting on the host, so a stream that is never run cannot hang the device.
class Exchange {
public:
    explicit Exchange(std::shared_ptr<gpu_scene::GpuScene> scene);

    std::optional<int> cuda_device() const { return cuda_ ? std::optional(cuda_->ordinal()) : std::nullopt; }

    /// Holds a copy of the array once hand_over() has been called.
    gpu::Buffer receive(const ArrayView& array, uintptr_t cuda_stream);
    std::shared_ptr<Tensor::Storage> make_tensor(ScalarType type, std::vector<size_t> shape);
    /// Call it before submitting what uses those. The submission must have read what was received before the next call.
    void hand_over();

private:
    struct Pooled {
        std::shared_ptr<const gpu::CudaBuffer> buffer;
        uint32_t idle_turns = 0;
    };

    using Pool = std::vector<Pooled>;

    std::shared_ptr<const gpu::CudaBuffer> lease(Pool& pool, uint64_t bytes);

    std::shared_ptr<gpu_scene::GpuScene> scene_;
    std::shared_ptr<const gpu::Cuda> cuda_;
    // They are apart because a tensor that was dropped unread may still be drawn into while the next arrays come.
    Pool for_arrays_;
    Pool for_tensors_;
    std::vector<std::shared_ptr<const gpu::CudaBuffer>> received_;
};

}  // namespace dewdrop::batch
