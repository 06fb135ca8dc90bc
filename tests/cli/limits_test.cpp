#include <set>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

class Limits : public CommandLine {
protected:
    Limits() {
        folder.write("s.toml", R"(
            [[object]]
            name = "crate"
            shape = "walker"
            body = { mass = 1 })");
        copy_file(source_path("tests/io/data/rig.glb"), folder / "rig.glb");
        create_directory(folder / "out");
    }

    /// Expects a message with `cause` in it, and that `out` holds what it did before.
    void expect_refusal(const std::string& line, const std::string& cause) const {
        const auto before = outputs();
        const Outcome outcome = shell(line);
        EXPECT_THAT(outcome.status, testing::AnyOf(1, 2)) << line;
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("dewdrop: "), HasSubstr(cause))) << line;
        EXPECT_EQ(outputs(), before) << line;
    }

    std::set<std::pair<std::string, std::string>> outputs() const {
        std::set<std::pair<std::string, std::string>> files;
        for (const auto& entry : std::filesystem::directory_iterator(folder / "out"))
            files.emplace(entry.path().filename(), read_file(entry.path()));
        return files;
    }
};

TEST_F(Limits, AnAbsurdPictureOrSequenceIsRefusedInEveryMode) {
    const std::pair<std::string, const char*> cases[] = {
        {"--size 100000x100000", "from 1 to 16384"},
        {"--size 99999999999999999999x1", "from 1 to 16384"},
        {"--set render.size=[100000,100000]", "at most 16384"},
        {"--spp 2000000000", "2000000000"},
        {"--spp 99999999999", "--spp"},
        {"--frames 0:999999999", "at most 10000000 frames"},
        {"--frames 0:99999999999", "--frames"},
        {"--frames 0:1 --fps 1e-30", "--fps"},
        {"--time 1e9", "10000000 steps"},
    };
    for (const char* mode : {"realtime", "path", "photon"}) {
        for (const auto& [options, cause] : cases)
            expect_refusal(fmt::format("\"$D\" render s.toml -o 'out/#.png' --mode {} {}", mode, options), cause);
    }
}

TEST_F(Limits, AnAbsurdSceneIsRefusedByEveryCommand) {
    const std::pair<std::string, const char*> cases[] = {
        {"crowd=[{shape='walker',count=99999999999}]", "at most 16777216"},
        {"object.crate.grid={count=[100000,100000,100000],spacing=1}", "over the limit"},
        {"cloth=[{size=[1,1],resolution=[100000,100000]}]", "at most 1024"},
        {"terrain={noise={seed=1},samples=1000000}", "at most 16385"},
        {"emitter=[{rate=1e30}]", "rate"},
        {"physics.rate=1e12", "at most 100000"},
    };
    for (const char* command :
         {"render -o out/a.png", "render -o out/a.mp4 --mode path", "simulate -o out/a.csv", "info"}) {
        if (std::string_view(command).find("mp4") != std::string::npos && !has_ffmpeg()) continue;
        for (const auto& [setting, cause] : cases)
            expect_refusal(fmt::format("\"$D\" {} s.toml --set \"{}\"", command, setting), cause);
    }
    for (const std::string output : {"a.csv", "a.glb"})
        expect_refusal("\"$D\" simulate s.toml --seconds 1e9 -o out/" + output, "10000000 steps");
    expect_refusal("\"$D\" bake-ao rig.glb --rays 99999999999 -o out/a.glb", "--rays");
}

TEST_F(Limits, WhatWouldNotFitInMemoryIsNotTraced) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer cannot start with its address space limited";
#endif
    for (const std::string mode : {"path", "photon"}) {
        const std::string line =
            "ulimit -v 2000000; \"$D\" render s.toml -o out/a.png --device cpu --threads 1 --mode " + mode;
        expect_refusal(line + " --size 16384x16384", "use a smaller size");
    }
}

// A limit on the size of files fails a write part of the way through, as a full disk does.
TEST_F(Limits, AFullDiskLeavesTheOldOutputAndNothingElse) {
    const std::string picture = "render s.toml --size 96x96 --spp 1 ";
    ASSERT_EQ(run(picture + "--mode path -o a.exr").status, 0);
    ASSERT_EQ(run(picture + "--mode path --time 0.5 -o b.exr").status, 0);
    std::vector<std::pair<std::string, std::string>> cases = {
        {picture + "--mode path", "a.png"},
        {picture + "--mode path", "a.jpg"},
        {picture + "--mode photon --photons 1000", "a.exr"},
        {picture + "--mode path --frames 0:3 --passes normal", "#.png"},
        {"simulate s.toml --seconds 1", "a.csv"},
        {"simulate s.toml --seconds 1", "a.glb"},
        {"convert rig.glb", "a.glb"},
        {"convert rig.glb", "a.dew"},
        {"bake-ao rig.glb --rays 1", "a.glb"},
        {"material new rig.glb", "new.glsl"},
        {"compare a.exr b.exr", "a.exr"},
    };
    if (has_ffmpeg()) cases.emplace_back(picture + "--mode path --frames 0:3", "a.mp4");
    for (const auto& [arguments, output] : cases) {
        if (output.starts_with("a.")) folder.write("out/" + output, "old");
        expect_refusal(fmt::format("ulimit -f 1; \"$D\" {} -o 'out/{}'", arguments, output), "File too large");
    }
    if (run("devices").out.find("llvmpipe") != std::string::npos)
        expect_refusal("ulimit -f 1; \"$D\" " + picture + "--device cpu -o out/a.png", "ulimit -f");
}

TEST_F(Limits, AFullStandardOutputIsAFailure) {
    ASSERT_EQ(run("render s.toml --size 8x8 --spp 1 --mode path -o a.exr").status, 0);
    for (const std::string arguments :
         {"--help", "info s.toml", "info s.toml --json", "compare a.exr a.exr", "devices"})
        expect_refusal("\"$D\" " + arguments + " >/dev/full", "standard output");
}

TEST_F(Limits, AnInterruptLeavesNoTemporaryFile) {
    std::vector<std::string> commands{"simulate s.toml --seconds 100000 -o out/a.csv"};
    if (has_ffmpeg()) commands.emplace_back("render s.toml --size 16x16 --spp 1 --frames 0:999999 -o out/a.mp4");
    for (const std::string& command : commands) {
        expect_refusal("\"$D\" " + command +
                           " & until [ -n \"$(ls out)\" ] || ! kill -0 $!; do sleep 0.05; done; kill $!; wait $!",
                       "interrupted");
    }
}

}  // namespace
}  // namespace dewdrop::test
