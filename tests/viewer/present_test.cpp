// Presenting to a real window, and the example game, which does.

#define GLFW_INCLUDE_VULKAN
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <dewdrop/presenter.hpp>
#include <dewdrop/renderer.hpp>

#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "waiting.hpp"
#include "x11_desktop.hpp"

namespace dewdrop::test {
namespace {

glm::ivec3 pixel_at(const Bitmap& picture, size_t x, size_t y) {
    const uint8_t* rgba = &picture.rgba.at(4 * (y * picture.width + x));
    return {rgba[0], rgba[1], rgba[2]};
}

TEST(Presenting, GoesOnThroughResizingMinimisingAndALostWindow) {
    if (!Desktop::is_installed()) GTEST_SKIP() << "Xvfb, xdotool and lavapipe are needed";
    const ScratchFolder folder;
    Desktop desktop(folder.path());
    setenv("DISPLAY", desktop.name().c_str(), 1);
    ASSERT_TRUE(glfwInit());
    const std::unique_ptr<Desktop, void (*)(Desktop*)> terminate(&desktop, [](Desktop*) { glfwTerminate(); });
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(64, 48, "Dewdrop", nullptr, nullptr);
    const PresenterOptions options{[&](void* instance) {
        VkSurfaceKHR surface = nullptr;
        if (window) glfwCreateWindowSurface(static_cast<VkInstance>(instance), window, nullptr, &surface);
        return surface;
    }};
    EXPECT_THAT(error_from([&] { Presenter(Device(), options); }), testing::HasSubstr("DeviceOptions::presents"));
    const Device device({.validate = use_validation(), .presents = true});
    Presenter presenter(device, options);
    const auto shows = [&](const glm::uvec2& size, const glm::uvec2& place, const glm::ivec3& color) {
        return eventually([&] {
            const Bitmap screen = desktop.find_window() ? desktop.look() : Bitmap();
            return glm::uvec2(screen.width, screen.height) == size && pixel_at(screen, place.x, place.y) == color;
        });
    };

    const RenderOptions plain{.width = 8,
                              .height = 8,
                              .samples = 1,
                              .ambient_occlusion = false,
                              .display = {.tone_map = ToneMap::none},
                              .keep_on_device = true,
                              .global_illumination = false};
    const Frame red = Renderer({.shared_device = device}).render({.environment = {.color = {1, 0, 0}}}, plain);
    const Frame blue{.picture = {1, 1, {0, 0, 255, 255}}};
    ASSERT_TRUE(red.picture.rgba.empty());
    Overlay overlay(40, 40);
    overlay.fill({{0, 0}, {10, 10}}, {0, 1, 0, 0.2f});
    ASSERT_TRUE(presenter.present(red, {64, 48}, &overlay));
    EXPECT_TRUE(shows({64, 48}, {63, 47}, {255, 0, 0}));
    EXPECT_TRUE(shows({64, 48}, {5, 5}, {204, 51, 0}));
    EXPECT_EQ(pixel_at(presenter.read(), 5, 5), glm::ivec3(204, 51, 0));

    // The program has not heard of the new size yet.
    desktop.resize(120, 70);
    ASSERT_TRUE(eventually([&] {
        return presenter.present_stereo(red, blue, {64, 48}) && presenter.read().width == 120;
    }));
    EXPECT_TRUE(shows({120, 70}, {119, 69}, {0, 0, 255}));
    EXPECT_FALSE(presenter.present(red, {0, 0}));
    ASSERT_TRUE(
        presenter.present(std::array{Pane{&red, {{0, 0}, {120, 70}}, Rectangle{{100, 0}, {99, 99}}}}, {120, 70}));
    EXPECT_TRUE(shows({120, 70}, {100, 9}, {255, 0, 0}));
    EXPECT_TRUE(shows({120, 70}, {99, 9}, {0, 0, 0}));

#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler leaks_allowed;  // The driver does not free libxcb's error about a lost window.
#endif
    glfwDestroyWindow(std::exchange(window, nullptr));
    EXPECT_TRUE(eventually([&] { return !presenter.present(red, {120, 70}); }));
    window = glfwCreateWindow(50, 30, "Dewdrop", nullptr, nullptr);
    ASSERT_TRUE(eventually([&] { return presenter.present(blue, {50, 30}); }));
    EXPECT_TRUE(shows({50, 30}, {49, 29}, {0, 0, 255}));
}

TEST(Game, ACrateThatIsPushedIntoTheFireScores) {
    if (!Desktop::is_installed()) GTEST_SKIP() << "Xvfb, xdotool and lavapipe are needed";
    const ScratchFolder folder;
    Desktop desktop(folder.path());
    Process game({DEWDROP_GAME}, folder / "log", desktop.name());
    ASSERT_TRUE(eventually([&] { return game.has_ended() || desktop.find_window(); }));
    ASSERT_FALSE(game.has_ended()) << game.output();
    desktop.resize(320, 180);
    ASSERT_TRUE(eventually([&] { return desktop.title() == "Crates 0/6"; })) << game.output();
    desktop.input("mousemove 50 50 keydown shift keydown w");
    ASSERT_TRUE(eventually([&] { return desktop.title() == "Crates 1/6"; }));

    const Bitmap screen = desktop.look();
    int cape = 0, lettering = 0;
    for (uint32_t pixel = 0; pixel < screen.width * screen.height; ++pixel) {
        const glm::ivec3 color = pixel_at(screen, pixel % screen.width, pixel / screen.width);
        cape += color.r > 2 * color.g && color.r > 2 * color.b;
        lettering += color == glm::ivec3(255) && pixel / screen.width < 45;
    }
    EXPECT_GT(cape, 50);
    EXPECT_GT(lettering, 200);
    desktop.ask_to_close();
    EXPECT_EQ(game.status(), 0) << game.output();
}

}  // namespace
}  // namespace dewdrop::test
