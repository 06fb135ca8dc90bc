#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dewdrop {

/// The file that a model in `folder` means by `written`, which may have backslashes, another letter case, or the
/// folders of another machine.
std::optional<std::filesystem::path> look_for_referenced_file(const std::filesystem::path& folder, std::string written);

/// The same, but throws if there is none.
std::filesystem::path find_referenced_file(const std::filesystem::path& folder, const std::string& written);

}  // namespace dewdrop
