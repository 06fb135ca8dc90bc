#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace dewdrop {

/// Another program, started with no shell. It is killed if it is still running when this ends.
///
/// It is in a process group of its own, so a terminal's Ctrl-C comes only to us, and is not mistaken for its failure.
class Process {
public:
    struct Redirection {
        int ours;
        int theirs;
    };

    /// The first argument is its path, or a name on the PATH. A standard stream that is not redirected is /dev/null.
    /// Throws std::system_error.
    Process(std::vector<std::string> arguments, const std::vector<Redirection>& redirections);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    pid_t id() const { return id_; }
    /// False in a fork of the program that started it, which leaves it alone.
    bool is_our_child() const;

    /// The status as waitpid gives it; 0 if the program around us has chosen not to hear of its children.
    int wait();

private:
    pid_t id_ = 0;
    pid_t parent_ = 0;
};

}  // namespace dewdrop
