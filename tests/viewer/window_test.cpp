// `dewdrop view` as a user meets it: real input events go in, and what is on the screen is checked.

#include <fstream>
#include <iostream>
#include <optional>

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "waiting.hpp"
#include "x11_desktop.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

constexpr glm::ivec3 kRed{240, 0, 0}, kGreen{0, 240, 0}, kYellow{240, 240, 0};

/// In a window of 320x240, a metre is 40 pixels and the origin is at (160, 120). The red box is a free body. The green
/// one moves 4 pixels in each step. The wall is black in real time: only a panel behind the camera lights it.
constexpr std::string_view kBoxes = R"(
camera = { position = [0, 0, 10], target = [0, 0, 0], ortho_height = 6 }
environment.color = 1e-4
physics.gravity = [0, 0, 0]
render = { shadows = false, ambient_occlusion = false }
object = [
    { shape = 'box', position = [-2, 0, 0], material = { color = [1, 0, 0], unlit = true }, body = true },
    { shape = 'box', position = [0, 2, 0], material = { color = [0, 1, 0], unlit = true }, body = { mass = 0, velocity = [6, 0, 0] } },
    { shape = 'box', position = [0, 0, -3], size = [30, 30, 1], material = { color = 1, specular = 0 } },
    { shape = 'box', position = [0, 0, 12], size = [999, 999, 1], material = { color = 0, emission = [0, 0, 1] } },
]
)";

std::string one_box(double x, const std::string& material = "color = [1, 1, 0]") {
    return fmt::format(
        "camera = {{ position = [0, 0, 10], target = [0, 0, 0], ortho_height = 6 }}\nenvironment.color = 1e-4\n"
        "render = {{ shadows = false, ambient_occlusion = false }}\n"
        "object = [{{ shape = 'box', position = [{}, 0, 0], material = {{ {}, unlit = true }} }}]",
        x, material);
}

bool is_like(const Bitmap& picture, uint32_t x, uint32_t y, const glm::ivec3& color, int tolerance = 48) {
    const uint8_t* pixel = &picture.rgba[size_t{4} * (y * picture.width + x)];
    return std::abs(pixel[0] - color.r) <= tolerance && std::abs(pixel[1] - color.g) <= tolerance &&
           std::abs(pixel[2] - color.b) <= tolerance;
}

/// The middle of the pixels of a colour, if there are more than a few.
std::optional<glm::dvec2> middle_of(const Bitmap& picture, const glm::ivec3& color, int tolerance = 48) {
    glm::dvec3 sum(0);
    for (uint32_t y = 0; y < picture.height; ++y) {
        for (uint32_t x = 0; x < picture.width; ++x) {
            if (is_like(picture, x, y, color, tolerance)) sum += glm::dvec3(x + 0.5, y + 0.5, 1);
        }
    }
    return sum.z > 200 ? std::optional(glm::dvec2(sum) / sum.z) : std::nullopt;
}

bool is_at(const Bitmap& picture, const glm::ivec3& color, const glm::dvec2& place) {
    return glm::distance(middle_of(picture, color).value_or(glm::dvec2(-99)), place) < 1.5;
}

bool shows_error(const Bitmap& picture) {
    return middle_of(picture, {122, 24, 28}, 1).has_value();
}

class ViewerWindow : public testing::Test {
protected:
    void SetUp() override {
        if (!Desktop::is_installed()) GTEST_SKIP() << "Xvfb, xdotool and lavapipe are needed";
        desktop_ = std::make_unique<Desktop>(folder.path());
        // Mesa's driver is unloaded with its tables still allocated, and a suppression cannot name it then.
        setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    }

