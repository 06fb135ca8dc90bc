#pragma once

#include "gpu/vulkan/recorder.hpp"

namespace dewdrop::gpu {

/// What a Download refers to.
struct DownloadState {
    DownloadState(const Timeline& copier, Buffer target) : timeline(copier), on_host(std::move(target)) {}
    /// Waits, since the deletion queue knows nothing of the copy engine.
    ~DownloadState();
    DownloadState(const DownloadState&) = delete;
    DownloadState& operator=(const DownloadState&) = delete;

    const Timeline& timeline;
    uint64_t number = 0;
    Buffer on_host;
    Buffer on_device;
    Pieces pieces;
};

/// Brings buffers to the host while later commands run, through the device's copy engine if it has one.
class Downloads {
public:
    Downloads(const Context& context, Timeline& timeline, Allocator& allocator, Recorder& recorder);

    Download start(std::span<const Extent> sources);
    /// A new buffer with the sources end to end, as they are after all that has been submitted.
    Buffer gather(std::span<const Extent> sources, Memory memory);

private:
    static constexpr size_t kSlots = 8;

    uint64_t send_by_copy_engine(const Allocation& from, const Allocation& to);

    const Context& context_;
    Timeline& timeline_;
    Allocator& allocator_;
    Recorder& recorder_;
    Timeline copy_timeline_;
    vk::raii::CommandPool pool_;
    std::vector<vk::raii::CommandBuffer> slots_;
};

}  // namespace dewdrop::gpu
