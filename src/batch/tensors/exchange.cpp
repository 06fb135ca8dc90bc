#include "batch/tensors/exchange.hpp"

#include <algorithm>

namespace dewdrop::batch {
namespace {

/// CUDA maps memory in pages of this size anyway.
constexpr uint64_t kLeastPooledBytes = 2 << 20;
/// Enough for a program that takes turns between several kinds of call.
constexpr uint32_t kMostIdleTurns = 64;

}  // namespace

Exchange::Exchange(std::shared_ptr<gpu_scene::GpuScene> scene)
    : scene_(std::move(scene)), cuda_(gpu::Cuda::open(scene_->device())) {}

std::shared_ptr<const gpu::CudaBuffer> Exchange::lease(Pool& pool, uint64_t bytes) {
    const uint64_t wanted = std::max(bytes, kLeastPooledBytes);
    Pooled* best = nullptr;
    for (Pooled& pooled : pool) {
        const uint64_t size = pooled.buffer->buffer().size();
        if (pooled.buffer.use_count() > 1 || size < wanted || size > 2 * wanted) continue;
        if (!best || size < best->buffer->buffer().size()) best = &pooled;
    }
    if (!best) best = &pool.emplace_back(std::make_shared<const gpu::CudaBuffer>(scene_->device(), cuda_, wanted));
    best->idle_turns = 0;
    return best->buffer;
}

gpu::Buffer Exchange::receive(const ArrayView& array, uintptr_t cuda_stream) {
    const size_t bytes = bytes_of(array.type, array.shape);
    if (array.cuda_device) {
        const gpu::CudaBuffer& copy = *received_.emplace_back(lease(for_arrays_, bytes));
        cuda_->copy(copy.pointer(), array.data, bytes, cuda_stream);
        return copy.buffer();
    }
    gpu::Buffer copy = scene_->device().allocate(bytes, gpu::Memory::transient);
    scene_->device().write(copy, {static_cast<const std::byte*>(array.data), bytes});
    return copy;
}

std::shared_ptr<Tensor::Storage> Exchange::make_tensor(ScalarType type, std::vector<size_t> shape) {
    // Even an empty one has an address.
    const size_t bytes = std::max<size_t>(bytes_of(type, shape), 1);
    const auto in_cuda = cuda_ ? lease(for_tensors_, bytes) : nullptr;
    const gpu::Buffer buffer = in_cuda ? in_cuda->buffer() : scene_->device().allocate(bytes, gpu::Memory::host);
    return std::make_shared<Tensor::Storage>(scene_, type, std::move(shape), buffer, in_cuda);
}

void Exchange::hand_over() {
    if (!cuda_) return;
    // That ends the copies, and any kernel that was still reading a tensor when the program let go of it.
    cuda_->wait_until_idle();
    received_.clear();
    for (Pool* pool : {&for_arrays_, &for_tensors_}) {
        std::erase_if(*pool, [](Pooled& pooled) {
            return ++pooled.idle_turns > kMostIdleTurns && pooled.buffer.use_count() == 1;
        });
    }
}

}  // namespace dewdrop::batch
