#include "core/files.hpp"

#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Files, WhatIsWrittenIsReadBack) {
    const ScratchFolder folder;
    const std::string bytes("a\0b\r\n", 5);
    write_file(folder / "new/folder/é.bin", bytes);
    EXPECT_EQ(read_file(folder / "new/folder/é.bin"), bytes);
}

TEST(Files, AFailedWriteKeepsTheOldFileAndLeavesNothingBehind) {
    const ScratchFolder folder;
    const auto path = folder.write("out.txt", "old");
    const auto half_write = [](std::ostream& out) {
        out << "half";
        throw Error("interrupted");
    };
    EXPECT_EQ(error_from([&] { write_file(path, half_write); }), "interrupted");
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, OneThatIsReplacedKeepsItsPermissions) {
    const ScratchFolder folder;
    const auto path = folder.write("out.txt", "old");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    write_file(path, "new");
    EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);
}

TEST(Files, ALinkIsWrittenThroughEvenIfItsTargetIsNotThereYet) {
    const ScratchFolder folder;
    std::filesystem::create_symlink("store/real.txt", folder / "second");
    std::filesystem::create_symlink("second", folder / "first");
    for (const char* text : {"one", "two"}) {
        write_file(folder / "first", text);
        EXPECT_EQ(read_file(folder / "store/real.txt"), text);
        EXPECT_TRUE(is_symlink(folder / "first") && is_symlink(folder / "second"));
    }
    std::filesystem::create_symlink("loop", folder / "loop");
    EXPECT_THAT(error_from([&] { write_file(folder / "loop", ""); }), HasSubstr("leads back to itself"));
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
    const ScratchFolder folder;
    EXPECT_THAT(error_from([&] { read_file(folder / "absent.glb"); }),
                AllOf(HasSubstr("absent.glb"), HasSubstr("No such file")));
    EXPECT_THAT(error_from([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
    EXPECT_THAT(error_from([&] { read_file(folder.write("big.bin", "12345"), 4); }), HasSubstr("limit"));
    EXPECT_THAT(error_from([&] { write_file(folder / "big.bin/out.png", "x"); }), HasSubstr("big.bin/out.png"));
}

}  // namespace
}  // namespace dewdrop::test
