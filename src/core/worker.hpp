#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <dewdrop/error.hpp>

// A worker is a small program that runs a library which bad input can crash or exhaust. It is spawned, not forked: a
// fork of a program that has threads may hold locks that nothing will release. Workers lie in a folder beside Dewdrop's
// shared library.

namespace dewdrop {

/// A file in that folder.
std::filesystem::path private_path(std::string_view name);

struct WorkerLimits {
    uint64_t memory_bytes = 0;  ///< These two are for one request.
    uint64_t cpu_seconds = 0;
};

/// The worker crashed or reached a limit. The message goes on from a subject, as in "crashed".
class WorkerFailure : public Error {
public:
    using Error::Error;
};

/// Starts its program when it is first asked, and again if that has failed or has left for want of work.
class Worker {
public:
    /// `name` is that of the program's file.
    explicit Worker(std::string name);
    ~Worker();

    /// What the program throws is thrown here as an Error. Threads take turns.
    std::string ask(std::string_view request, const WorkerLimits& limits);

private:
    class Run;

    std::string name_;
    std::mutex mutex_;
    std::unique_ptr<Run> run_;
};

/// All of a worker's `main`.
int serve_requests(const std::function<std::string(std::string_view request)>& answer);

}  // namespace dewdrop
