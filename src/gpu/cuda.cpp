#include "gpu/cuda.hpp"

#include <algorithm>
#include <bit>

#include <dlfcn.h>
#include <ffnvcodec/dynlink_cuda.h>
#include <unistd.h>

#include "core/fail.hpp"

namespace dewdrop::gpu {
namespace {

void* open_library() {
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

struct Cuda::Driver {
    template <typename Function>
    Function* find(const char* name) const {
        void* symbol = dlsym(library, name);
        if (!symbol) fail("CUDA's driver has no {}; install a newer one", name);
        return reinterpret_cast<Function*>(symbol);
    }

    void check(CUresult result, std::string_view action) const {
        if (result == CUDA_SUCCESS) return;
        const char* cause = nullptr;
        error_string(result, &cause);
        fail("CUDA could not {}: {}", action, cause ? cause : "it gives no reason");
    }

    void* library;  ///< Never closed: the driver has threads of its own.
    tcuInit* init = find<tcuInit>("cuInit");
    tcuGetErrorString* error_string = find<tcuGetErrorString>("cuGetErrorString");
    tcuDeviceGetCount* count_devices = find<tcuDeviceGetCount>("cuDeviceGetCount");
    tcuDeviceGet* get_device = find<tcuDeviceGet>("cuDeviceGet");
    tcuDeviceGetUuid* get_uuid = find<tcuDeviceGetUuid>("cuDeviceGetUuid");
    tcuDevicePrimaryCtxRetain* retain = find<tcuDevicePrimaryCtxRetain>("cuDevicePrimaryCtxRetain");
    tcuDevicePrimaryCtxRelease* release = find<tcuDevicePrimaryCtxRelease>("cuDevicePrimaryCtxRelease_v2");
    tcuCtxPushCurrent_v2* push = find<tcuCtxPushCurrent_v2>("cuCtxPushCurrent_v2");
    tcuCtxPopCurrent_v2* pop = find<tcuCtxPopCurrent_v2>("cuCtxPopCurrent_v2");
    CUresult (*synchronize)() = find<CUresult()>("cuCtxSynchronize");
    tcuMemcpyDtoDAsync_v2* copy = find<tcuMemcpyDtoDAsync_v2>("cuMemcpyDtoDAsync_v2");
    tcuMemcpyDtoH_v2* read = find<tcuMemcpyDtoH_v2>("cuMemcpyDtoH_v2");
    tcuImportExternalMemory* import_memory = find<tcuImportExternalMemory>("cuImportExternalMemory");
    tcuExternalMemoryGetMappedBuffer* map = find<tcuExternalMemoryGetMappedBuffer>("cuExternalMemoryGetMappedBuffer");
    tcuMemFree_v2* unmap = find<tcuMemFree_v2>("cuMemFree_v2");
    tcuDestroyExternalMemory* destroy_memory = find<tcuDestroyExternalMemory>("cuDestroyExternalMemory");
};

/// Makes the context the thread's own, and then gives it back the one that it had.
class Cuda::Current {
public:
    explicit Current(const Cuda& cuda)
        : driver_(*cuda.driver_), is_pushed_(driver_.push(static_cast<CUcontext>(cuda.context_)) == CUDA_SUCCESS) {}
    ~Current() {
        CUcontext popped = nullptr;
        if (is_pushed_) driver_.pop(&popped);
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

private:
    const Driver& driver_;
    bool is_pushed_;
};

std::vector<Uuid> Cuda::cards() {
    void* library = open_library();
    if (!library) return {};
    const Driver driver{library};
    int count = 0;
    if (driver.init(0) != CUDA_SUCCESS || driver.count_devices(&count) != CUDA_SUCCESS) return {};
    std::vector<Uuid> uuids;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice card = 0;
        CUuuid uuid{};
        driver.check(driver.get_device(&card, ordinal), "list its devices");
        driver.check(driver.get_uuid(&uuid, card), "list its devices");
        uuids.push_back(std::bit_cast<Uuid>(uuid));
    }
    return uuids;
}

std::shared_ptr<const Cuda> Cuda::open(const Device& device) {
    const std::optional<Uuid> wanted = device.uuid();
    if (!wanted) return nullptr;
    const std::vector<Uuid> known = cards();
    const auto found = std::ranges::find(known, *wanted);
    if (found == known.end()) return nullptr;
    return std::make_shared<const Cuda>(std::make_unique<const Driver>(open_library()), int(found - known.begin()));
}

Cuda::Cuda(std::unique_ptr<const Driver> driver, int ordinal) : driver_(std::move(driver)), ordinal_(ordinal) {
    CUcontext context = nullptr;
    driver_->check(driver_->get_device(&card_, ordinal), "open the device");
    driver_->check(driver_->retain(&context, card_), "open the device");
    context_ = context;
}

Cuda::~Cuda() {
    driver_->release(card_);
}

void Cuda::copy(void* to, const void* from, uint64_t bytes, uintptr_t stream) const {
    const Current current(*this);
    driver_->check(driver_->copy(std::bit_cast<CUdeviceptr>(to), std::bit_cast<CUdeviceptr>(from), bytes,
                                 std::bit_cast<CUstream>(stream)),
                   "copy an array");
}

void Cuda::read(void* to, const void* from, uint64_t bytes) const {
    const Current current(*this);
    driver_->check(driver_->read(to, std::bit_cast<CUdeviceptr>(from), bytes), "copy to the host");
}

void Cuda::wait_until_idle() const {
    const Current current(*this);
    driver_->check(driver_->synchronize(), "finish the program's earlier work");
}

CudaBuffer::CudaBuffer(Device& device, std::shared_ptr<const Cuda> cuda, uint64_t bytes)
    : buffer_(device.allocate(bytes, Memory::exported)), cuda_(std::move(cuda)) {
    const Cuda::Driver& driver = *cuda_->driver_;
    const Cuda::Current current(*cuda_);
    const ExportedMemory exported = device.export_memory(buffer_);
    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC handle{.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
                                                  .handle = {.fd = exported.descriptor},
                                                  .size = exported.bytes};
    CUexternalMemory imported = nullptr;
    // CUDA takes the descriptor over only if it succeeds.
    const CUresult opened = driver.import_memory(&imported, &handle);
    if (opened != CUDA_SUCCESS) close(exported.descriptor);
    driver.check(opened, "open Vulkan's memory");

    const CUDA_EXTERNAL_MEMORY_BUFFER_DESC range{.size = bytes};
    CUdeviceptr address = 0;
    const CUresult mapped = driver.map(&address, imported, &range);
    if (mapped != CUDA_SUCCESS) driver.destroy_memory(imported);
    driver.check(mapped, "map Vulkan's memory");
    imported_ = imported;
    pointer_ = std::bit_cast<std::byte*>(address);
}

CudaBuffer::~CudaBuffer() {
    const Cuda::Driver& driver = *cuda_->driver_;
    const Cuda::Current current(*cuda_);
    driver.synchronize();  // The program's kernels may still be reading it.
    driver.unmap(std::bit_cast<CUdeviceptr>(pointer_));
    driver.destroy_memory(static_cast<CUexternalMemory>(imported_));
}

}  // namespace dewdrop::gpu
