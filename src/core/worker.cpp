#include "core/worker.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <optional>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <dewdrop/version.hpp>

#include "core/descriptor.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"

namespace dewdrop {
namespace {

/// The worker's end of the socket. The libraries that it runs may print to the standard streams.
constexpr int kWorkerSocket = 3;

/// A worker that is asked nothing for this long leaves, and gives its memory back.
constexpr int kIdleMilliseconds = 3000;

enum class Ending : uint64_t { answer, error, out_of_memory };

struct RequestHeader {
    WorkerLimits limits;
    uint64_t size = 0;
};

struct ReplyHeader {
    Ending ending = Ending::answer;
    uint64_t size = 0;
};

/// The library or program that holds this code. The loader's own name for it may be relative to a folder since left.
std::filesystem::path own_binary() {
    const auto address = reinterpret_cast<uintptr_t>(&own_binary);
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        uintptr_t start = 0, end = 0;
        const char* last = line.data() + line.size();
        std::from_chars(std::from_chars(line.data(), last, start, 16).ptr + 1, last, end, 16);
        if (start <= address && address < end) return line.substr(std::min(line.find('/'), line.size()));
    }
    return {};
}

/// Stops early if the other end has gone.
void send_all(int socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return;
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

template <typename Header>
void send_message(int socket, const Header& header, std::string_view body) {
    send_all(socket, {reinterpret_cast<const char*>(&header), sizeof header});
    send_all(socket, body);
}

/// Returns false if the other end has gone.
bool receive_all(int socket, void* start, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = recv(socket, static_cast<char*>(start) + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        done += std::max<ssize_t>(count, 0);
    }
    return true;
}

template <typename Header>
bool receive_message(int socket, Header& header, std::string& body) {
    if (!receive_all(socket, &header, sizeof header)) return false;
    body.resize(header.size);
    return receive_all(socket, body.data(), body.size());
}

/// Lowers a limit of this process for a while.
class LowerLimit {
public:
    LowerLimit(int resource, rlim_t value) : resource_(resource) {
        getrlimit(resource, &before_);
        const rlimit lower{std::min(before_.rlim_cur, value), before_.rlim_max};
        setrlimit(resource, &lower);
    }
    ~LowerLimit() { setrlimit(resource_, &before_); }
    LowerLimit(const LowerLimit&) = delete;
    LowerLimit& operator=(const LowerLimit&) = delete;

private:
    int resource_;
    rlimit before_{};
};

std::pair<Ending, std::string> reply_within(const WorkerLimits& limits,
                                            const std::function<std::string()>& answer) try {
    uint64_t pages_in_use = 0;
    std::ifstream("/proc/self/statm") >> pages_in_use;
    const auto seconds_used = uint64_t((std::clock() + CLOCKS_PER_SEC / 2) / CLOCKS_PER_SEC);
    const LowerLimit time(RLIMIT_CPU, seconds_used + limits.cpu_seconds);
    const LowerLimit memory(RLIMIT_AS, pages_in_use * getpagesize() + limits.memory_bytes);
    return {Ending::answer, answer()};
} catch (const std::bad_alloc&) {
    return {Ending::out_of_memory, ""};
} catch (const std::exception& error) {
    return {Ending::error, error.what()};
}

std::array<int, 2> make_socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail("cannot make a socket: {}", std::generic_category().message(errno));
    return ends;
}

}  // namespace

std::filesystem::path private_path(std::string_view name) {
    const std::filesystem::path binary = own_binary();
    // Tests and benchmarks have the layers linked in, and lie in bin/.
    const bool is_library = binary.filename().string().find(".so") != std::string::npos;
    return binary.parent_path() / (is_library ? "" : "../lib") / ("dewdrop-" DEWDROP_VERSION) / name;
}

/// The program, from its start to its end.
class Worker::Run {
public:
    Run(std::string program, const std::array<int, 2>& ends) : program_(std::move(program)), socket_(ends[0]) {
        const Descriptor theirs(ends[1]);
        try {
            process_.emplace(std::vector{program_},
                             std::vector<Process::Redirection>{{theirs.number(), kWorkerSocket}});
        } catch (const std::system_error& error) {
            fail("cannot run {}: {}; that folder must be installed beside Dewdrop's library", program_,
                 error.code().message());
        }
    }

    bool is_ours() const { return process_->is_our_child(); }

    /// Unset if the program has died, for no reason that is known.
    std::optional<std::pair<Ending, std::string>> ask(std::string_view request, const WorkerLimits& limits) {
        send_message(socket_.number(), RequestHeader{limits, request.size()}, request);
        ReplyHeader header;
        std::string reply;
        if (receive_message(socket_.number(), header, reply)) {
            if (header.ending != Ending::out_of_memory) return std::pair(header.ending, std::move(reply));
            throw WorkerFailure(fmt::format("needed over {} MiB of memory", limits.memory_bytes >> 20));
        }
        const int status = process_->wait();
        constexpr int kLoaderFailed = 127;
        if (WIFEXITED(status) && WEXITSTATUS(status) == kLoaderFailed)
            fail("cannot run {}: a library that it needs is missing", program_);
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
            throw WorkerFailure(fmt::format("did not end within {} seconds", limits.cpu_seconds));
        return std::nullopt;
    }

private:
    std::string program_;
    Descriptor socket_;
    std::optional<Process> process_;
};

Worker::Worker(std::string name) : name_(std::move(name)) {}
Worker::~Worker() = default;

std::string Worker::ask(std::string_view request, const WorkerLimits& limits) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Run> run = std::move(run_);  // It is kept only if it replies.
    auto reply = run && run->is_ours() ? run->ask(request, limits) : std::nullopt;
    if (!reply) {
        std::string program = private_path(name_);
        run = std::make_unique<Run>(std::move(program), make_socket_pair());
        reply = run->ask(request, limits);
    }
    if (!reply) throw WorkerFailure("crashed");
    run_ = std::move(run);
    if (reply->first == Ending::error) throw Error(reply->second);
    return std::move(reply->second);
}

int serve_requests(const std::function<std::string(std::string_view)>& answer) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const LowerLimit no_core_files(RLIMIT_CORE, 0);
    pollfd socket{kWorkerSocket, POLLIN, 0};
    RequestHeader header;
    for (std::string request; receive_message(kWorkerSocket, header, request);) {
        const auto [ending, reply] = reply_within(header.limits, [&] { return answer(request); });
        send_message(kWorkerSocket, ReplyHeader{ending, reply.size()}, reply);
        if (poll(&socket, 1, kIdleMilliseconds) == 0) break;
    }
    // The libraries' own destructors may take long, or trip over what bad input did to them.
    _exit(EXIT_SUCCESS);
}

}  // namespace dewdrop
