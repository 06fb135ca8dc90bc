#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

namespace dewdrop::test {

/// A path in the source tree.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A path in the third-party test data: below $DEWDROP_SHARED, or else ../shared beside the source tree.
std::filesystem::path shared_path(const std::filesystem::path& relative);

/// A folder that is removed with everything in it when this goes out of scope.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    const std::filesystem::path& path() const { return path_; }

    /// Writes a file, making its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace dewdrop::test

#define SKIP_WITHOUT_SHARED_DATA()                                    \
    if (!std::filesystem::exists(dewdrop::test::shared_path("data"))) \
    GTEST_SKIP() << "no test data at " << dewdrop::test::shared_path("")
