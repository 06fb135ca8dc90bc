#include "gpu/device.hpp"

#include "gpu/vulkan/downloads.hpp"
#include "gpu/vulkan/errors.hpp"
#include "gpu/vulkan/recorder.hpp"

namespace dewdrop::gpu {
namespace {

/// Uploads are sent early past this, so that they all pass through one block of host memory: getting a new one from
/// the driver takes far longer than filling it.
constexpr uint64_t kMaxPendingBytes = 8 << 20;

}  // namespace

struct Device::Parts {
    explicit Parts(const DeviceOptions& options) : context(options) {}

    void limit_pending_uploads() {
        if (uploads.pending_bytes() > kMaxPendingBytes) recorder.flush_uploads();
    }

    Context context;
    Allocator allocator{context};
    TextureArray textures{context};
    Uploads uploads{allocator};
    Recorder recorder{context, allocator, textures, uploads};
    Downloads downloads{context, allocator};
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

uint64_t Device::memory_in_use() const {
    return parts_->allocator.device_bytes();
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
    with_clear_errors([&] {
        for (size_t start = 0; start < bytes.size(); start += kLargestSharedBytes) {
            const size_t size = std::min(kLargestSharedBytes, bytes.size() - start);
            parts_->uploads.add(buffer, offset + start, bytes.subspan(start, size));
            parts_->limit_pending_uploads();
        }
    });
}

Texture Device::upload_texture(const TextureShape& shape, std::span<const std::byte> texels) {
    if (texels.size() != texture_bytes(shape)) fail("the texels do not match a {}x{} image", shape.width, shape.height);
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
    parts_->recorder.pipelines().forget(code);
}

void Device::start_download(std::span<const Extent> sources, Receiver receive) {
    if (sources.empty()) return receive([] { return Pieces(); });
    run([&](Commands& commands) { parts_->downloads.stage(commands, sources); });
    with_clear_errors([&] { parts_->downloads.send(std::move(receive)); });
}

RunTimes Device::run(const std::function<void(Commands&)>& record) {
    RunTimes times = with_clear_errors([&] { return parts_->recorder.run(record); });
    parts_->context.instance.check_validation();
    return times;
}

}  // namespace dewdrop::gpu
