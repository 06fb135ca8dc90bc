#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <dewdrop/device.hpp>
#include <dewdrop/frame.hpp>

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "gpu/swapchain.hpp"

namespace dewdrop::gpu {

struct DeviceOptions {
    std::string choice = "auto";  ///< "auto", "cpu", "gpu", "cuda:N" or an index into list_devices().
    bool validate = false;        ///< Any message from the validation layers makes the next run throw.
    bool presents = false;
};

struct SubmissionState;
struct DownloadState;

/// Part of a buffer, in bytes.
struct Range {
    uint64_t offset = 0;
    uint64_t bytes = 0;
};

struct Extent {
    Buffer buffer;
    uint64_t bytes = 0;  ///< A multiple of 4.
    uint64_t offset = 0;
};

using Uuid = std::array<uint8_t, 16>;

struct ExportedMemory {
    int descriptor = -1;  ///< An opaque file descriptor, which the caller owns.
    uint64_t bytes = 0;   ///< Of the whole allocation.
};

using Pieces = std::vector<std::span<const std::byte>>;

// Any thread may wait for these two, while the device is in use. Neither may outlive it.

/// Commands that have been sent to the device.
class Submission {
public:
    explicit Submission(std::shared_ptr<SubmissionState> state) : state_(std::move(state)) {}

    /// Afterwards the host sees their writes. Gives the times of their sections, in the order in which those ended.
    const std::vector<PassTime>& wait() const;

private:
    std::shared_ptr<SubmissionState> state_;
};

/// Bytes on their way to the host.
class Download {
public:
    explicit Download(std::shared_ptr<const DownloadState> state) : state_(std::move(state)) {}

    /// One piece for each source. They last as long as this does.
    const Pieces& wait() const;

private:
    std::shared_ptr<const DownloadState> state_;
};

/// A Vulkan device, used from one thread at a time. Submissions run in order, and each sees the writes of those before
/// it. Failures are thrown as Error.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    ~Device();

    const DeviceInfo& info() const;
    uint32_t subgroup_size() const;
    uint32_t max_texture_size() const;
    bool can_draw() const;            ///< Whether there is a hardware rasteriser for Commands::draw.
    uint64_t memory_in_use();         ///< Bytes of device memory taken from the driver.
    uint64_t bytes_uploaded() const;  ///< By write(), stage() and upload_texture(), since the device was opened.

    /// What other APIs know it by. Unset if it has no Memory::exported to give them.
    std::optional<Uuid> uuid() const;
    ExportedMemory export_memory(const Buffer& buffer);

    /// A size of 0 gives no buffer.
    Buffer allocate(uint64_t bytes, Memory memory = Memory::device);

    /// Replaces `buffer` if it is smaller than `bytes`, losing its contents, and says whether it did.
    bool reserve(Buffer& buffer, uint64_t bytes, Memory memory = Memory::device);

    /// Queues a write that happens before the next submission. Writes queued together must not overlap.
    void write(const Buffer& buffer, std::span<const std::byte> bytes, uint64_t offset = 0);

    /// As write(), with no copy: the caller fills in the bytes of the ranges, end to end, before its next call here.
    std::span<std::byte> stage(const Buffer& buffer, std::span<const Range> ranges);

    /// Sends the queued writes, so that later ones may overlap them.
    void flush();

    /// A new buffer that holds `values` by the next submission.
    template <std::ranges::contiguous_range Range>
    Buffer upload(const Range& values) {
        const auto bytes = std::as_bytes(std::span(values));
        Buffer buffer = allocate(bytes.size());
        write(buffer, bytes);
        return buffer;
    }

    /// Waits for a copy of the whole buffer.
    template <typename T>
    std::vector<T> download(const Buffer& buffer) {
        const Buffer copy = gather(std::array{Extent{buffer, buffer.size()}}, Memory::host);
        wait_until_idle();
        const std::span<const T> values = copy.mapped<const T>();
        return {values.begin(), values.end()};
    }

    // These two take the sources as they are after all that has been submitted, and do not wait.
    Download start_download(std::span<const Extent> sources);
    /// A new buffer with the sources end to end.
    Buffer gather(std::span<const Extent> sources, Memory memory);

    /// `texels` holds every level, largest first, without padding.
    Texture upload_texture(const TextureShape& shape, std::span<const std::byte> texels);
    TextureSlot bind(const Texture& texture, const Sampling& sampling);

    /// Throws if it cannot present to the surface.
    std::unique_ptr<Swapchain> make_swapchain(const SwapchainOptions& options);

    /// Records commands and sends them. It waits only if the device is many submissions behind.
    Submission submit(const std::function<void(Commands&)>& record);
    /// Submits and waits.
    std::vector<PassTime> run(const std::function<void(Commands&)>& record) { return submit(record).wait(); }
    void wait_until_idle();

    /// Pipelines are known by the address of their code, so call this before freeing any that has run. It waits.
    void forget(Spirv code);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace dewdrop::gpu
