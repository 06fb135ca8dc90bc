#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace dewdrop::test {

/// A program that runs beside the test, and is ended with it.
class Process {
public:
    /// It runs in the folder of `log`, which takes its output. An empty `display` is none.
    Process(const std::vector<std::string>& words, const std::filesystem::path& log, const std::string& display = "");
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    std::string output() const;
    bool has_ended();
    /// Waits for the end. Below 0 for a signal, or if there is no end.
    int status();

    double cpu_seconds() const;
    double resident_megabytes() const;

private:
    double statistic(int column) const;

    std::filesystem::path log_;
    pid_t id_ = 0;
    int status_ = -1;
};

}  // namespace dewdrop::test
