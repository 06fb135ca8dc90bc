#include "progress.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace dewdrop::cli {

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (is_terminal_ && was_shown_) std::fputs("\n", stderr);
}

void Progress::update(double share, const std::string& detail) {
    using namespace std::chrono_literals;
    constexpr size_t kBarWidth = 30;
    const Clock::time_point now = Clock::now();
    const bool is_due = now - last_shown_ >= (is_terminal_ ? 100ms : 5000ms);
    if (share <= 0 || !(is_due || (share >= 1 && was_shown_))) return;
    last_shown_ = now;
    was_shown_ = true;

    share = std::min(share, 1.0);
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
    const std::string line =
        fmt::format("[{:<{}}] {:3.0f}%  {}, {:.0f} s left", std::string(static_cast<size_t>(share * kBarWidth), '#'),
                    kBarWidth, share * 100, detail, seconds_left);
    fmt::print(stderr, "{}", is_terminal_ ? "\r" + line + "\033[K" : line + "\n");
}

}  // namespace dewdrop::cli
