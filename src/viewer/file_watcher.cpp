#include "viewer/file_watcher.hpp"

#include <utility>

#include <sys/stat.h>

namespace dewdrop::viewer {

FileWatcher::Stamp FileWatcher::stamp_of(const std::filesystem::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return {};
    // Unlike the time of modification, that of the last change cannot be set back by a copy.
    return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void FileWatcher::watch(const std::filesystem::path& file) {
    const Stamp now = stamp_of(file);
    files_.try_emplace(file, Stamps{now, now});
}

bool FileWatcher::poll() {
    bool is_quiet = true, has_changed = false;
    for (auto& [file, stamps] : files_) {
        const Stamp now = stamp_of(file);
        is_quiet &= std::exchange(stamps.polled, now) == now;
        has_changed |= stamps.reported != now;
    }
    if (!is_quiet || !has_changed) return false;
    for (auto& [file, stamps] : files_) stamps.reported = stamps.polled;
    return true;
}

}  // namespace dewdrop::viewer
