#include "x11_desktop.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>

#include "waiting.hpp"

// Last, and in the file that a unity build takes last, for its macros such as None and Bool.
#include <X11/Xutil.h>

namespace dewdrop::test {

bool Desktop::is_installed() {
    return std::system("command -v Xvfb >/dev/null && command -v xdotool >/dev/null") == 0 &&
           !std::ranges::all_of(list_devices(), &DeviceInfo::is_gpu);
}

Desktop::Desktop(const std::filesystem::path& folder)
    : folder_(folder),
      server_({"sh", "-c", "exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24 2>/dev/null"},
              folder / "xvfb.log") {
    // A GPU's driver may be unable to present to Xvfb, as NVIDIA's is, so this process and those it starts use
    // lavapipe.
    setenv("VK_LOADER_DRIVERS_SELECT", "lvp_*", 1);
    // It writes the number of the display once that is ready.
    if (!eventually([this] { return server_.has_ended() || server_.output().ends_with('\n'); }) || server_.has_ended())
        throw Error("Xvfb did not start");
    name_ = ':' + std::to_string(std::stoi(server_.output()));
    display_ = XOpenDisplay(name_.c_str());
    if (!display_) throw Error("cannot open the display " + name_);
}

Desktop::~Desktop() {
    XCloseDisplay(display_);
}

bool Desktop::find_window() {
    ::Window root = 0, parent = 0, *children = nullptr;
    unsigned count = 0;
    // A driver may make a window of its own for a moment.
    XGrabServer(display_);
    XQueryTree(display_, DefaultRootWindow(display_), &root, &parent, &children, &count);
    for (unsigned index = 0; index < count; ++index) {
        XWindowAttributes attributes;
        XGetWindowAttributes(display_, children[index], &attributes);
        if (attributes.map_state == IsViewable) window_ = children[index];
    }
    XFree(children);
    XUngrabServer(display_);
    XFlush(display_);
    return window_ != 0;
}

Bitmap Desktop::look() const {
    XWindowAttributes attributes;
    XGetWindowAttributes(display_, window_, &attributes);
    Bitmap picture{static_cast<uint32_t>(attributes.width), static_cast<uint32_t>(attributes.height)};
    XImage* image = XGetImage(display_, window_, 0, 0, picture.width, picture.height, AllPlanes, ZPixmap);
    picture.rgba.assign(image->data, image->data + size_t{4} * picture.width * picture.height);
    XDestroyImage(image);
    for (size_t first = 0; first < picture.rgba.size(); first += 4) {
        std::swap(picture.rgba[first], picture.rgba[first + 2]);
        picture.rgba[first + 3] = UINT8_MAX;
    }
    return picture;
}

std::string Desktop::title() const {
    char* text = nullptr;
    XFetchName(display_, window_, &text);
    std::string title = text ? text : "";
    XFree(text);
    return title;
}

void Desktop::input(const std::string& words) const {
    std::vector<std::string> command{"xdotool"};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) command.push_back(word);
    Process tool(command, folder_ / "xdotool.log", name_);
    if (tool.status() != 0) throw Error("xdotool " + words + ": " + tool.output());
}

void Desktop::resize(uint32_t width, uint32_t height) const {
    XResizeWindow(display_, window_, width, height);
    XSync(display_, False);
}

unsigned long Desktop::atom(const char* name) const {
    return XInternAtom(display_, name, False);
}

void Desktop::send(const char* type, const std::vector<unsigned long>& words) const {
    XEvent event{.xclient = {.type = ClientMessage, .window = window_, .message_type = atom(type), .format = 32}};
    std::copy(words.begin(), words.end(), event.xclient.data.l);
    XSendEvent(display_, window_, False, NoEventMask, &event);
    XFlush(display_);
}

void Desktop::drop(const std::filesystem::path& file) const {
    constexpr unsigned long kVersion = 5;
    const ::Window source = XCreateSimpleWindow(display_, DefaultRootWindow(display_), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display_, atom("XdndSelection"), source, CurrentTime);
    send("XdndEnter", {source, kVersion << 24, atom("text/uri-list")});
    send("XdndDrop", {source, 0, CurrentTime});

    XEvent event;
    if (!eventually([&] { return XCheckTypedEvent(display_, SelectionRequest, &event); }))
        throw Error("the window did not ask for what was dropped");
    const XSelectionRequestEvent request = event.xselectionrequest;
    const std::string list = "file://" + file.string() + "\r\n";
    XChangeProperty(display_, request.requestor, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
    event.xselection = {.type = SelectionNotify,
                        .requestor = request.requestor,
                        .selection = request.selection,
                        .target = request.target,
                        .property = request.property};
    XSendEvent(display_, request.requestor, False, NoEventMask, &event);
    XFlush(display_);
}

void Desktop::ask_to_close() const {
    send("WM_PROTOCOLS", {atom("WM_DELETE_WINDOW"), CurrentTime});
}

}  // namespace dewdrop::test
