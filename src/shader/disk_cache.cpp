#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "shader/compiler.hpp"

// An entry is named after the hash of all that went into it, and holds the hash of its SPIR-V and then the SPIR-V.

namespace dewdrop::shader {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCacheEntries = 512;

std::optional<fs::path> cache_folder() {
    for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "."), {"HOME", ".cache"}}) {
        const char* value = std::getenv(variable);
        if (value && fs::path(value).is_absolute()) return fs::path(value) / below / "dewdrop" / "shaders";
    }
    return std::nullopt;
}

std::string entry_name(const Compilation& compilation) {
    std::string key =
        fmt::format("{} {} {}\n{}", compiler_version(), int(compilation.stage), compilation.optimize, compilation.text);
    for (const auto& [path, text] : compilation.includes) key.append(path).append(text);
    return fmt::format("{:016x}.spv", std::hash<std::string>()(key));
}

std::string sealed(std::string_view bytes) {
    return fmt::format("{:016x}{}", std::hash<std::string_view>()(bytes), bytes);
}

std::vector<uint32_t> read_entry(const fs::path& path) {
    const std::string entry = read_file(path);
    const std::string_view bytes = std::string_view(entry).substr(std::min(entry.size(), sealed("").size()));
    if (sealed(bytes) != entry) fail("{}: it is damaged", path.string());
    std::vector<uint32_t> code(bytes.size() / sizeof(uint32_t));
    std::memcpy(code.data(), bytes.data(), code.size() * sizeof(uint32_t));
    return code;
}

void remove_oldest_entries(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        entries.emplace_back(entry.last_write_time(), entry.path());
    std::ranges::sort(entries, std::greater());
    for (size_t index = kMostCacheEntries; index < entries.size(); ++index) fs::remove(entries[index].second);
}

}  // namespace

std::vector<uint32_t> compile_cached(const Compilation& compilation) {
    const std::optional<fs::path> folder = cache_folder();
    if (!folder) return compile(compilation);
    const fs::path path = *folder / entry_name(compilation);
    try {
        return read_entry(path);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is compiled instead.
    }
    std::vector<uint32_t> code = compile(compilation);
    try {
        write_file(path, sealed({reinterpret_cast<const char*>(code.data()), code.size() * sizeof(uint32_t)}));
        remove_oldest_entries(*folder);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the next run compiles it again.
    }
    return code;
}

}  // namespace dewdrop::shader
