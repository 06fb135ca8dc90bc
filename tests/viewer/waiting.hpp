#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace dewdrop::test {

/// Whether the condition comes to hold. The limit is only reached by a failing test, so it is generous.
inline bool eventually(const std::function<bool()>& condition) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(15ms);
    }
    return true;
}

}  // namespace dewdrop::test
