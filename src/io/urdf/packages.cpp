#include "io/urdf/packages.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <vector>

#include <pugixml.hpp>

#include "core/fail.hpp"

namespace dewdrop::urdf {
namespace {

using Folders = std::vector<std::filesystem::path>;

/// The folder itself first.
Folders ancestors_of(const std::filesystem::path& folder) {
    std::error_code ignored;
    Folders folders{weakly_canonical(absolute(folder / ".", ignored), ignored)};
    while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
    return folders;
}

Folders folders_in_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one.
    Folders folders;
    std::istringstream entries(value ? value : "");
    for (std::string entry; std::getline(entries, entry, ':');) {
        if (!entry.empty()) folders.emplace_back(entry);
    }
    return folders;
}

/// A checkout's folder need not have its package's name.
bool is_package(const std::filesystem::path& folder, const std::string& name) {
    if ((folder / "").parent_path().filename() == name) return true;
    std::error_code ignored;
    pugi::xml_document manifest;
    return is_regular_file(folder / "package.xml", ignored) && manifest.load_file((folder / "package.xml").c_str()) &&
           manifest.child("package").child_value("name") == name;
}

/// ROS finds a package at any depth of a workspace. This stops after a few thousand folders.
void add_packages_below(const std::filesystem::path& workspace, const std::string& name, Folders& found) {
    constexpr size_t kMostFolders = 5000;
    Folders waiting{workspace};
    for (size_t next = 0; next < std::min(waiting.size(), kMostFolders); ++next) {
        const std::filesystem::path folder = waiting[next];
        if (is_package(folder, name)) found.push_back(folder);
        std::error_code ignored;
        if (exists(folder / "package.xml", ignored)) continue;
        const auto first_new = std::ssize(waiting);
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            if (entry.is_directory(ignored) && !entry.path().filename().native().starts_with('.'))
                waiting.push_back(entry.path());
        }
        std::sort(waiting.begin() + first_new, waiting.end());
    }
}

std::optional<std::filesystem::path> first_file(const Folders& folders, const std::filesystem::path& rest) {
    for (const std::filesystem::path& folder : folders) {
        if (std::error_code ignored; is_regular_file(folder / rest, ignored)) return folder / rest;
    }
    return std::nullopt;
}

std::filesystem::path find_in_package(const std::string& name, const std::filesystem::path& rest,
                                      const ModelPath& urdf) {
    const Folders ancestors = ancestors_of(urdf.folder());
    Folders packages;
    for (const std::filesystem::path& folder : ancestors) {
        if (is_package(folder, name)) packages.push_back(folder);
        packages.push_back(folder / name);
    }
    if (const auto file = first_file(packages, rest)) return *file;
    for (const auto& workspace : folders_in_variable("ROS_PACKAGE_PATH")) add_packages_below(workspace, name, packages);
    for (const auto& prefix : folders_in_variable("AMENT_PREFIX_PATH")) packages.push_back(prefix / "share" / name);
    // A download's folder is often renamed, and has no manifest.
    constexpr ptrdiff_t kNearAncestors = 3;
    packages.insert(packages.end(), ancestors.begin(),
                    ancestors.begin() + std::min(std::ssize(ancestors), kNearAncestors));
    if (const auto file = first_file(packages, rest)) return *file;
    fail(
        "there is no {} in a package \"{}\" among the folders above this file; add the folder that holds the package "
        "to ROS_PACKAGE_PATH",
        rest.string(), name);
}

}  // namespace

std::filesystem::path find_resource(const std::string& written, const ModelPath& urdf) {
    std::string path = written;
    std::ranges::replace(path, '\\', '/');
    if (path.starts_with("file://")) path.erase(0, std::string_view("file://").size());
    for (const std::string_view scheme : {"package://", "model://", "$(find "}) {
        if (!path.starts_with(scheme)) continue;
        const size_t end = path.find_first_of(")/", scheme.size());
        const size_t rest = path.find_first_not_of(")/", end);
        if (rest == std::string::npos) fail("{} names no file in the package", written);
        return urdf.note(find_in_package(path.substr(scheme.size(), end - scheme.size()), path.substr(rest), urdf));
    }
    if (const auto file = first_file({urdf.folder()}, path)) return urdf.note(*file);
    if (const auto file = first_file({urdf.folder() / ".."}, path)) return urdf.note(*file);
    return urdf.find(path);
}

}  // namespace dewdrop::urdf