    /// With the panels hidden, so that the picture fills the window.
    void open(std::string_view scene) {
        folder.write("work/scene.toml", scene);
        std::vector<std::string> words{DEWDROP_COMMAND, "view",     "scene.toml", "--size",
                                       "320x240",       "--paused", "--set",      "render.global_illumination=false"};
        if (use_validation()) words.emplace_back("--validate");
        viewer_ = std::make_unique<Process>(words, folder / "work/log", desktop_->name());
        ASSERT_TRUE(eventually(
            [this] { return viewer_->has_ended() || (desktop_->find_window() && has_title("scene.toml")); }));
        ASSERT_FALSE(viewer_->has_ended()) << viewer_->output();
        desktop_->input("mousemove 5 5 key Tab");
    }

    bool has_title(const std::string& start) const { return desktop_->title().starts_with(start); }

    testing::AssertionResult sees(const std::function<bool(const Bitmap&)>& condition) const {
        if (eventually([&] { return condition(desktop_->look()); })) return testing::AssertionSuccess();
        const std::string file = testing::TempDir() + "dewdrop_viewer_failure.png";
        save_bitmap(file, desktop_->look());
        return testing::AssertionFailure() << "the window is saved as " << file << '\n' << viewer_->output();
    }

    testing::AssertionResult sees(const glm::ivec3& color, const glm::dvec2& place) const {
        return sees([&](const Bitmap& picture) { return is_at(picture, color, place); });
    }

    /// As editors do that never leave a file half written.
    void save_by_renaming(const std::string& name, std::string_view text) const {
        std::filesystem::rename(folder.write("work/.swap", text), folder / "work" / name);
    }

    /// Returns all that it printed.
    std::string close(bool asks = true) const {
        if (asks) desktop_->ask_to_close();
        EXPECT_EQ(viewer_->status(), 0);
        // The denoiser is optional, and the traced view says once if it is absent.
        std::string printed = viewer_->output();
        if (const size_t start = printed.find("dewdrop: warning: denoising needs"); start != std::string::npos)
            printed.erase(start, printed.find('\n', start) + 1 - start);
        return printed;
    }

    const Desktop& desktop() const { return *desktop_; }
    const Process& viewer() const { return *viewer_; }

    ScratchFolder folder;

private:
    std::unique_ptr<Desktop> desktop_;
    std::unique_ptr<Process> viewer_;
};

