// Resuming, videos, interrupts, and outputs that would get in each other's way.

#include <dewdrop/image.hpp>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

using testing::AllOf;

class LongJobs : public CommandLine {
protected:
    LongJobs() {
        folder.write("wall.obj", "mtllib wall.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3");
        folder.write("wall.mtl", "newmtl m\nKd 1 0 0");
        folder.write("s.toml", R"(
            camera = { position = [0, 0, 5], target = [0, 0, 0], orbit = 360 }
            environment.color = 1
            object = [{ model = "wall.obj" }])");
    }

    static constexpr std::string_view kQuickly = "render s.toml --mode path --device cpu --size 8x8 --spp 1 --fps 3 ";

    Outcome trace(const std::string& arguments) const { return run(std::string(kQuickly) + arguments); }

    Outcome with_ffmpeg(const std::string& script, const std::string& arguments) const {
        permissions(folder.write("bin/ffmpeg", "#!/bin/sh\nfor last; do :; done; out=${last#file:}\n" + script),
                    std::filesystem::perms::owner_all);
        return shell(fmt::format("PATH=bin:$PATH \"$D\" {}{}", kQuickly, arguments));
    }
};

TEST_F(LongJobs, ResumeKeepsOnlyWholeFramesOfTheSameRun) {
    const std::string frames = "-o 'out/f_##.png' --passes depth,id ";
    ASSERT_EQ(trace(frames + "--frames 0:0").status, 0);
    ASSERT_EQ(trace(frames + "--frames 2:2 --threads 1").status, 0);
    folder.write("out/f_00.png", "kept");
    EXPECT_EQ(trace(frames + "--resume --passes id,depth --stats stats.json").err, "");
    EXPECT_TRUE(read("out/f_00.png") == "kept" && has("out/f_01.png") && !has("out/f_03.png"));
    EXPECT_THAT(trace(frames + "--resume").err, HasSubstr("already there"));

    const std::pair<std::string, const char*> changes[] = {
        {"rm out/f_00.id.exr; {}", "out/f_00.id.exr is missing"},
        {": >out/f_00.json; {}", "out/f_00.json is empty"},
        {"rm out/.dewdrop-frames; {}", "not known to be from a finished frame"},
        {"\"$D\" render s.toml --mode path --spp 1 --size 4x4 -o out/f_00.png; {}",
         "not known to be from a finished frame"},
        {"{} --size 9x8", "another size"},
        {"{} --passes depth", "other passes"},
        {"{} --seed 1", "other options"},
        {"{} --time 0.1", "other options"},
        {"{} --set camera.fov=20", "another scene"},
        {"echo ' # more' >>wall.mtl; {}", "another scene"}};
    for (const auto& [line, cause] : changes) {
        ASSERT_EQ(trace(frames).status, 0);
        folder.write("out/f_00.png", "old");
        const Outcome outcome =
            shell(fmt::format(fmt::runtime(line), fmt::format("\"$D\" {}{}--resume", kQuickly, frames)));
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(cause), HasSubstr("drawn again"))) << line;
        EXPECT_EQ(load_bitmap(folder / "out/f_00.png").height, 8) << line;
    }
}

TEST_F(LongJobs, AVideoIsJudgedByTheExitStatusAndTheOldOneStaysIfThatIsBad) {
    const std::string arguments = "-o '$(a) b.mp4' --set camera.orbit=0 --frames 0:2";
    const Outcome chatty = with_ffmpeg("cat >\"$out\"; echo libva is sad >&2", arguments);
    EXPECT_EQ(chatty.status, 0);
    EXPECT_THAT(chatty.err, AllOf(HasSubstr("warning"), HasSubstr("libva is sad")));
    const std::string stream = read("$(a) b.mp4"), frame = stream.substr(0, stream.find("ENDHDR\n") + 7 + 256);
    EXPECT_EQ(stream, frame + frame + frame);

    // The second is what ffmpeg does when the disk fills while it writes the end of the file.
    for (const char* script :
         {"cat >\"$out\"; echo No space left >&2; exit 1",
          "cat >/dev/null; printf '\\0\\0\\0\\10ftyp\\0\\0\\1\\0moov' >\"$out\"; echo No space left >&2"}) {
        const Outcome failed = with_ffmpeg(script, arguments);
        EXPECT_EQ(failed.status, 1);
        EXPECT_THAT(failed.err, HasSubstr("ffmpeg failed: No space left"));
        EXPECT_EQ(read("$(a) b.mp4"), stream);
    }
    EXPECT_THAT(shell("PATH=none \"$D\" render s.toml -o a.mp4").err, HasSubstr("install it"));
    EXPECT_EQ(shell("ls | grep -c part").out, "0\n");
}

