#include "interrupt.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include <semaphore.h>
#include <unistd.h>

#include "core/files.hpp"

namespace dewdrop::cli {
namespace {

/// A signal handler can reach nothing but globals.
struct InterruptState {
    sem_t arrivals{};
    std::atomic<int> signal = 0;
    std::atomic<bool> may_stop = false;
    std::atomic<bool> is_saving = false;
    std::atomic<pid_t> child_group = 0;
} interrupts;

void on_interrupt(int signal) {
    interrupts.signal = signal;
    sem_post(&interrupts.arrivals);
}

void wait_for_interrupt() {
    while (sem_wait(&interrupts.arrivals) != 0 && errno == EINTR) continue;
}

/// A thread of its own does not depend on the work ever looking up.
void watch_for_interrupts() {
    using namespace std::chrono_literals;
    wait_for_interrupt();
    if (interrupts.may_stop) std::this_thread::sleep_for(600ms);
    if (interrupts.is_saving) {
        while (sem_trywait(&interrupts.arrivals) == 0)
            continue;  // Wrappers such as timeout(1) deliver one request twice.
        wait_for_interrupt();
    }
    if (const pid_t group = interrupts.child_group; group != 0) kill(-group, SIGKILL);
    TemporaryFile::remove_all();
    std::fputs("dewdrop: error: interrupted\n", stderr);
    end_as_interrupted();
}

}  // namespace

void catch_interrupts() {
    sem_init(&interrupts.arrivals, 0, 0);
    std::thread(watch_for_interrupts).detach();
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, on_interrupt);  // nohup ignores it for us.
}

void allow_time_to_stop() {
    interrupts.may_stop = true;
}

bool is_interrupted() {
    return interrupts.signal != 0;
}

void allow_time_to_save() {
    interrupts.is_saving = true;
}

void kill_on_interrupt(pid_t process_group) {
    interrupts.child_group = process_group;
}

void end_as_interrupted() {
    if (interrupts.signal == SIGINT) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
    _exit(EXIT_FAILURE);
}

}  // namespace dewdrop::cli
