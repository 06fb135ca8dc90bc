#include <dewdrop/image.hpp>

#include "command_line.hpp"

namespace dewdrop::test {
namespace {

class DeviceFailure : public CommandLine {
protected:
    /// Lets ever more calls succeed until the whole command does. Each run before must leave only whole files.
    void expect_clean_failures(const std::string& variable, const std::string& arguments, const std::string& cause) {
        folder.write("scene.toml", "[[object]]\nshape = 'box'\n[environment]\ncolor = 1");
        int failures = 0;
        for (int allowed = 0; allowed < 100; allowed += 1 + allowed / 2, ++failures) {
            std::filesystem::remove_all(folder / "out");
            const Outcome outcome =
                shell(fmt::format("LD_LIBRARY_PATH='{}'${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}} {}={} \"$D\" render "
                                  "scene.toml --device 0 --size 16x16 --spp 1 --frames 0:1 -o out/#.png {}",
                                  DEWDROP_FAULTY_VULKAN, variable, allowed, arguments));
            for (const auto& file : std::filesystem::directory_iterator(folder / "out")) {
                if (file.path().filename() == ".dewdrop-frames") continue;
                EXPECT_EQ(file.path().extension(), ".png");
                EXPECT_EQ(load_bitmap(file).width, 16);
            }
            if (outcome.status == 0) break;
            EXPECT_EQ(outcome.status, 1);
            EXPECT_THAT(outcome.err, HasSubstr(cause));
        }
        EXPECT_GT(failures, 1);
        EXPECT_TRUE(has("out/1.png"));
    }
};

TEST_F(DeviceFailure, ALostDeviceEndsInAClearMessage) {
    expect_clean_failures("LOST_AFTER", "", "the Vulkan device was lost");
    expect_clean_failures("LOST_AFTER", "--mode path", "the Vulkan device was lost");
}

TEST_F(DeviceFailure, FullMemoryEndsInAClearMessage) {
    expect_clean_failures("FULL_AFTER", "", "ran out of memory");
    expect_clean_failures("FULL_AFTER", "--mode path", "ran out of memory");
}

}  // namespace
}  // namespace dewdrop::test
