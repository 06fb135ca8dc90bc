#include "gpu/vulkan/uploads.hpp"

namespace dewdrop::gpu {

void Uploads::add(const Buffer& to, uint64_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    std::memcpy(add(to, std::array{Range{offset, bytes.size()}}).data(), bytes.data(), bytes.size());
    pending_bytes_ += bytes.size();
}

std::span<std::byte> Uploads::add(const Buffer& to, std::span<const Range> ranges) {
    uint64_t total = 0;
    for (const Range& range : ranges) total += range.bytes;
    if (total == 0) return {};
    BufferWrite write{allocator_.allocate(total, Memory::host), to};
    uint64_t from = write.from.allocation().offset;
    for (const auto& [offset, bytes] : ranges) {
        write.regions.push_back({from, to.allocation().offset + offset, bytes});
        from += bytes;
    }
    return buffers_.emplace_back(std::move(write)).from.mapped<std::byte>();
}

void Uploads::add(const Texture& to, std::span<const std::byte> texels) {
    textures_.push_back({stage(texels), to});
}

void Uploads::record(const vk::raii::CommandBuffer& commands) const {
    for (const BufferWrite& write : buffers_)
        commands.copyBuffer(write.from.allocation().buffer, write.to.allocation().buffer, write.regions);
    for (const TextureWrite& write : textures_) {
        using Layout = vk::ImageLayout;
        const Allocation& from = write.from.allocation();
        change_layout(commands, *write.to->image, Layout::eUndefined, Layout::eTransferDstOptimal);
        commands.copyBufferToImage(from.buffer, *write.to->image, Layout::eTransferDstOptimal,
                                   level_regions(write.to->shape, from.offset));
        change_layout(commands, *write.to->image, Layout::eTransferDstOptimal, Layout::eShaderReadOnlyOptimal);
    }
}

void Uploads::clear() {
    buffers_.clear();
    textures_.clear();
    pending_bytes_ = 0;
}

Buffer Uploads::stage(std::span<const std::byte> bytes) {
    Buffer staging = allocator_.allocate(bytes.size(), Memory::host);
    std::memcpy(staging.mapped<std::byte>().data(), bytes.data(), bytes.size());
    pending_bytes_ += bytes.size();
    return staging;
}

}  // namespace dewdrop::gpu
