#include "io/model_path.hpp"

#include <algorithm>
#include <climits>

#include <strings.h>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> child_ignoring_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    std::optional<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const fs::path candidate = folder / entry.path().filename();
        const bool matches = strcasecmp(candidate.filename().c_str(), name.c_str()) == 0;
        if (matches && (!found || candidate < *found)) found = candidate;
    }
    return found;
}

std::optional<fs::path> file_ignoring_case(fs::path folder, fs::path::iterator first, const fs::path::iterator& last) {
    for (; first != last; ++first) {
        const std::optional<fs::path> child = child_ignoring_case(folder, *first);
        if (!child) return std::nullopt;
        folder = *child;
    }
    std::error_code error;
    return fs::is_regular_file(folder, error) ? std::optional(folder) : std::nullopt;
}

std::optional<fs::path> search_below(const fs::path& folder, std::string written) {
    if (written.size() > PATH_MAX) return std::nullopt;
    std::ranges::replace(written, '\\', '/');
    const fs::path path = written;
    // The whole path first, then ever shorter tails of it.
    for (auto first = path.begin(); first != path.end(); ++first) {
        if (auto found = file_ignoring_case(folder, first, path.end())) return found;
    }
    const fs::path usual_place = "textures" / path.filename();
    return file_ignoring_case(folder, usual_place.begin(), usual_place.end());
}

}  // namespace

std::optional<fs::path> ModelPath::look_for(std::string written) const {
    std::optional<fs::path> file = search_below(folder(), std::move(written));
    const std::scoped_lock lock(mutex_);
    if (file) found_.insert(*file);
    return file;
}

fs::path ModelPath::find(const std::string& written) const {
    const std::optional<fs::path> file = look_for(written);
    if (!file) fail("there is no file {} in {}", written, folder().empty() ? "." : folder().string());
    return *file;
}

fs::path ModelPath::note(const fs::path& file) const {
    const std::scoped_lock lock(mutex_);
    return *found_.insert(file).first;
}

std::set<fs::path> ModelPath::files_found() const {
    const std::scoped_lock lock(mutex_);
    return found_;
}

}  // namespace dewdrop
