#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace dewdrop::cli {

/// A hash of each thing that decides what a frame looks like.
struct RunKey {
    size_t scene = 0;
    size_t size = 0;
    size_t passes = 0;
    size_t options = 0;

    bool operator==(const RunKey&) const = default;
};

/// Of the files' contents and the overrides, so that a scene may be moved, or mounted elsewhere on a farm.
size_t hash_of_scene(std::span<const std::filesystem::path> files, std::span<const std::string> overrides);

/// A hidden file beside the frames, which says for each output which run wrote it. Lines are only ever appended, so
/// jobs that share the folder can share it, and so can threads.
class FrameLog {
public:
    using Files = std::vector<std::filesystem::path>;

    explicit FrameLog(const std::filesystem::path& folder) : path_(folder / ".dewdrop-frames") {}

    /// Before files are replaced, so that no crash can leave them under the old run's name. It starts no log.
    void forget(const Files& files) const;
    void record(const Files& files, const RunKey& key) const;

    /// Why one of a frame's files cannot be kept, naming it; nothing if they are all there and from such a run.
    std::optional<std::string> objection_to(const Files& files, const RunKey& key);

private:
    void append(const Files& files, const RunKey& key, int open_flags) const;

    std::filesystem::path path_;
    std::optional<std::unordered_map<size_t, RunKey>> entries_;  ///< By the hash of a name, once they have been read.
};

}  // namespace dewdrop::cli
