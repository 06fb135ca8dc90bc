#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <toml++/toml.h>

// What is behind a Value. The sections do not include this, as toml++ is slow to compile.

namespace dewdrop::scene_file {

/// Splits "object[0].scale" as it does "object.0.scale". What is in double quotes stays whole.
std::vector<std::string> split_key(std::string_view key);
/// A table whose key "value" is what `text` says. A bare word is a string, as shells strip quotes.
toml::table parse_override_value(std::string_view text);

struct Document {
    Document(std::string_view text, std::filesystem::path path, std::span<const std::string> overrides);

    std::filesystem::path file;
    std::function<void(const std::filesystem::path&)> on_file;
    std::set<std::filesystem::path> named_files;  ///< Those that `on_file` has been told of.
    toml::table root;                             ///< Nodes that an override made have no source path.
    std::map<const toml::node*, std::set<std::string, std::less<>>> valid_keys;
};

}  // namespace dewdrop::scene_file
