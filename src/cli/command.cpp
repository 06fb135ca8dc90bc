#include "command.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/files.hpp"

namespace dewdrop::cli {

void print_warning(const std::string& message) {
    fmt::print(stderr, "dewdrop: warning: {}\n", message);
}

std::string check_output(const std::string& path, const std::vector<std::string>& allowed) {
    std::string extension = lowercase_extension(path);
    if (std::ranges::count(allowed, extension) == 0) {
        throw UsageError(fmt::format("{}: the output's name must end in one of {}", path, fmt::join(allowed, " ")));
    }
    check_writable(path);
    return extension;
}

void check_distinct(const std::vector<std::filesystem::path>& outputs) {
    std::set<std::filesystem::path> targets;
    for (const std::filesystem::path& output : outputs) {
        if (!targets.insert(target_of(output)).second)
            throw UsageError(
                fmt::format("{}: two of the outputs would be this one file; give one another name", output.string()));
    }
}

}  // namespace dewdrop::cli
