// A worker that fails in the way that it is asked to.

#include <csignal>

#include <unistd.h>

#include "core/worker.hpp"

int main() {
    return dewdrop::serve_requests([](std::string_view request) {
        if (request == "throw") throw dewdrop::Error("no luck");
        if (request == "name") return std::to_string(getpid());
        if (request == "crash") std::raise(SIGKILL);
        if (request == "hoard") return std::string(size_t{1} << 30, 'a');
        for (const volatile bool spins = request == "spin"; spins;) continue;
        return std::string(request.rbegin(), request.rend());
    });
}
