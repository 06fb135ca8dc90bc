#include "gpu/vulkan/allocator.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace dewdrop::gpu {
namespace {

constexpr uint64_t kBlockBytes = 4 * kLargestSharedBytes;
constexpr uint32_t kAlignment = 64;
constexpr uint32_t kMostIdleSubmissions = 256;
constexpr double kBytesPerMegabyte = 1e6;
constexpr const char* kMemoryAdvice = "Use a smaller image or scene, or another device";

uint64_t aligned(uint64_t bytes) {
    return groups_for(bytes, kAlignment) * kAlignment;
}

}  // namespace

uint64_t Buffer::size() const {
    return allocation_ ? allocation_->size : 0;
}

Address Buffer::address() const {
    return allocation_ ? allocation_->address : 0;
}

void* Buffer::mapping() const {
    return allocation_ ? allocation_->mapping : nullptr;
}

Buffer Allocator::allocate(uint64_t bytes, Memory kind, bool alone) {
    if (bytes == 0) return {};
    check_size(bytes);
    const bool shared = !alone && kind != Memory::exported && bytes <= kLargestSharedBytes;
    if (Buffer buffer = reuse(bytes, kind, shared)) return buffer;
    deletions_.collect();
    if (Buffer buffer = reuse(bytes, kind, shared)) return buffer;
    const auto block = add_block(shared ? kBlockBytes : aligned(bytes), kind, shared);
    return lease(block, *block->free.take(aligned(bytes)), bytes);
}

Buffer Allocator::reuse(uint64_t bytes, Memory kind, bool shared) {
    for (auto block = blocks_.begin(); block != blocks_.end(); ++block) {
        if (block->kind != kind || block->shared != shared) continue;
        if (!shared && (!block->free.all_free() || block->memory->size() > 2 * bytes)) continue;
        if (const auto offset = block->free.take(aligned(bytes))) return lease(block, *offset, bytes);
    }
    return {};
}

void Allocator::age_spare_blocks() {
    for (Block& block : blocks_) block.idle_submissions += block.kind != Memory::device && block.free.all_free();
    blocks_.remove_if([](const Block& block) { return block.idle_submissions > kMostIdleSubmissions; });
}

std::unique_ptr<DriverMemory> Allocator::allocate_memory(const vk::MemoryRequirements& needs, Memory kind) {
    check_size(needs.size);
    context_.check_file_size_limit(device_bytes_ + host_bytes_ + needs.size);
    if (auto memory = try_allocate_memory(needs, kind)) return memory;
    deletions_.wait_and_collect();
    blocks_.remove_if([](const Block& block) { return block.free.all_free(); });
    if (auto memory = try_allocate_memory(needs, kind)) return memory;
    fail("{} ran out of memory: {:.0f} MB more were needed with {:.0f} MB in use. {}", context_.info.name,
         needs.size / kBytesPerMegabyte, device_bytes_ / kBytesPerMegabyte, kMemoryAdvice);
}

