#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dewdrop::shader {

enum class Stage : uint8_t { compute, vertex, fragment };

/// A file's path from src/, and its text.
using SourceFile = std::pair<std::string_view, std::string_view>;

struct Compilation {
    Stage stage = Stage::compute;
    std::string text;
    std::span<const SourceFile> includes;
    /// What errors call each source that a #line directive numbers. An error is the first that the compiler met.
    std::vector<std::string> source_names;
    bool optimize = false;
};

/// Expands macros and removes comments. Each line keeps its number.
std::string preprocess(std::string_view text, const std::string& name);

/// SPIR-V for Vulkan 1.3.
std::vector<uint32_t> compile(const Compilation& compilation);

/// The same through a cache on disk, which is passed over where it is damaged or cannot be written.
std::vector<uint32_t> compile_cached(const Compilation& compilation);

std::string compiler_version();

}  // namespace dewdrop::shader
