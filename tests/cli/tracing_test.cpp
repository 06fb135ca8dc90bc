#include <dewdrop/image.hpp>
#include <dewdrop/model.hpp>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

class TracingCommands : public CommandLine {
protected:
    TracingCommands() {
        folder.write("furnace.toml", R"(
            camera = { position = [0, 0, 5], target = [0, 0, 0], fov = 60 }
            environment.color = [1, 1, 1]
            [[object]]
            shape = "box"
            size = 2
            material = { color = [0.5, 0.5, 0.5], specular = 0 })");
    }
};

TEST_F(TracingCommands, TraceWithoutVulkan) {
    for (const std::string options : {"--mode path", "--mode photon --progressive", "--mode path --accel kdtree"}) {
        const Outcome outcome = shell(
            "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none \"$D\" render furnace.toml -o a.exr --size 16x16 --spp 4 "
            "--passes depth --stats a.stats " +
            options);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_NEAR(*load_image(folder / "a.exr").at(8, 8), 0.5, 1e-4) << options;
        EXPECT_NEAR(*load_image(folder / "a.depth.exr").at(8, 8), 4, 1e-4);
        EXPECT_EQ(read_json("a.stats")["device"], "CPU");
    }
}

TEST_F(TracingCommands, AnInterruptSavesTheImageSoFarAndEndsASequence) {
    // It waits until SIGTERM, which is bit 14 of the mask, is being caught.
    const auto interrupt = [&](const std::string& output) {
        return shell("\"$D\" render furnace.toml --mode path --device cpu --threads 1 --size 16x16 --spp 16000000 " +
                     output +
                     " 2>log & until grep -q 'SigCgt.*[4-7]...$' /proc/$!/status || ! kill -0 $!; do sleep 0.1; done; "
                     "kill $!; wait $!")
            .status;
    };
    EXPECT_EQ(interrupt("-o a.exr"), 0);
    EXPECT_THAT(read("log"), HasSubstr("Interrupted"));
    EXPECT_NEAR(*load_image(folder / "a.exr").at(8, 8), 0.5, 1e-4);

    EXPECT_EQ(interrupt("-o '#.exr' --frames 0:3"), 1);
    EXPECT_FALSE(has("0.exr")) << "--resume would take an unfinished frame for a finished one";
}

TEST_F(TracingCommands, CompareFailsOverALimit) {
    save_image(folder / "a.exr", {1, 1, 1, {0.55f}});
    save_image(folder / "b.exr", {1, 1, 1, {0.5f}});
    const Outcome within = run("compare a.exr b.exr --max-error 0.11 -o heat.png");
    EXPECT_EQ(within.status, 0);
    EXPECT_THAT(within.out, HasSubstr("error 0.10000\n"));
    EXPECT_TRUE(has("heat.png"));
    EXPECT_EQ(run("compare a.exr b.exr --max-error 0.09").status, 1);
    EXPECT_THAT(run("compare a.exr missing.exr").err, HasSubstr("missing.exr"));
}

TEST_F(TracingCommands, BakedAccessIsInTheFirstColorAndDimsTheRealTimePictureOnce) {
    folder.write("roofed.obj",
                 "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n"
                 "v -99 10 -99\nv -99 10 99\nv 99 10 99\nv 99 10 -99\nf 5 6 7 8\n");
    ASSERT_EQ(run("bake-ao roofed.obj -o baked.glb --distance 20").status, 0);
    EXPECT_EQ(run("bake-ao roofed.obj -o baked.png").status, 2);

    std::string bytes = read("baked.glb");
    folder.write("elsewhere.glb", bytes.replace(bytes.find("_ACCESS"), 7, "_UNREAD"));
    EXPECT_NEAR(load_model(folder / "elsewhere.glb").nodes.back().parts.at(0).mesh->colors.at(0).g, 0.25, 0.005);

    folder.write("floor.toml", R"(
        camera = { position = [0, 0.5, 0], target = [0, 0, 0] }
        environment.color = [1, 1, 1]
        render.global_illumination = false
        [[object]]
        model = "baked.glb"
        material = { color = [0.1, 0.1, 0.1], specular = 0 })");
    render("floor.toml -o floor.exr");
    EXPECT_NEAR(*load_image(folder / "floor.exr").at(24, 16) / 0.1, 0.25, 0.04);
}

}  // namespace
}  // namespace dewdrop::test
