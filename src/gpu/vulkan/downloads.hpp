#pragma once

#include <future>

#include "gpu/vulkan/allocator.hpp"

namespace dewdrop::gpu {

/// Brings buffers to the host while later runs go on, through the device's copy engine if it has one.
class Downloads {
public:
    Downloads(const Context& context, Allocator& allocator);

    /// Records copies on the device, after which the sources may change. It waits if two downloads are under way.
    void stage(Commands& commands, std::span<const Extent> sources);
    /// Call once those commands have run.
    void send(Receiver receive);

private:
    struct Slot {
        vk::raii::CommandBuffer commands;
        vk::raii::Fence arrived;
        Buffer on_device;
        Buffer on_host;
        Pieces pieces;
        std::future<void> received;  ///< Last, so that it is waited for before the rest goes.
    };

    Slot make_slot() const;

    const Context& context_;
    Allocator& allocator_;
    vk::raii::CommandPool pool_;
    std::array<Slot, 2> slots_;
    size_t current_ = 0;
};

}  // namespace dewdrop::gpu