TEST_F(ViewerWindow, AnswersTheMouseAndTheKeys) {
    ASSERT_NO_FATAL_FAILURE(open(kBoxes));
    ASSERT_TRUE(sees(kRed, {80, 120}));

    // A pan, then a sixth of a turn, then back to the scene's camera.
    desktop().input("mousemove 100 200 mousedown 3 mousemove 140 180 mouseup 3");
    ASSERT_TRUE(sees(kRed, {120, 100}));
    desktop().input("key f");
    ASSERT_TRUE(sees(kRed, {80, 120}));
    desktop().input("mousemove 100 200 mousedown 1 mousemove 180 200 mouseup 1");
    ASSERT_TRUE(sees(kRed, {120, 120}));
    desktop().input("key f");
    ASSERT_TRUE(sees(kRed, {80, 120}));

    // Playing, pausing and stepping.
    desktop().input("key space");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return !middle_of(picture, kGreen); }));
    desktop().input("key space Home shift+Right");
    ASSERT_TRUE(sees(kGreen, {200, 40}));
    desktop().input("key Left Left");
    ASSERT_TRUE(sees(kGreen, {192, 40}));

    // The normals, then one eye above the other.
    desktop().input("key v v v v v v v");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_like(picture, 160, 200, {128, 128, 255}, 2); }));
    desktop().input("key 0 shift+t shift+t");
    ASSERT_TRUE(sees([](const Bitmap& both) { return is_like(both, 120, 60, kRed) && is_like(both, 120, 180, kRed); }));

    // Path tracing lights the wall: all of it, then to the right of a split, which is then dragged.
    const auto is_lit_from = [](uint32_t split) {
        return [split](const Bitmap& picture) {
            return (split == 0 || is_like(picture, split - 10, 200, {0, 0, 0})) &&
                   is_like(picture, split + 10, 200, {0, 0, 240}) && is_at(picture, kRed, {80, 120});
        };
    };
    desktop().input("key p");
    ASSERT_TRUE(sees(is_lit_from(0)));
    desktop().input("key x");
    ASSERT_TRUE(sees(is_lit_from(160)));
    desktop().input("mousemove 160 220 mousedown 1 mousemove 250 220 mouseup 1");
    ASSERT_TRUE(sees(is_lit_from(250)));
    desktop().input("key p");

    // Pulling the red box, and undoing that by going back in time.
    desktop().input("mousemove 80 120 keydown ctrl mousedown 1 mousemove 200 170");
    // While it is held, time runs, so a slow machine draws it in pixels of up to 4x4. At rest it is sharp again.
    const auto has_arrived = [](const Bitmap& picture) {
        return glm::distance(middle_of(picture, kRed).value_or(glm::dvec2(0)), glm::dvec2(200, 170)) < 4;
    };
    ASSERT_TRUE(sees(has_arrived));
    ASSERT_TRUE(sees([](const Bitmap& picture) { return !middle_of(picture, kGreen); }));
    desktop().input("mouseup 1 keyup ctrl");
    ASSERT_TRUE(sees(kRed, {200, 170}));
    desktop().input("key Home");
    ASSERT_TRUE(sees([](const Bitmap& all) { return is_at(all, kRed, {80, 120}) && is_at(all, kGreen, {160, 40}); }));

    // A larger window, and a screenshot of it.
    desktop().resize(400, 300);
    ASSERT_TRUE(sees(kRed, {100, 150}));
    desktop().input("key F12");
    ASSERT_TRUE(eventually([&] { return exists(folder / "work/scene-001.png"); }));
    const Bitmap saved = load_bitmap(folder / "work/scene-001.png");
    EXPECT_EQ(glm::uvec2(saved.width, saved.height), glm::uvec2(400, 300));
    EXPECT_TRUE(is_at(saved, kRed, {100, 150}) && is_at(saved, kGreen, {200, 50}));

    // The time bar, when it is back, scrubs past the green box's leaving.
    desktop().resize(800, 300);
    desktop().input("key Tab");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_like(picture, 2, 298, {27, 30, 35}, 1); }));
    ASSERT_TRUE(sees([](const Bitmap& picture) { return middle_of(picture, kGreen).has_value(); }));
    desktop().input("mousemove 300 282 mousedown 1");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return !middle_of(picture, kGreen) && middle_of(picture, kRed); }));
    desktop().input("mouseup 1");

    // It comes to rest: half a second passes in which it uses next to no CPU time.
    EXPECT_TRUE(eventually([&] {
        const double before = viewer().cpu_seconds();
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        return viewer().cpu_seconds() - before < 0.015;
    }));
    EXPECT_EQ(close(), "");
    const std::filesystem::directory_iterator files(folder / "work");
    EXPECT_EQ(std::distance(begin(files), end(files)), 3) << "only the scene, the log and the screenshot";
}

