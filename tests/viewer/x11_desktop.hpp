#pragma once

#include <dewdrop/image.hpp>

#include "process.hpp"

struct _XDisplay;  // NOLINT(readability-identifier-naming): Xlib's, whose macros are best kept out of the tests.

namespace dewdrop::test {

/// An X server of the test's own, with one window, and a user in front of it.
class Desktop {
public:
    static bool is_installed();

    /// Keeps its logs in `folder`.
    explicit Desktop(const std::filesystem::path& folder);
    ~Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    const std::string& name() const { return name_; }
    /// Whether a window has appeared. What follows needs one.
    bool find_window();

    Bitmap look() const;
    std::string title() const;

    /// Sends real events through XTest. The words are xdotool's, such as "key space" or "mousemove 9 9 click 1".
    void input(const std::string& words) const;
    void resize(uint32_t width, uint32_t height) const;
    /// As a file manager does.
    void drop(const std::filesystem::path& file) const;
    /// As a window manager does for the close button.
    void ask_to_close() const;

private:
    unsigned long atom(const char* name) const;
    void send(const char* type, const std::vector<unsigned long>& words) const;

    std::filesystem::path folder_;
    Process server_;
    std::string name_;
    _XDisplay* display_ = nullptr;
    unsigned long window_ = 0;
};

}  // namespace dewdrop::test
