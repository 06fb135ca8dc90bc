#include "support/files.hpp"

#include <cstdlib>

#include <dewdrop/error.hpp>

#include "core/files.hpp"

namespace dewdrop::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
    return std::filesystem::path(DEWDROP_SOURCE_DIR) / relative;
}

std::filesystem::path shared_path(const std::filesystem::path& relative) {
    const char* chosen = std::getenv("DEWDROP_SHARED");
    return (chosen ? std::filesystem::path(chosen) : source_path("../shared")) / relative;
}

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "dewdrop-test-XXXXXX";
    if (!mkdtemp(pattern.data())) throw Error("cannot make a folder like " + pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    write_file(file, contents);
    return file;
}

}  // namespace dewdrop::test