TEST_F(ViewerWindow, FollowsItsFilesAndOutlivesBrokenOnes) {
    ASSERT_NO_FATAL_FAILURE(open("[[object]\n"));
    ASSERT_TRUE(sees(shows_error));
    std::ofstream(folder / "work/scene.toml") << one_box(1);
    ASSERT_TRUE(sees([](const Bitmap& picture) {
        return is_at(picture, kYellow, {200, 120}) && !shows_error(picture);
    }));

    save_by_renaming("scene.toml", one_box(2, "metallic = 7"));
    ASSERT_TRUE(sees(shows_error));
    desktop().input("mousemove 100 100 mousedown 3 mousemove 100 40 mouseup 3");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_at(picture, kYellow, {200, 60}) && shows_error(picture); }));

    // The camera stays where it was put.
    save_by_renaming("scene.toml", one_box(-1));
    ASSERT_TRUE(sees([](const Bitmap& picture) {
        return is_at(picture, kYellow, {120, 60}) && !shows_error(picture);
    }));

    // A shader that the scene names before it exists, then one that works, and a broken one.
    save_by_renaming("scene.toml", one_box(-1, "shader = 'paint.glsl'"));
    ASSERT_TRUE(sees(shows_error));
    save_by_renaming("paint.glsl", "void surface(inout Surface s) { s.color = vec3(0, 1, 0); }");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_at(picture, kGreen, {120, 60}) && !shows_error(picture); }));
    save_by_renaming("paint.glsl", "void surface(inout Surface s) { oops; }");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_at(picture, kGreen, {120, 60}) && shows_error(picture); }));

    desktop().drop(folder.write("other.toml", one_box(3)));
    ASSERT_TRUE(sees(kYellow, {280, 120}));
    EXPECT_TRUE(has_title("other.toml"));

    // It closes in the middle of tracing as well.
    desktop().input("key x");
    ASSERT_TRUE(sees([](const Bitmap& picture) { return is_like(picture, 160, 20, glm::ivec3(255), 140); }));
    const std::string printed = close();
    EXPECT_THAT(printed, HasSubstr("scene.toml:1"));
    EXPECT_THAT(printed, HasSubstr("metallic"));
    EXPECT_THAT(printed, testing::Not(HasSubstr("alidation")));
}

TEST_F(ViewerWindow, EditsUndoesAndSavesWithCommentsKept) {
    const std::string header =
        "# Two boxes.\ncamera = { position = [0, 0, 10], target = [0, 0, 0], ortho_height = 6 }\nenvironment.color = "
        "1e-4\n"
        "render = { shadows = false, ambient_occlusion = false }\n\n[[object]]\nshape = 'box'\nsize = [2, 1, 1]\n"
        "material = { color = [1, 1, 0], unlit = true }\n";
    const std::string other =
        "\n[[object]]\nshape = 'box'\nposition = [0, -2.4, 0]\nmaterial = { color = [1, 0, 0], unlit = true }\n";
    const auto on_disk = [&] { return read_file(folder / "work/scene.toml"); };
    // The handles lie over it, so its middle is only roughly where it was.
    const auto sees_box = [&](const glm::dvec2& place) {
        return sees([&](const Bitmap& picture) {
            return distance(middle_of(picture, kYellow).value_or(glm::dvec2(0)), place) < 4;
        });
    };
    const auto sees_handles = [&](uint32_t x) {
        return sees([=](const Bitmap& picture) { return is_like(picture, x, 45, {110, 205, 70}); });
    };
    ASSERT_NO_FATAL_FAILURE(open(header + "position = [-2, 0, 0]  # On the left.\n" + other));
    ASSERT_TRUE(sees(kYellow, {80, 120}));

    // Along X by two metres, whatever the pointer does up and down.
    desktop().input("mousemove 70 130 click 1");
    ASSERT_TRUE(sees_handles(80));
    desktop().input("mousemove 140 120 mousedown 1 mousemove 220 90");
    ASSERT_TRUE(sees_box({160, 120}));
    desktop().input("mouseup 1");
    ASSERT_TRUE(eventually([&] { return has_title("scene.toml*"); }));
    desktop().input("key ctrl+z");
    ASSERT_TRUE(sees_box({80, 120}));
    ASSERT_TRUE(eventually([&] { return has_title("scene.toml -"); }));
    desktop().input("key ctrl+y");
    ASSERT_TRUE(sees_box({160, 120}));

    // A quarter turn by the ring that faces the camera.
    desktop().input("key 5 mousemove 213 67 mousedown 1 mousemove 106 66 mouseup 1 key Escape");
    const auto is_upright = [](const Bitmap& picture) {
        return is_at(picture, kYellow, {160, 120}) && is_like(picture, 160, 85, kYellow) &&
               !is_like(picture, 190, 120, kYellow);
    };
    ASSERT_TRUE(sees(is_upright));
    desktop().input("key ctrl+s");
    ASSERT_TRUE(eventually([&] { return has_title("scene.toml -"); }));
    EXPECT_THAT(on_disk(), testing::StartsWith(header + "position = [0, 0, 0]  # On the left.\nrotation = [0, 0, 90"));
    EXPECT_THAT(on_disk(), testing::EndsWith("]\n" + other));
    const std::string saved = on_disk();
    desktop().input("key r");
    ASSERT_TRUE(sees(is_upright));

    // With an edit made, the file changes: it asks, and then will not save over that.
    desktop().input("key 4 mousemove 150 150 click 1");
    ASSERT_TRUE(sees_handles(160));
    desktop().input("mousemove 160 60 mousedown 1 mousemove 160 20 mouseup 1");
    ASSERT_TRUE(eventually([&] { return has_title("scene.toml*"); }));
    const auto sees_question = [&](bool is_asked) {
        return sees([=](const Bitmap& picture) { return middle_of(picture, {35, 39, 45}, 1).has_value() == is_asked; });
    };
    save_by_renaming("scene.toml", saved + "# From elsewhere.\n");
    ASSERT_TRUE(sees_question(true));
    desktop().input("key Escape");
    ASSERT_TRUE(sees_question(false));
    desktop().input("key ctrl+s");
    ASSERT_TRUE(sees(shows_error));
    EXPECT_EQ(on_disk(), saved + "# From elsewhere.\n");

    desktop().ask_to_close();
    ASSERT_TRUE(sees_question(true));
    desktop().input("key Delete");
    EXPECT_EQ(close(false), "");
}

