#pragma once

#include "gpu/vulkan/textures.hpp"

namespace dewdrop::gpu {

/// Data on its way to the device, held in host memory until the next submission.
class Uploads {
public:
    explicit Uploads(Allocator& allocator) : allocator_(allocator) {}

    void add(const Buffer& to, uint64_t offset, std::span<const std::byte> bytes);
    void add(const Texture& to, std::span<const std::byte> texels);
    /// See Device::stage. It does not count as pending bytes.
    std::span<std::byte> add(const Buffer& to, std::span<const Range> ranges);
    uint64_t pending_bytes() const { return pending_bytes_; }
    bool empty() const { return buffers_.empty() && textures_.empty(); }

    void record(const vk::raii::CommandBuffer& commands) const;
    /// Call once what was recorded has been submitted.
    void clear();

private:
    struct BufferWrite {
        Buffer from;
        Buffer to;
        std::vector<vk::BufferCopy> regions;
    };
    struct TextureWrite {
        Buffer from;
        Texture to;
    };

    Buffer stage(std::span<const std::byte> bytes);

    Allocator& allocator_;
    std::vector<BufferWrite> buffers_;
    std::vector<TextureWrite> textures_;
    uint64_t pending_bytes_ = 0;
};

}  // namespace dewdrop::gpu
