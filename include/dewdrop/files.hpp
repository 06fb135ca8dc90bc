#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dewdrop {

/// Writes a text file, making folders as needed. A failure leaves any older file intact.
void save_text(const std::filesystem::path& path, std::string_view text);

/// Makes the folders for a file and throws if it could not be written there. Call it before slow work.
void check_writable(const std::filesystem::path& path);

/// The extension with its dot, in lower case.
std::string lowercase_extension(const std::filesystem::path& path);

}  // namespace dewdrop
