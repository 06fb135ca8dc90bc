#pragma once

#include <dewdrop/batch.hpp>

#include "gpu/cuda.hpp"
#include "gpu_scene/gpu_scene.hpp"

namespace dewdrop {

class Tensor::Storage {
public:
    std::shared_ptr<gpu_scene::GpuScene> device;  ///< First, so that it outlasts the rest.
    ScalarType type = ScalarType::float32;
    std::vector<size_t> shape;
    gpu::Buffer buffer;
    std::shared_ptr<const gpu::CudaBuffer> in_cuda;  ///< Null if the buffer is in the host's memory.
    std::optional<gpu::Submission> written;          ///< Unset if it is empty.
};

namespace batch {

size_t bytes_of(ScalarType type, std::span<const size_t> shape);

}  // namespace batch
}  // namespace dewdrop
