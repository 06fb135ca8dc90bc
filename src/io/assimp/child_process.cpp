#include "io/assimp/child_process.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

using SharedFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Comes first in the file, and is written last.
struct Outcome {
    uint64_t size = 0;
    bool is_error = false;
    bool is_complete = false;
};

uint64_t address_space_in_use() {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * getpagesize();
}

void lower_limit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, value);
    setrlimit(resource, &limit);
}

[[noreturn]] void work_and_exit(const std::function<std::string()>& work, const ChildLimits& limits, std::FILE* file) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGINT, SIGTERM})
        std::signal(signal, SIG_DFL);
    close(STDERR_FILENO);  // The C library's own report of a crash would only confuse.
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.cpu_seconds);
    lower_limit(RLIMIT_AS, address_space_in_use() + limits.memory_bytes);

    Outcome outcome{.is_error = true, .is_complete = true};
    std::string bytes;
    try {
        bytes = work();
        outcome.is_error = false;
    } catch (const std::exception& error) {
        bytes = error.what();
    } catch (...) {
        _exit(EXIT_FAILURE);
    }
    outcome.size = bytes.size();
    std::fseek(file, sizeof outcome, SEEK_SET);
    std::fwrite(bytes.data(), 1, bytes.size(), file);
    std::rewind(file);
    std::fwrite(&outcome, sizeof outcome, 1, file);
    std::fflush(file);
    _exit(EXIT_SUCCESS);
}

}  // namespace

std::string run_in_child_process(const std::function<std::string()>& work, const ChildLimits& limits) {
    const SharedFile file(fdopen(memfd_create("dewdrop-import", MFD_CLOEXEC), "w+"), std::fclose);
    const pid_t child = file ? fork() : -1;
    if (child < 0) fail("cannot start a process to read it: {}", std::strerror(errno));
    if (child == 0) work_and_exit(work, limits, file.get());
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        fail("it is damaged or too complex: reading it did not end within {} seconds", limits.cpu_seconds);
    }

    Outcome outcome;
    std::rewind(file.get());
    if (std::fread(&outcome, sizeof outcome, 1, file.get()) != 1 || !outcome.is_complete) {
        fail("it is damaged: reading it crashed the importer");
    }
    std::string bytes(outcome.size, '\0');
    if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) throw std::bad_alloc();
    if (outcome.is_error) throw Error(bytes);
    return bytes;
}

}  // namespace dewdrop
