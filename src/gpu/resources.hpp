#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "gpu/shared.h"

namespace dewdrop::gpu {

struct Allocation;
struct ImageStorage;
struct SlotLease;

enum class Memory : uint8_t {
    device,
    transient,  ///< On the device, for what each frame makes anew. As on the host, freed blocks are kept for a while.
    exported,   ///< On the device, in an allocation of its own that another API can open.
    host,       ///< Mapped and cached, for uploads and read-back.
};

// These are handles: copies share one resource. The last may be dropped at any time and on any thread; the resource is
// freed once the commands recorded until then have run. None may outlive its Device.

/// A range of memory, aligned to 64 bytes. Its contents start undefined.
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::shared_ptr<const Allocation> allocation) : allocation_(std::move(allocation)) {}

    explicit operator bool() const { return allocation_ != nullptr; }
    uint64_t size() const;    ///< Bytes; 0 for no buffer.
    Address address() const;  ///< 0 for no buffer.

    /// The contents of a buffer in host memory.
    template <typename T>
    std::span<T> mapped() const {
        return {static_cast<T*>(mapping()), size() / sizeof(T)};
    }

    const Allocation& allocation() const { return *allocation_; }

private:
    void* mapping() const;

    std::shared_ptr<const Allocation> allocation_;
};

enum class Format : uint8_t { rgba8, rgba8_srgb, rgba32f };

struct TextureShape {
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t levels = 1;  ///< Each half the size of the one before, rounded down.
    Format format = Format::rgba8;
};

/// A read-only image with its mipmaps.
using Texture = std::shared_ptr<const ImageStorage>;

enum class Addressing : uint8_t { repeat, clamp, mirror };

enum class MipmapMode : uint8_t { linear, nearest, none };

struct Sampling {
    Addressing u = Addressing::repeat;
    Addressing v = Addressing::repeat;
    bool smooth = true;  ///< False magnifies to the nearest texel.
    bool anisotropic = false;
    bool smooth_minified = true;
    MipmapMode mipmaps = MipmapMode::linear;

    auto operator<=>(const Sampling&) const = default;  // NOLINT(modernize-use-nullptr): it mistakes the implicit 0.
};

/// A place in the shaders' `textures` array, which keeps its texture alive.
class TextureSlot {
public:
    TextureSlot() = default;
    explicit TextureSlot(std::shared_ptr<const SlotLease> lease) : lease_(std::move(lease)) {}

    explicit operator bool() const { return lease_ != nullptr; }
    uint32_t index() const;

private:
    std::shared_ptr<const SlotLease> lease_;
};

}  // namespace dewdrop::gpu
