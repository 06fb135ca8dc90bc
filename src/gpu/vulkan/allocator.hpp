#pragma once

#include <list>

#include "gpu/free_ranges.hpp"
#include "gpu/vulkan/deletion_queue.hpp"

namespace dewdrop::gpu {

/// A larger buffer gets memory of its own from the driver.
constexpr uint64_t kLargestSharedBytes = 4 << 20;

constexpr auto kExportedHandle = vk::ExternalMemoryHandleTypeFlagBits::eOpaqueFd;

/// One allocation from the driver, counted in a total for as long as it lives.
class DriverMemory {
public:
    DriverMemory(vk::raii::DeviceMemory memory, uint64_t size, uint64_t& total)
        : memory_(std::move(memory)), size_(size), total_(total) {
        total_ += size_;
    }
    ~DriverMemory() { total_ -= size_; }
    DriverMemory(const DriverMemory&) = delete;
    DriverMemory& operator=(const DriverMemory&) = delete;

    const vk::raii::DeviceMemory& handle() const { return memory_; }
    uint64_t size() const { return size_; }

private:
    vk::raii::DeviceMemory memory_;
    uint64_t size_;
    uint64_t& total_;
};

struct Allocation {
    vk::Buffer buffer;
    uint64_t offset = 0;
    uint64_t size = 0;
    Address address = 0;
    std::byte* mapping = nullptr;
    const DriverMemory* memory = nullptr;
};

/// Cuts small buffers from shared blocks, since drivers allocate slowly, and gives large ones a block each.
class Allocator {
public:
    Allocator(const Context& context, DeletionQueue& deletions) : context_(context), deletions_(deletions) {}

    /// The offset is a multiple of 64, and 0 if `alone`.
    Buffer allocate(uint64_t bytes, Memory kind, bool alone = false);
    /// Call once for each submission. It gives the driver back the blocks that have long been empty.
    void age_spare_blocks();
    DeletionQueue& deletions() const { return deletions_; }
    std::unique_ptr<DriverMemory> allocate_memory(const vk::MemoryRequirements& needs, Memory kind);
    uint64_t device_bytes() const { return device_bytes_; }

private:
    struct Block {
        Memory kind;
        bool shared;
        FreeRanges free;
        std::unique_ptr<DriverMemory> memory;
        vk::raii::Buffer buffer;
        Address address;
        std::byte* mapping;
        uint32_t idle_submissions = 0;
    };
    using Blocks = std::list<Block>;

    /// No buffer if no block has room.
    Buffer reuse(uint64_t bytes, Memory kind, bool shared);
    std::unique_ptr<DriverMemory> try_allocate_memory(const vk::MemoryRequirements& needs, Memory kind);
    Blocks::iterator add_block(uint64_t bytes, Memory kind, bool shared);
    Buffer lease(Blocks::iterator block, uint64_t offset, uint64_t bytes);
    void release(Blocks::iterator block, const Allocation& allocation);
    uint32_t memory_type(uint32_t allowed_types, Memory kind) const;
    void check_size(uint64_t bytes) const;

    const Context& context_;
    DeletionQueue& deletions_;
    uint64_t device_bytes_ = 0;
    uint64_t host_bytes_ = 0;
    Blocks blocks_;
};

}  // namespace dewdrop::gpu
