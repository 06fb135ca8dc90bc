#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "core/descriptor.hpp"

namespace dewdrop {

constexpr uint64_t kMaxFileBytes = uint64_t{4} << 30;

/// The bytes of a regular file of at most `max_bytes`.
std::string read_file(const std::filesystem::path& path, uint64_t max_bytes = kMaxFileBytes);

/// The file that writing to `path` changes: absolute, and at the end of any symbolic links, even if it is not there
/// yet.
std::filesystem::path target_of(const std::filesystem::path& path);

/// An empty file beside the target of an output, to be written and then to take its place. Otherwise it is removed.
class TemporaryFile {
public:
    /// Makes folders as needed.
    explicit TemporaryFile(const std::filesystem::path& output);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// A file that it replaces passes on its permissions.
    void commit();

    /// Removes those of every thread, for a program that is about to end at once. No file can be opened after it.
    static void remove_all();

private:
    std::filesystem::path output_;
    std::filesystem::path target_;
    std::filesystem::path path_;
    Descriptor held_;  ///< So that the process's open files are the list that `remove_all` needs.
};

/// Writes through a TemporaryFile, so a failure leaves any older file intact.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes the folders for a file and throws if it could not be written there. Call it before slow work.
void check_writable(const std::filesystem::path& path);

/// The extension with its dot, in lower case.
std::string lowercase_extension(const std::filesystem::path& path);

}  // namespace dewdrop
