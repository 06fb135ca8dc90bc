#include "viewer/ui/window.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <fmt/core.h>
#include <glm/common.hpp>

#include <dewdrop/error.hpp>

#include "viewer/now.hpp"
#include "viewer/ui/paint.hpp"
#include "viewer/ui/theme.hpp"

namespace dewdrop::viewer {

namespace {

[[noreturn]] void fail_to_open(const char* what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Error(fmt::format("{} ({}); to draw to a file, use: dewdrop render SCENE -o picture.png", what,
                            cause ? cause : "no cause is known"));
}

glm::ivec2 size_for_screen(float scale) {
    const glm::vec2 usual = glm::vec2(1440, 860) * scale;
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    glm::ivec2 room(0);
    if (monitor) glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    return room.x > 0 && room.y > 0 ? glm::min(usual, glm::vec2(room) * 0.9f) : usual;
}

float desktop_scale() {
    float scale = 1;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) glfwGetMonitorContentScale(monitor, &scale, nullptr);
    return std::clamp(scale, 1.0f, 4.0f);
}

/// GLFW numbers keys by their place on an American keyboard.
int key_as_printed(int key) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
    return name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

Window::Library::Library() {
    if (!glfwInit()) fail_to_open("there is no display to open a window on");
}

Window::Library::~Library() {
    glfwTerminate();
}

Window::Window(std::optional<glm::ivec2> size, std::optional<float> ui_scale) {
    const float scale = ui_scale.value_or(desktop_scale());
    const glm::ivec2 wanted = size.value_or(size_for_screen(scale));
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "dewdrop");
    handle_ = glfwCreateWindow(wanted.x, wanted.y, "Dewdrop", nullptr, nullptr);
    if (!handle_) fail_to_open("the display gives no window");
    listen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    const float density = static_cast<float>(to_pixels(this->size()).y) / this->size().y;
    apply_theme(std::max(scale / density, 0.5f), density);
    ImGui_ImplGlfw_InitForVulkan(handle_, true);  // It calls the handlers above as well.
    font_ = start_painting();
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Window::add(GLFWwindow* handle, Event event) {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    if (event.type == Event::Type::move) self.pointer_ = event.pointer;
    event.pointer = self.pointer_;
    event.time = seconds_now();
    self.events_.push_back(std::move(event));
}

void Window::listen() {
    using enum Event::Type;
    glfwSetWindowUserPointer(handle_, this);
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int modifiers) {
        const Event::Type type = action == GLFW_PRESS ? key_down : action == GLFW_REPEAT ? key_repeat : key_up;
        add(handle, {type, key_as_printed(key), modifiers});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int modifiers) {
        add(handle, {action == GLFW_PRESS ? button_down : button_up, button, modifiers});
    });
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        add(handle, {.type = move, .pointer = glm::vec2(x, y)});
    });
    glfwSetScrollCallback(
        handle_, [](GLFWwindow* handle, double, double notches) { add(handle, {.type = scroll, .notches = notches}); });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        if (count > 0) add(handle, {.type = drop, .path = paths[0]});
    });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* handle) { add(handle, {}); });
    glfwSetWindowSizeCallback(handle_, [](GLFWwindow* handle, int, int) { add(handle, {}); });
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::wait(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

std::vector<Event> Window::take_events() {
    return std::exchange(events_, {});
}

bool Window::take_wish_to_close() {
    const bool is_asked = glfwWindowShouldClose(handle_);
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return is_asked;
}

void Window::hide() {
    glfwHideWindow(handle_);
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(handle_, title.c_str());
}

glm::vec2 Window::size() const {
    glm::ivec2 size(0);
    glfwGetWindowSize(handle_, &size.x, &size.y);
    return glm::max(size, 1);
}

glm::ivec2 Window::to_pixels(const glm::vec2& units) const {
    glm::ivec2 pixels(0);
    glfwGetFramebufferSize(handle_, &pixels.x, &pixels.y);
    return glm::round(units * glm::vec2(pixels) / size());
}

bool Window::present_from(const Device& device, bool validate) {
    const ImVec4 backdrop = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    const auto make_surface = [handle = handle_](void* instance) {
        VkSurfaceKHR surface = nullptr;
        glfwCreateWindowSurface(static_cast<VkInstance>(instance), handle, nullptr, &surface);
        return surface;
    };
    const PresenterOptions options{.make_surface = make_surface, .background = {backdrop.x, backdrop.y, backdrop.z}};
    std::string causes;
    const auto presents = [&](const std::function<Device()>& open) {
        try {
            presenter_.emplace(open(), options);
        } catch (const Error& error) {
            causes += fmt::format("\n{}", error.what());
        }
        return presenter_.has_value();
    };
    if (device.info().is_gpu && presents([&] { return device; })) return true;
    for (size_t index = 0, count = list_devices().size(); index < count; ++index) {
        if (presents([&] { return Device({std::to_string(index), validate, true}); })) return false;
    }
    throw Error("no Vulkan device can present to this display; Mesa's software driver can, from mesa-vulkan-drivers:" +
                causes);
}

void Window::begin_frame() {
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    const glm::uvec2 pixels = to_pixels(size());
    if (overlay_.size() != pixels) overlay_ = Overlay(pixels.x, pixels.y);
    overlay_.clear();
}

void Window::end_frame(std::vector<Pane> panes, const Frame* right_eye) {
    ImGui::Render();
    const glm::uvec2 pixels = overlay_.size();
    paint_panels(font_, overlay_);
    const auto in_pixels = [&](const Rectangle& area) {
        return Rectangle{to_pixels(area.corner), to_pixels(area.size)};
    };
    for (Pane& pane : panes) pane = {pane.frame, in_pixels(pane.area), in_pixels(pane.clip.value_or(pane.area))};
    if (!presenter_ || !presenter_->present(panes, pixels, &overlay_) || !right_eye || panes.empty()) return;
    panes.front().frame = right_eye;
    presenter_->present(panes, pixels, &overlay_);
}

Bitmap Window::read(const Rectangle& area) const {
    const Bitmap whole = presenter_ ? presenter_->read() : Bitmap();
    const glm::uvec2 last(whole.width, whole.height), corner = glm::min(glm::uvec2(to_pixels(area.corner)), last);
    const glm::uvec2 size = glm::min(glm::uvec2(to_pixels(area.size)), last - corner);
    Bitmap picture{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
    for (size_t y = 0; y < size.y && size.x > 0; ++y)
        std::memcpy(&picture.rgba[4 * y * size.x], &whole.rgba[4 * ((corner.y + y) * whole.width + corner.x)],
                    size_t{4} * size.x);
    return picture;
}

}  // namespace dewdrop::viewer
