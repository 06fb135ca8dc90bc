#pragma once

#include <cstring>
#include <functional>
#include <future>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include <dewdrop/device.hpp>
#include <dewdrop/frame.hpp>

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"

namespace dewdrop::gpu {

struct DeviceOptions {
    std::string choice = "auto";  ///< "auto", "cpu", "gpu" or an index into list_devices().
    bool validate = false;        ///< Any message from the validation layers makes the next run throw.
};

struct RunTimes {
    std::vector<PassTime> sections;  ///< In the order in which they ended.
    double waiting_ms = 0;           ///< How long the calling thread was blocked.
};

/// The start of a buffer.
struct Extent {
    Buffer buffer;
    uint64_t bytes = 0;  ///< A multiple of 4.
};

using Pieces = std::vector<std::span<const std::byte>>;
/// Its argument waits for a download, and gives bytes that last until the receiver returns.
using Receiver = std::function<void(const std::function<Pieces()>& wait)>;

/// A Vulkan device, used from one thread at a time. Failures are thrown as Error.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    ~Device();

    const DeviceInfo& info() const;
    uint32_t subgroup_size() const;
    uint32_t max_texture_size() const;
    bool can_draw() const;           ///< Whether there is a hardware rasteriser for Commands::draw.
    uint64_t memory_in_use() const;  ///< Bytes of device memory taken from the driver.

    /// A size of 0 gives no buffer.
    Buffer allocate(uint64_t bytes, Memory memory = Memory::device);

    /// Replaces `buffer` if it is smaller than `bytes`, losing its contents, and says whether it did.
    bool reserve(Buffer& buffer, uint64_t bytes, Memory memory = Memory::device);

    /// Queues a write that happens before the next run. Writes queued together must not overlap.
    void write(const Buffer& buffer, std::span<const std::byte> bytes, uint64_t offset = 0);

    /// A new buffer that holds `values` by the next run.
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
        const Buffer copy = allocate(buffer.size(), Memory::host);
        run([&](Commands& commands) { commands.copy(buffer, copy, buffer.size()); });
        const std::span<const T> values = copy.mapped<const T>();
        return {values.begin(), values.end()};
    }

    /// Copies the sources as they are now, and has another thread call `convert` with their bytes while later runs go
    /// on. The result may outlive the device.
    template <typename Result>
    std::future<Result> download_later(std::span<const Extent> sources, std::function<Result(const Pieces&)> convert) {
        using Wait = std::function<Pieces()>;
        const auto task = std::make_shared<std::packaged_task<Result(const Wait&)>>(
            [convert = std::move(convert)](const Wait& wait) { return convert(wait()); });
        std::future<Result> result = task->get_future();
        start_download(sources, [task](const Wait& wait) { (*task)(wait); });
        return result;
    }

    /// `texels` holds every level, largest first, without padding.
    Texture upload_texture(const TextureShape& shape, std::span<const std::byte> texels);
    TextureSlot bind(const Texture& texture, const Sampling& sampling);

    /// Records commands, runs them and waits. Afterwards their writes are visible to the host and to later runs.
    RunTimes run(const std::function<void(Commands&)>& record);

    /// Pipelines are known by the address of their code, so call this before freeing any that has run.
    void forget(Spirv code);

private:
    void start_download(std::span<const Extent> sources, Receiver receive);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace dewdrop::gpu
