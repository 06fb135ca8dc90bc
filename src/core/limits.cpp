#include "core/limits.hpp"

#include <algorithm>

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "core/fail.hpp"

namespace dewdrop {

void check_range(std::string_view name, double value, double low, double high) {
    if (!(value >= low && value <= high)) fail("{} is {}; expected {} to {}", name, value, low, high);
}

void check_memory(double bytes, std::string_view what, std::string_view remedy) {
    struct sysinfo machine {};
    rlimit process{};
    sysinfo(&machine);
    getrlimit(RLIMIT_AS, &process);
    const double most = std::min((machine.totalram + machine.totalswap) * machine.mem_unit, process.rlim_cur);
    if (bytes > most) {
        fail("{} would take about {:.1f} GB of memory, and there are {:.1f}; {}", what, bytes / 1e9, most / 1e9,
             remedy);
    }
}

}  // namespace dewdrop
