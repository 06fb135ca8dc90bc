#include "frame_log.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/stat.h>

#include "core/descriptor.hpp"
#include "core/fail.hpp"

namespace dewdrop::cli {
namespace {

size_t hash_of_name(const std::filesystem::path& file) {
    return std::hash<std::string>()(file.filename());
}

/// A line that a crash cut short is passed over.
std::unordered_map<size_t, RunKey> read_frame_log(const std::filesystem::path& path) {
    std::unordered_map<size_t, RunKey> entries;
    std::ifstream log(path);
    for (std::string line; std::getline(log, line);) {
        size_t name = 0;
        RunKey key;
        if (std::istringstream(line) >> std::hex >> name >> key.scene >> key.size >> key.passes >> key.options)
            entries[name] = key;
    }
    return entries;
}

}  // namespace

size_t hash_of_scene(std::span<const std::filesystem::path> files, std::span<const std::string> overrides) {
    std::string summary, piece(size_t{1} << 20, '\0');
    for (const std::filesystem::path& file : files) {
        std::error_code ignored;
        if (!is_regular_file(file, ignored)) continue;
        for (std::ifstream in(file, std::ios::binary); in.read(piece.data(), std::ssize(piece)).gcount() > 0;)
            summary +=
                fmt::format("{:x} ", std::hash<std::string_view>()({piece.data(), static_cast<size_t>(in.gcount())}));
        summary += '\n';
    }
    for (const std::string& entry : overrides) summary += entry + '\n';
    return std::hash<std::string>()(summary);
}

void FrameLog::append(const Files& files, const RunKey& key, int open_flags) const {
    const Descriptor log(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | open_flags, DEFFILEMODE));
    if (log.number() < 0 && errno == ENOENT) return;
    std::string lines;
    for (const std::filesystem::path& file : files)
        lines +=
            fmt::format("\n{:x} {:x} {:x} {:x} {:x}", hash_of_name(file), key.scene, key.size, key.passes, key.options);
    for (std::string_view rest = lines; !rest.empty();) {
        const ssize_t count = log.number() < 0 ? -1 : write(log.number(), rest.data(), rest.size());
        if (count < 0) fail("{}: cannot write it: {}", path_.string(), std::strerror(errno));
        rest.remove_prefix(count);
    }
}

void FrameLog::forget(const Files& files) const {
    append(files, {}, 0);
}

void FrameLog::record(const Files& files, const RunKey& key) const {
    append(files, key, O_CREAT);
}

std::optional<std::string> FrameLog::objection_to(const Files& files, const RunKey& key) {
    if (!entries_) entries_ = read_frame_log(path_);
    for (const std::filesystem::path& file : files) {
        std::error_code missing;
        const bool is_empty = file_size(file, missing) == 0;
        const auto found = entries_->find(hash_of_name(file));
        const RunKey old = found == entries_->end() ? RunKey() : found->second;
        const std::pair<bool, std::string_view> faults[] = {
            {static_cast<bool>(missing), "is missing"},
            {is_empty, "is empty"},
            {old == RunKey(), "is not known to be from a finished frame"},
            {old.scene != key.scene, "is of another scene, or one that has changed"},
            {old.size != key.size, "has another size"},
            {old.passes != key.passes, "is from a run with other passes"},
            {old.options != key.options, "is from a run with other options"}};
        for (const auto& [holds, fault] : faults) {
            if (holds) return fmt::format("{} {}", file.string(), fault);
        }
    }
    return std::nullopt;
}

}  // namespace dewdrop::cli
