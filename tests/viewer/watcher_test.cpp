#include <fstream>

#include "support/files.hpp"
#include "viewer/file_watcher.hpp"

namespace dewdrop::test {
namespace {

class Watcher : public testing::Test {
protected:
    int reports() {
        int count = 0;
        for (int poll = 0; poll < 4; ++poll) count += watcher.poll() ? 1 : 0;
        return count;
    }

    ScratchFolder folder;
    viewer::FileWatcher watcher;
};

TEST_F(Watcher, ReportsEachWayOfSavingOnce) {
    const std::filesystem::path file = folder.write("a.toml", "one");
    watcher.watch(file);
    folder.write("neighbour.toml", "two");
    EXPECT_EQ(reports(), 0);
    std::ofstream(file) << "in place";
    EXPECT_EQ(reports(), 1);

    // With the size and the date of the old file, as a copy from a backup may have.
    const std::filesystem::path copy = folder.write("copy", "renamed!");
    last_write_time(copy, last_write_time(file));
    rename(copy, file);
    EXPECT_EQ(reports(), 1);

    remove(file);
    EXPECT_EQ(reports(), 1);
    folder.write("a.toml", "back");
    EXPECT_EQ(reports(), 1);
}

TEST_F(Watcher, SeesThroughLinksAndIntoFoldersThatAreMadeLater) {
    create_symlink(folder.write("real.glsl", "one"), folder / "link.glsl");
    watcher.watch(folder / "link.glsl");
    watcher.watch(folder / "later/b.png");
    std::ofstream(folder / "real.glsl") << "longer";
    EXPECT_EQ(reports(), 1);
    folder.write("later/b.png", "");
    EXPECT_EQ(reports(), 1);
}

TEST_F(Watcher, WaitsForAFileThatIsStillGrowing) {
    watcher.watch(folder / "big.glb");
    std::ofstream file(folder / "big.glb");
    for (int piece = 0; piece < 5; ++piece) {
        file << "more" << std::flush;
        EXPECT_FALSE(watcher.poll());
    }
    EXPECT_EQ(reports(), 1);
}

}  // namespace
}  // namespace dewdrop::test