// Each scene holds 4 MB of texture, and more than that again on the device. $DEWDROP_RELOADS sets a longer run.
TEST_F(ViewerWindow, ReloadsWithFlatMemory) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer holds freed memory back";
#endif
    constexpr int kWarmUp = 6;
    const char* wanted = std::getenv("DEWDROP_RELOADS");
    const int reloads = wanted ? std::stoi(wanted) : 12;
    save_bitmap(folder / "work/white.png", {1024, 1024, std::vector<uint8_t>(4 << 20, UINT8_MAX)});
    const auto scene = [](int number) { return one_box(number % 3, "color = [1, 1, 0], color_texture = 'white.png'"); };
    ASSERT_NO_FATAL_FAILURE(open(scene(0)));
    double first = 0;
    for (int number = 0; number <= kWarmUp + reloads; ++number) {
        if (number > 0) save_by_renaming("scene.toml", scene(number));
        ASSERT_TRUE(sees(kYellow, {160 + 40 * (number % 3), 120}));
        if (number <= kWarmUp) first = std::max(first, viewer().resident_megabytes());
    }
    const double last = viewer().resident_megabytes();
    std::cout << fmt::format("resident: {:.1f} MB, and after {} more reloads {:.1f} MB\n", first, reloads, last);
    EXPECT_LT(last - first, 25);
    EXPECT_EQ(close(), "");
}

TEST(ViewCommand, SaysWhatIsWrongBeforeItOpensAWindow) {
    const ScratchFolder folder;
    folder.write("scene.toml", one_box(0));
    const auto expect = [&](std::vector<std::string> words, const std::string& display, int status, const char* text) {
        words.insert(words.begin(), {DEWDROP_COMMAND, "view"});
        Process viewer(words, folder / "log", display);
        EXPECT_EQ(viewer.status(), status);
        EXPECT_THAT(viewer.output(), HasSubstr(text));
    };
    expect({"scene.toml"}, "", 1, "no display to open a window on; to draw to a file, use: dewdrop render scene.toml");
    expect({"scene.toml"}, "not a display", 1, "use: dewdrop render");
    expect({"absent.toml"}, "not a display", 1, "absent.toml: there is no such file");
    expect({"scene.toml", "--size", "99999x9"}, "", 2, "--size");
    expect({"--help"}, "", 0, "--set");
}

}  // namespace
}  // namespace dewdrop::test
