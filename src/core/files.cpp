#include "core/files.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <memory>
#include <thread>

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

std::string last_system_error() {
    return std::generic_category().message(errno);
}

constexpr std::string_view kTemporaryEnding = ".part";

std::string process_mark() {
    return fmt::format(".{}-", getpid());
}

std::filesystem::path writable_target_of(const std::filesystem::path& path) {
    check_writable(path);
    return target_of(path);
}

}  // namespace

std::string read_file(const std::filesystem::path& path, uint64_t max_bytes) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(path, error);
    if (error) fail("{}: cannot read it: {}", path.string(), error.message());
    if (size > max_bytes) fail("{}: its {} bytes are over the limit of {}", path.string(), size, max_bytes);

    std::string bytes(size, '\0');
    std::ifstream in(path, std::ios::binary);
    if (!in.read(bytes.data(), static_cast<std::streamsize>(size))) {
        fail("{}: cannot read it: {}", path.string(), last_system_error());
    }
    return bytes;
}

std::filesystem::path target_of(const std::filesystem::path& path) {
    constexpr int kMostLinks = 40;  // As in Linux.
    std::error_code error;
    std::filesystem::path target = std::filesystem::absolute(path, error);
    for (int links = 0; std::filesystem::is_symlink(target, error); ++links) {
        if (links == kMostLinks) fail("{}: cannot write it: it is a link that leads back to itself", path.string());
        target = target.parent_path() / std::filesystem::read_symlink(target, error);
    }
    const std::filesystem::path plain = std::filesystem::weakly_canonical(target, error);
    return error ? target : plain;
}

void check_writable(const std::filesystem::path& path) {
    std::error_code error;
    // Renaming over a device or a pipe would replace it.
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
        fail("{}: cannot write it: it is a folder or a device", path.string());
    }
    const std::filesystem::path folder = target_of(path).parent_path();
    std::filesystem::create_directories(folder, error);
    if (error) fail("{}: cannot make its folder: {}", path.string(), error.message());
    if (access(folder.c_str(), W_OK) != 0) fail("{}: cannot write it: {}", path.string(), last_system_error());
}

TemporaryFile::TemporaryFile(const std::filesystem::path& output)
    : output_(output),
      target_(writable_target_of(output)),
      path_(fmt::format("{}{}{}{}", target_.string(), process_mark(), gettid(), kTemporaryEnding)),
      held_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE)) {
    if (held_.number() < 0) fail("{}: cannot write it: {}", output.string(), last_system_error());
}

TemporaryFile::~TemporaryFile() {
    unlink(path_.c_str());
}

void TemporaryFile::commit() {
    std::error_code error;
    if (const auto older = std::filesystem::status(target_, error); !error)
        std::filesystem::permissions(path_, older.permissions() & std::filesystem::perms::all, error);
    std::filesystem::rename(path_, target_, error);
    if (error) fail("{}: cannot write it: {}", output_.string(), error.message());
}

void TemporaryFile::remove_all() {
    using namespace std::chrono_literals;
    std::error_code error;
    const std::unique_ptr<DIR, int (*)(DIR*)> files(opendir("/proc/self/fd"), closedir);
    const rlimit none{};
    setrlimit(RLIMIT_NOFILE, &none);
    std::this_thread::sleep_for(20ms);  // For a thread that is already opening one.
    while (const dirent* entry = files ? readdir(files.get()) : nullptr) {
        const std::string file = std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", entry->d_name), error);
        if (file.ends_with(kTemporaryEnding) && file.find(process_mark()) != std::string::npos) unlink(file.c_str());
    }
}

void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    TemporaryFile file(path);
    // This mode does not make the file again if `remove_all` has come between.
    std::ofstream out(file.path(), std::ios::binary | std::ios::in);
    if (out) write(out);
    if (out) out.close();
    if (!out) fail("{}: cannot write it: {}", path.string(), last_system_error());
    file.commit();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    write_file(path, [&](std::ostream& out) { out << bytes; });
}

std::string lowercase_extension(const std::filesystem::path& path) {
    std::string extension = path.extension();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

}  // namespace dewdrop
