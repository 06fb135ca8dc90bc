#include "process.hpp"

#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/files.hpp"
#include "waiting.hpp"

namespace dewdrop::test {

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& log, const std::string& display)
    : log_(log) {
    const std::string folder = log.parent_path(), variable = "DISPLAY=" + display;
    std::vector<const char*> argv{"env", "-C", folder.c_str(), "-u", "WAYLAND_DISPLAY", variable.c_str()};
    for (const std::string& word : words) argv.push_back(word.c_str());
    argv.push_back(nullptr);

    const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // Also if the test crashes.
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
        execvp(argv[0], const_cast<char* const*>(argv.data()));
        _exit(EXIT_FAILURE);
    }
    close(file);
}

Process::~Process() {
    if (has_ended()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::string Process::output() const {
    return read_file(log_);
}

bool Process::has_ended() {
    if (int status = 0; id_ > 0 && waitpid(id_, &status, WNOHANG) == id_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
        id_ = 0;
    }
    return id_ <= 0;
}

int Process::status() {
    eventually([this] { return has_ended(); });
    return status_;
}

/// Numbered as in proc(5).
double Process::statistic(int column) const {
    std::ifstream file("/proc/" + std::to_string(id_) + "/stat");
    std::string word;
    for (int index = 0; index < column; ++index) file >> word;
    return std::stod(word);
}

double Process::cpu_seconds() const {
    return (statistic(14) + statistic(15)) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double Process::resident_megabytes() const {
    return statistic(24) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace dewdrop::test
