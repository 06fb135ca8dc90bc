#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace dewdrop {

/// Where a model file lies. It finds the files that the model refers to, and keeps a list of them. Any thread may call
/// it.
class ModelPath {
public:
    explicit ModelPath(std::filesystem::path path) : path_(std::move(path)) {}

    std::string stem() const { return path_.stem(); }
    std::filesystem::path folder() const { return path_.parent_path(); }

    /// The file that the model means by `written`, which may have backslashes, another letter case, or the folders of
    /// another machine.
    std::optional<std::filesystem::path> look_for(std::string written) const;
    /// The same, but throws if there is none.
    std::filesystem::path find(const std::string& written) const;

    /// Lists a file that was found in another way, and returns it.
    std::filesystem::path note(const std::filesystem::path& file) const;

    std::set<std::filesystem::path> files_found() const;

private:
    std::filesystem::path path_;
    mutable std::mutex mutex_;
    mutable std::set<std::filesystem::path> found_;
};

}  // namespace dewdrop
