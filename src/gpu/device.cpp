#include "gpu/device.hpp"

#include "gpu/vulkan/downloads.hpp"
#include "gpu/vulkan/errors.hpp"
#include "gpu/vulkan/recorder.hpp"
#include "gpu/vulkan/surface_swapchain.hpp"

namespace dewdrop::gpu {
namespace {

/// Uploads are sent early past this, so that they all pass through one block of host memory: getting a new one from
/// the driver takes far longer than filling it.
constexpr uint64_t kMaxPendingBytes = 8 << 20;

}  // namespace

struct Device::Parts {
    explicit Parts(const DeviceOptions& options) : context(options) {}
    ~Parts() { std::ignore = context.device.getDispatcher()->vkDeviceWaitIdle(*context.device); }
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;

    void limit_pending_uploads() {
        if (uploads.pending_bytes() <= kMaxPendingBytes) return;
        recorder.flush_uploads();
        deletions.wait_and_collect();
    }

    Context context;
    Timeline timeline{context, context.queue};
    DeletionQueue deletions{timeline};
    Allocator allocator{context, deletions};
    TextureArray textures{context, deletions};
    /// Frees what the members below drop, while those above are still there.
    std::unique_ptr<DeletionQueue, void (*)(DeletionQueue*)> drain{&deletions,
                                                                   [](DeletionQueue* queue) { queue->free_all(); }};
    Uploads uploads{allocator};
    Recorder recorder{context, timeline, allocator, textures, uploads};
    Downloads downloads{context, timeline, allocator, recorder};
    uint64_t bytes_uploaded = 0;
};

Device::Device(const DeviceOptions& options)
    : parts_(with_clear_errors([&] { return std::make_unique<Parts>(options); })) {}

Device::~Device() = default;

const DeviceInfo& Device::info() const {
    return parts_->context.info;
}

uint32_t Device::subgroup_size() const {
    return parts_->context.subgroup_size;
}

uint32_t Device::max_texture_size() const {
    return parts_->context.limits.maxImageDimension2D;
}

bool Device::can_draw() const {
    return parts_->context.can_draw;
}

uint64_t Device::bytes_uploaded() const {
    return parts_->bytes_uploaded;
}

uint64_t Device::memory_in_use() {
    with_clear_errors([&] { parts_->deletions.collect(); });
    return parts_->allocator.device_bytes();
}

std::optional<Uuid> Device::uuid() const {
    return parts_->context.uuid;
}

ExportedMemory Device::export_memory(const Buffer& buffer) {
    const DriverMemory& memory = *buffer.allocation().memory;
    const vk::MemoryGetFdInfoKHR request{.memory = *memory.handle(), .handleType = kExportedHandle};
    return {with_clear_errors([&] { return parts_->context.device.getMemoryFdKHR(request); }), memory.size()};
}

Buffer Device::allocate(uint64_t bytes, Memory memory) {
    return with_clear_errors([&] { return parts_->allocator.allocate(bytes, memory); });
}

bool Device::reserve(Buffer& buffer, uint64_t bytes, Memory memory) {
    if (buffer.size() >= bytes) return false;
    buffer = {};  // First, so that the old and the new are never held together.
    buffer = allocate(bytes, memory);
    return true;
}

void Device::write(const Buffer& buffer, std::span<const std::byte> bytes, uint64_t offset) {
    if (offset + bytes.size() > buffer.size()) fail("a write of {} bytes does not fit in its buffer", bytes.size());
    parts_->bytes_uploaded += bytes.size();
    with_clear_errors([&] {
        for (size_t start = 0; start < bytes.size(); start += kLargestSharedBytes) {
            const size_t size = std::min(kLargestSharedBytes, bytes.size() - start);
            parts_->uploads.add(buffer, offset + start, bytes.subspan(start, size));
            parts_->limit_pending_uploads();
        }
    });
}

std::span<std::byte> Device::stage(const Buffer& buffer, std::span<const Range> ranges) {
    const std::span<std::byte> bytes = with_clear_errors([&] { return parts_->uploads.add(buffer, ranges); });
    parts_->bytes_uploaded += bytes.size();
    return bytes;
}

void Device::flush() {
    with_clear_errors([&] { parts_->recorder.flush_uploads(); });
}

Texture Device::upload_texture(const TextureShape& shape, std::span<const std::byte> texels) {
    if (texels.size() != texture_bytes(shape)) fail("the texels do not match a {}x{} image", shape.width, shape.height);
    parts_->bytes_uploaded += texels.size();
    return with_clear_errors([&] {
        Texture texture = create_texture(parts_->context, parts_->allocator, shape);
        parts_->uploads.add(texture, texels);
        parts_->limit_pending_uploads();
        return texture;
    });
}

TextureSlot Device::bind(const Texture& texture, const Sampling& sampling) {
    return with_clear_errors([&] { return parts_->textures.bind(texture, sampling); });
}

void Device::forget(Spirv code) {
    if (code.empty()) return;
    wait_until_idle();
    parts_->recorder.pipelines().forget(code);
}

Download Device::start_download(std::span<const Extent> sources) {
    return with_clear_errors([&] { return parts_->downloads.start(sources); });
}

Buffer Device::gather(std::span<const Extent> sources, Memory memory) {
    return with_clear_errors([&] { return parts_->downloads.gather(sources, memory); });
}

std::unique_ptr<Swapchain> Device::make_swapchain(const SwapchainOptions& options) {
    return with_clear_errors(
        [&] { return std::make_unique<SurfaceSwapchain>(parts_->context, parts_->timeline, options); });
}

Submission Device::submit(const std::function<void(Commands&)>& record) {
    return with_clear_errors([&] { return parts_->recorder.submit(record); });
}

void Device::wait_until_idle() {
    parts_->timeline.wait(parts_->timeline.submitted());
}

}  // namespace dewdrop::gpu
