#include <cstring>
#include <numeric>

#include "batch/tensors/tensor_storage.hpp"

namespace dewdrop {

size_t batch::bytes_of(ScalarType type, std::span<const size_t> shape) {
    constexpr std::array<size_t, 5> sizes{1, 4, 8, 4, 8};
    return std::accumulate(shape.begin(), shape.end(), sizes.at(size_t(type)), std::multiplies());
}

Tensor::Tensor(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}

ScalarType Tensor::type() const {
    return storage_->type;
}

const std::vector<size_t>& Tensor::shape() const {
    return storage_->shape;
}

size_t Tensor::bytes() const {
    return batch::bytes_of(type(), shape());
}

std::optional<int> Tensor::cuda_device() const {
    return storage_->in_cuda ? std::optional(storage_->in_cuda->cuda().ordinal()) : std::nullopt;
}

void* Tensor::data() const {
    if (storage_->written) storage_->written->wait();
    return storage_->in_cuda ? storage_->in_cuda->pointer() : storage_->buffer.mapped<std::byte>().data();
}

void Tensor::read(void* destination) const {
    if (bytes() == 0) return;
    if (storage_->in_cuda) {
        storage_->in_cuda->cuda().read(destination, data(), bytes());
    } else {
        std::memcpy(destination, data(), bytes());
    }
}

}  // namespace dewdrop
