#include "interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace dewdrop::cli {
namespace {

using InterruptClock = std::chrono::steady_clock;

/// A signal handler can reach nothing but globals.
std::atomic<InterruptClock::time_point> first_interrupt;

void on_interrupt(int signal) {
    const InterruptClock::time_point now = InterruptClock::now();
    InterruptClock::time_point first;
    // Wrappers such as timeout(1) deliver one request twice.
    if (first_interrupt.compare_exchange_strong(first, now) || now - first < std::chrono::seconds(1)) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
}

bool is_interrupted() {
    return first_interrupt.load() != InterruptClock::time_point();
}

}  // namespace dewdrop::cli
