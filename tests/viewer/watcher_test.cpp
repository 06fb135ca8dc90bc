#include <fstream>

#include <dewdrop/scene.hpp>

#include "support/errors.hpp"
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

TEST_F(Watcher, IsToldOfEachFileOfASceneAlsoOneThatIsMissing) {
    std::vector<std::filesystem::path> told;
    const SceneLoadOptions options{.on_file = [&](const std::filesystem::path& file) { told.push_back(file); }};
    const auto model = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    load_scene(model, options);
    EXPECT_THAT(told, testing::ElementsAre(model));

    told.clear();
    const auto scene =
        folder.write("a.toml", "object = [{ model = 'a.obj', material.color_texture = 'b.png' }, { model = 'c.glb' }]");
    EXPECT_NE(error_from([&] { load_scene(scene, options); }), "");
    EXPECT_THAT(told, testing::ElementsAre(scene, model, folder / "b.png", folder / "c.glb"));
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
