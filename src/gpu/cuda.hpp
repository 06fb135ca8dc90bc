// Memory that both Vulkan and CUDA reach. CUDA's driver is opened at run time.
#pragma once

#include "gpu/device.hpp"

namespace dewdrop::gpu {

/// The primary CUDA context of the card that a Device is on, which PyTorch, JAX and CuPy all use. Any thread may call
/// it.
class Cuda {
public:
    /// In CUDA's order, and only those that CUDA_VISIBLE_DEVICES leaves. There are none without a driver.
    static std::vector<Uuid> cards();
    /// Null if there is no driver, or if it does not have that card.
    static std::shared_ptr<const Cuda> open(const Device& device);

    struct Driver;
    Cuda(std::unique_ptr<const Driver> driver, int ordinal);
    ~Cuda();
    Cuda(const Cuda&) = delete;
    Cuda& operator=(const Cuda&) = delete;

    int ordinal() const { return ordinal_; }

    /// Within the card, after what is on `stream` already. It does not wait.
    void copy(void* to, const void* from, uint64_t bytes, uintptr_t stream) const;
    /// To the host.
    void read(void* to, const void* from, uint64_t bytes) const;
    /// For all that has been put on any stream.
    void wait_until_idle() const;

private:
    friend class CudaBuffer;
    class Current;

    std::unique_ptr<const Driver> driver_;
    int ordinal_;
    int card_ = 0;
    void* context_ = nullptr;
};

/// A buffer that has an address in CUDA too. Making one takes milliseconds.
class CudaBuffer {
public:
    CudaBuffer(Device& device, std::shared_ptr<const Cuda> cuda, uint64_t bytes);
    ~CudaBuffer();
    CudaBuffer(const CudaBuffer&) = delete;
    CudaBuffer& operator=(const CudaBuffer&) = delete;

    const Buffer& buffer() const { return buffer_; }
    const Cuda& cuda() const { return *cuda_; }
    std::byte* pointer() const { return pointer_; }

private:
    Buffer buffer_;
    std::shared_ptr<const Cuda> cuda_;
    void* imported_ = nullptr;
    std::byte* pointer_ = nullptr;
};

}  // namespace dewdrop::gpu
