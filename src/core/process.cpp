#include "core/process.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace dewdrop {

Process::Process(std::vector<std::string> arguments, const std::vector<Redirection>& redirections) : parent_(getpid()) {
    std::vector<char*> pointers(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto [ours, theirs] : redirections) posix_spawn_file_actions_adddup2(&actions, ours, theirs);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (std::ranges::count(redirections, stream, &Redirection::theirs) == 0)
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }

    // Signals that we block or ignore would stay so in it.
    sigset_t none, limit_reached;
    sigemptyset(&none);
    sigemptyset(&limit_reached);
    sigaddset(&limit_reached, SIGXCPU);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &limit_reached);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    const int error = posix_spawnp(&id_, pointers[0], &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category());
}

Process::~Process() {
    if (id_ == 0 || !is_our_child()) return;
    kill(-id_, SIGKILL);
    wait();
}

bool Process::is_our_child() const {
    return parent_ == getpid();
}

int Process::wait() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return status;
}

}  // namespace dewdrop
