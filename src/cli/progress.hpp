#pragma once

#include <chrono>
#include <string>

namespace dewdrop::cli {

/// Progress on standard error: a bar on a terminal, and an occasional line in a log. Quick work shows nothing.
class Progress {
public:
    Progress();
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// `share` of the work is done, from 0 to 1. `detail` is such as "frame 3 of 60".
    void update(double share, const std::string& detail);

private:
    using Clock = std::chrono::steady_clock;

    bool is_terminal_;
    bool was_shown_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point last_shown_ = start_;
};

}  // namespace dewdrop::cli
