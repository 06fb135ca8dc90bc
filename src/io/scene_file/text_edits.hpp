// Changes one key in the text of a TOML file, and leaves every other byte as it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dewdrop::scene_file {

/// `file` is for messages. See SceneText.
std::string with_key(const std::string& text, const std::string& file, std::string_view key, std::string_view given);
std::string without_key(const std::string& text, const std::string& file, std::string_view key);

bool has_key(const std::string& text, const std::string& file, std::string_view key);
std::vector<double> numbers_at(const std::string& text, const std::string& file, std::string_view key);
std::optional<std::string> string_at(const std::string& text, const std::string& file, std::string_view key);

/// As a TOML string; nothing if it is not UTF-8.
std::optional<std::string> quoted_text(const std::string& text);

}  // namespace dewdrop::scene_file