std::unique_ptr<DriverMemory> Allocator::try_allocate_memory(const vk::MemoryRequirements& needs, Memory kind) {
    // A software driver promises memory that the machine does not have, and the process is then killed.
    if (kind != Memory::host && device_bytes_ + needs.size > context_.info.memory_bytes) return nullptr;
    const vk::ExportMemoryAllocateInfo exporting{.handleTypes = kExportedHandle};
    const vk::MemoryAllocateFlagsInfo flags{.pNext = kind == Memory::exported ? &exporting : nullptr,
                                            .flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
    const vk::MemoryAllocateInfo info{
        .pNext = &flags, .allocationSize = needs.size, .memoryTypeIndex = memory_type(needs.memoryTypeBits, kind)};
    try {
        return std::make_unique<DriverMemory>(context_.device.allocateMemory(info), needs.size,
                                              kind == Memory::host ? host_bytes_ : device_bytes_);
    } catch (const vk::SystemError&) {
        return nullptr;
    }
}

Allocator::Blocks::iterator Allocator::add_block(uint64_t bytes, Memory kind, bool shared) {
    using Usage = vk::BufferUsageFlagBits;
    const std::vector<uint32_t>& families = context_.queue_families;
    const vk::ExternalMemoryBufferCreateInfo exporting{.handleTypes = kExportedHandle};
    vk::raii::Buffer buffer = context_.device.createBuffer(
        {.pNext = kind == Memory::exported ? &exporting : nullptr,
         .size = bytes,
         .usage = Usage::eStorageBuffer | Usage::eUniformBuffer | Usage::eIndirectBuffer | Usage::eIndexBuffer |
                  Usage::eTransferSrc | Usage::eTransferDst | Usage::eShaderDeviceAddress,
         .sharingMode = families.size() > 1 ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
         .queueFamilyIndexCount = uint32_t(families.size()),
         .pQueueFamilyIndices = families.data()});
    std::unique_ptr<DriverMemory> memory = allocate_memory(buffer.getMemoryRequirements(), kind);
    buffer.bindMemory(*memory->handle(), 0);
    const Address address = context_.device.getBufferAddress({.buffer = *buffer});
    void* mapping = kind == Memory::host ? memory->handle().mapMemory(0, VK_WHOLE_SIZE) : nullptr;
    return blocks_.insert(blocks_.end(), Block{kind, shared, FreeRanges(bytes), std::move(memory), std::move(buffer),
                                               address, static_cast<std::byte*>(mapping)});
}

Buffer Allocator::lease(Blocks::iterator block, uint64_t offset, uint64_t bytes) {
    block->idle_submissions = 0;
    const Allocation allocation{.buffer = *block->buffer,
                                .offset = offset,
                                .size = bytes,
                                .address = block->address + offset,
                                .mapping = block->mapping ? block->mapping + offset : nullptr,
                                .memory = block->memory.get()};
    return Buffer(deletions_.manage(allocation, [this, block](const Allocation& unused) { release(block, unused); }));
}

void Allocator::release(Blocks::iterator block, const Allocation& allocation) {
    block->free.give_back(allocation.offset, aligned(allocation.size));
    if (!block->free.all_free() || block->kind == Memory::host || block->kind == Memory::transient) return;
    // One empty block is kept, so that a buffer made and dropped every frame never reaches the driver.
    const auto spare = [&](const Block& other) {
        return other.shared && other.kind == block->kind && other.free.all_free();
    };
    if (!block->shared || std::ranges::count_if(blocks_, spare) > 1) blocks_.erase(block);
}

uint32_t Allocator::memory_type(uint32_t allowed_types, Memory kind) const {
    using Flag = vk::MemoryPropertyFlagBits;
    const vk::MemoryPropertyFlags mappable = Flag::eHostVisible | Flag::eHostCoherent;
    const auto preferences = kind != Memory::host
                                 ? std::array<vk::MemoryPropertyFlags, 2>{Flag::eDeviceLocal, {}}
                                 : std::array<vk::MemoryPropertyFlags, 2>{mappable | Flag::eHostCached, mappable};
    for (const vk::MemoryPropertyFlags wanted : preferences) {
        for (uint32_t type = 0; type < context_.memory.memoryTypeCount; ++type) {
            const bool suits = (context_.memory.memoryTypes[type].propertyFlags & wanted) == wanted;
            if (suits && (allowed_types >> type & 1)) return type;
        }
    }
    fail("{} has no suitable type of memory", context_.info.name);
}

void Allocator::check_size(uint64_t bytes) const {
    if (bytes > context_.max_allocation_bytes) {
        fail("{} cannot hold {:.0f} MB in one piece: its limit is {:.0f} MB. {}", context_.info.name,
             bytes / kBytesPerMegabyte, context_.max_allocation_bytes / kBytesPerMegabyte, kMemoryAdvice);
    }
}

}  // namespace dewdrop::gpu
