#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>

namespace dewdrop::viewer {

/// Notices when files are written, replaced, removed or made. It asks for their status by name, which also works
/// through links, on network file systems, and for editors that rename a new file over the old one.
class FileWatcher {
public:
    /// Changes count from now. The file need not exist.
    void watch(const std::filesystem::path& file);

    /// Whether a file has changed, and none has since the poll before: a file still being written is waited for.
    bool poll();

private:
    using Stamp = std::array<int64_t, 4>;
    struct Stamps {
        Stamp reported;
        Stamp polled;
    };

    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamps> files_;
};

}  // namespace dewdrop::viewer
