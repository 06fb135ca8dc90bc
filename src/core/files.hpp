#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

namespace dewdrop {

constexpr uint64_t kMaxFileBytes = uint64_t{4} << 30;

/// The bytes of a regular file of at most `max_bytes`.
std::string read_file(const std::filesystem::path& path, uint64_t max_bytes = kMaxFileBytes);

/// Writes beside `path` and renames, making folders as needed, so a failure leaves any older file intact.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes the folders for a file and throws if it could not be written there. Call it before slow work.
void check_writable(const std::filesystem::path& path);

/// The extension with its dot, in lower case.
std::string lowercase_extension(const std::filesystem::path& path);

}  // namespace dewdrop
