#include "viewer/ui/window.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <glm/common.hpp>

#include <dewdrop/error.hpp>

#include "viewer/now.hpp"
#include "viewer/ui/theme.hpp"

namespace dewdrop::viewer {

#define DEWDROP_LOAD_GL(function) reinterpret_cast<decltype(&(function))>(glfwGetProcAddress(#function))

/// Looked up, so that the program links no OpenGL library and a package need not bring one.
struct OpenGl {
    decltype(&glGenTextures) make_textures = DEWDROP_LOAD_GL(glGenTextures);
    decltype(&glDeleteTextures) delete_textures = DEWDROP_LOAD_GL(glDeleteTextures);
    decltype(&glBindTexture) bind_texture = DEWDROP_LOAD_GL(glBindTexture);
    decltype(&glTexParameteri) set_texture_parameter = DEWDROP_LOAD_GL(glTexParameteri);
    decltype(&glTexImage2D) set_texture_image = DEWDROP_LOAD_GL(glTexImage2D);
    decltype(&glClearColor) set_clear_color = DEWDROP_LOAD_GL(glClearColor);
    decltype(&glClear) clear = DEWDROP_LOAD_GL(glClear);
    decltype(&glReadPixels) read_pixels = DEWDROP_LOAD_GL(glReadPixels);
};

#undef DEWDROP_LOAD_GL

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
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "dewdrop");
    handle_ = glfwCreateWindow(wanted.x, wanted.y, "Dewdrop", nullptr, nullptr);
    if (!handle_) fail_to_open("the display gives no window with OpenGL 3");
    glfwMakeContextCurrent(handle_);
    glfwSwapInterval(1);
    gl_ = std::make_unique<const OpenGl>();
    listen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    const float density = static_cast<float>(to_pixels(this->size()).y) / this->size().y;
    apply_theme(std::max(scale / density, 0.5f), density);
    ImGui_ImplGlfw_InitForOpenGL(handle_, true);  // It calls the handlers above as well.
    if (!ImGui_ImplOpenGL3_Init()) fail_to_open("OpenGL could not be loaded");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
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

bool Window::is_closing() const {
    return glfwWindowShouldClose(handle_);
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

void Window::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
    const ImVec4 backdrop = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    gl_->set_clear_color(backdrop.x, backdrop.y, backdrop.z, 1);
    gl_->clear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Bitmap Window::read(const Area& area) const {
    const glm::uvec2 size = glm::max(to_pixels(area.size), 1);
    const glm::ivec2 bottom_left = to_pixels({area.corner.x, this->size().y - area.corner.y - area.size.y});
    const size_t row = size_t{4} * size.x;
    std::vector<uint8_t> upward(row * size.y);
    gl_->read_pixels(bottom_left.x, bottom_left.y, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, upward.data());
    Bitmap picture{size.x, size.y, std::vector<uint8_t>(upward.size())};
    for (size_t y = 0; y < size.y; ++y) std::memcpy(&picture.rgba[y * row], &upward[(size.y - 1 - y) * row], row);
    for (size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4) picture.rgba[alpha] = UINT8_MAX;
    return picture;
}

void Window::present() {
    glfwSwapBuffers(handle_);
}

Picture::Picture(const Window& window) : gl_(*window.gl_) {
    gl_.make_textures(1, &name_);
    gl_.bind_texture(GL_TEXTURE_2D, name_);
    gl_.set_texture_parameter(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl_.set_texture_parameter(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl_.set_texture_parameter(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Picture::~Picture() {
    gl_.delete_textures(1, &name_);
}

void Picture::set(std::shared_ptr<const Bitmap> bitmap) {
    if (bitmap == bitmap_) return;
    bitmap_ = std::move(bitmap);
    if (!bitmap_) return;
    gl_.bind_texture(GL_TEXTURE_2D, name_);
    gl_.set_texture_image(GL_TEXTURE_2D, 0, GL_RGBA8, bitmap_->width, bitmap_->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                          bitmap_->rgba.data());
}

void* Picture::texture() const {
    return reinterpret_cast<void*>(uintptr_t{name_});  // NOLINT(performance-no-int-to-ptr): ImGui's convention.
}

}  // namespace dewdrop::viewer