TEST_F(LongJobs, AVideoHasItsColourTagsAnEvenSizeAndWhatIsTransparentOverBlack) {
    if (!has_ffmpeg()) GTEST_SKIP() << "ffmpeg is not installed";
    const std::string veil =
        "--size 49x33 --spp 256 --set camera.orbit=0 --set environment.background=transparent "
        "--set 'object.material={color=[1,1,1,0.5],unlit=true}' --set object.scale=99 ";
    ASSERT_EQ(trace(veil + "--frames 0:1 -o a.mp4").status, 0);
    ASSERT_EQ(trace(veil + "-o a.png").status, 0);
    EXPECT_EQ(shell("ffprobe -v error -of csv a.mp4 -show_entries "
                    "stream=width,r_frame_rate,nb_frames,color_range,color_space,color_transfer,color_primaries")
                  .out,
              "stream,50,tv,bt709,iec61966-2-1,bt709,3/1,2\n");
    ASSERT_EQ(shell("ffmpeg -v error -i a.mp4 -frames 1 b.png").status, 0);
    const Bitmap straight = load_bitmap(folder / "a.png");
    EXPECT_NEAR(load_bitmap(folder / "b.png").rgba[(16 * 50 + 24) * 4], straight.rgba[(16 * 49 + 24) * 4] / 2.0, 16);
}

TEST_F(LongJobs, AnInterruptEndsWorkThatNeverLooksUpAndLeavesNoTemporaryFile) {
    // Each would run for many minutes, all of it before the first frame or in one call.
    folder.write("pile.toml",
                 "light = [{}]\nphysics.sleep = false\n[[object]]\nshape = 'box'\nbody = true\ngrid = { count = [9, 9, "
                 "9], spacing = 2 }");
    std::vector<std::string> commands{
        "render pile.toml --mode path --time 100000 -o out/a.png", "info pile.toml --time 100000",
        "bake-ao '" + source_path("examples/models/pine.obj").string() + "' --rays 65536 -o out/a.glb"};
    if (has_ffmpeg()) commands.emplace_back("render pile.toml --mode path --time 100000 --frames 0:9 -o out/a.mp4");
    for (size_t i = 0; i < commands.size(); ++i) {
        const char* signal = std::array{"TERM", "INT", "HUP"}[i % 3];
        // It waits until SIGTERM, which is bit 14 of the mask, is being caught.
        const Outcome outcome =
            shell(fmt::format("mkdir -p out; env --default-signal \"$D\" {} --threads 1 & until grep -q "
                              "'SigCgt.*[4-7]...$' /proc/$!/status || ! kill -0 $!; "
                              "do sleep 0.05; done; sleep 0.3; kill -{} $!; wait $!",
                              commands[i], signal));
        EXPECT_EQ(outcome.status, i == 1 ? 130 : 1) << commands[i];
        EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
        EXPECT_TRUE(is_empty(folder / "out"));
    }
}

TEST_F(LongJobs, ARunThatWouldPassTheStepLimitIsRefusedBeforeItsFirstFrame) {
    EXPECT_THAT(trace("--set 'object=[{shape=\"box\",body=true}]' --frames 0:600000 -o '#.png'").err,
                AllOf(HasSubstr("frame 600000"), HasSubstr("10000000 steps")));
    EXPECT_FALSE(has("0.png"));
}

TEST_F(LongJobs, TwoOutputsCannotBeOneFile) {
    std::filesystem::create_symlink("a.png", folder / "link.json");
    for (const std::string arguments :
         {"-o a.png --passes id --stats a.json", "-o a.png --stats ./new/../a.png", "-o a.png --stats link.json",
          "-o 'v2##.png' --frames 0:120 --passes id --stats v2107.id.exr"}) {
        const Outcome outcome = trace(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr("two of the outputs"));
    }
    EXPECT_EQ(run("simulate s.toml -o a.csv --stats a.csv").status, 2);
    EXPECT_FALSE(has("a.png") || has("v200.png") || has("a.csv"));
    EXPECT_EQ(trace("-o 'v2##.png' --frames 0:1 --passes id --stats v202.json").status, 0);
}

TEST_F(LongJobs, AnOutputThatIsALinkIsWrittenThrough) {
    std::filesystem::create_symlink("store/real.png", folder / "a.png");
    std::filesystem::create_symlink("store/real.mp4", folder / "a.mp4");
    ASSERT_EQ(trace("-o a.png").status, 0);
    ASSERT_EQ(with_ffmpeg("cat >\"$out\"", "-o a.mp4").status, 0);
    EXPECT_TRUE(is_symlink(folder / "a.png") && has("store/real.png") && is_symlink(folder / "a.mp4") &&
                has("store/real.mp4"));
}

}  // namespace
}  // namespace dewdrop::test
