#include "core/files.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>

#include <unistd.h>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

std::string last_system_error() {
    return std::generic_category().message(errno);
}

class RemoveOnExit {
public:
    explicit RemoveOnExit(std::filesystem::path path) : path_(std::move(path)) {}
    ~RemoveOnExit() {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
    RemoveOnExit(const RemoveOnExit&) = delete;
    RemoveOnExit& operator=(const RemoveOnExit&) = delete;

private:
    std::filesystem::path path_;
};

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

void check_writable(const std::filesystem::path& path) {
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail("{}: cannot make its folder: {}", path.string(), error.message());
    if (access(folder.c_str(), W_OK) != 0) fail("{}: cannot write it: {}", path.string(), last_system_error());
    // Renaming over a device or a pipe would replace it.
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
        fail("{}: cannot write it: it is a folder or a device", path.string());
    }
}

void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    check_writable(path);
    const std::filesystem::path temporary = fmt::format("{}.{}.part", path.string(), gettid());
    const RemoveOnExit cleanup(temporary);
    std::ofstream out(temporary, std::ios::binary);
    if (out) write(out);
    if (out) out.close();
    if (!out) fail("{}: cannot write it: {}", path.string(), last_system_error());

    std::error_code error;
    std::filesystem::rename(temporary, path, error);
    if (error) fail("{}: cannot write it: {}", path.string(), error.message());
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
